"""Which work goes in which pool, so that nothing slow stands before something quick."""

import asyncio
import hashlib
import json
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple, TypeVar

from bzzz import Game, Move, Ruleset
from bzzz.bots import INSTANT, NAMES, Pool
from bzzz.bots.levels import NUMBERED, TRAINED
from bzzz.cores import usable_cores
from bzzz.game.errors import Refused
from bzzz.game.ruleset.model import BUNDLED
from bzzz.server.workers import jobs, review_jobs
from bzzz.server.workers.comparison import Comparison
from bzzz.server.workers.pool import ProcessPool
from bzzz.server.workers.pool_bots import PoolBots

T = TypeVar("T")

# Plays for whoever is away or out of time, and for a bot that fails. It never waits for the compiler.
STAND_IN = "easy"
MOST_POLLED_JOBS = 32
MOST_UNREAD = 64 * 2**20
_LIGHTEST_FILE = 64 * 2**10
_RESULTS_KEPT = 64
_POLL_WAIT = 5


class Priority(IntEnum):
    """Who is waiting for a job. The lowest goes first."""

    PLAYER = 0
    SPECTATOR = 1
    NOBODY = 2


class Unfinished(NamedTuple):
    """`status` is `compiling` or `working`. Asking again finds the same job."""

    status: str


class _PolledJob(NamedTuple):
    task: asyncio.Task[Any]
    compiling: asyncio.Event


class JobService:
    def __init__(self, pool: Pool) -> None:
        self._pool_bots = PoolBots(pool)
        self._instant = ProcessPool(niceness=5)
        searchers = min(max(usable_cores() - 1, 1), 8)
        self._search = ProcessPool(niceness=10, compiles=True, most_workers=searchers)
        # At least two, so that one table's slow fist does not stop every other.
        self._uncompiled = ProcessPool(niceness=10, most_workers=max(searchers, 2))
        self._compiling_hard: asyncio.Task[None] | None = None
        self._reviews = ProcessPool(niceness=15, compiles=True)
        self._files = ProcessPool(niceness=10)
        self._compiler = ProcessPool(niceness=15, compiles=True)
        self._polled: OrderedDict[Hashable, _PolledJob] = OrderedDict()
        self._cache: OrderedDict[Hashable, Any] = OrderedDict()
        self._unread = 0
        self._comparison: Comparison | None = None

    async def prepare(self, compile_bots: bool) -> None:
        """`hard` comes first. The rest is compiled in a process of its own, so that no game waits for it."""
        with suppress(Refused):
            await self._instant.run(jobs.prepare, STAND_IN)
            if compile_bots:
                await self._compile_hard()
                await self._compiler.run(review_jobs.prepare)
                for bot in NAMES:
                    if bot not in (*INSTANT, TRAINED):
                        await self._compiler.run(jobs.prepare, bot)
        await self._compiler.stop()
        if compile_bots:
            with suppress(Refused):  # so that the first chart waits for no process to start
                await self._reviews.run(review_jobs.prepare)

    def _compile_hard(self) -> asyncio.Task[None]:
        """Once, in a worker that will then play it. If that fails, so will its moves, and the tables say so."""

        async def attempt() -> None:
            with suppress(Refused):
                await self._search.run(jobs.prepare, TRAINED)

        self._compiling_hard = self._compiling_hard or asyncio.create_task(attempt())
        return self._compiling_hard

    def _pool_for_hard(self) -> ProcessPool:
        """The ladder and the hints never wait for the compiler, whichever bot it is at."""
        return self._search if self._compile_hard().done() and not self._search.compiling else self._uncompiled

    async def stop(self) -> None:
        if self._comparison:
            self._comparison.stop()
        for polled in self._polled.values():
            polled.task.cancel()
        if self._compiling_hard:
            self._compiling_hard.cancel()
        pools = (self._instant, self._search, self._uncompiled, self._reviews, self._files, self._compiler)
        await asyncio.gather(self._pool_bots.stop(), *(pool.stop() for pool in pools))

    async def move(
        self, table: str, game: Game, seat: int, bot: str, rank: Callable[[], int], on_compiling: Callable[[], None]
    ) -> tuple[Move, str | None]:
        """The move, and the bot that chose it if that is not the one that was asked."""
        decision = jobs.Decision.of(game, seat)
        if bot in INSTANT:
            return await self._instant.run(jobs.choose, bot, decision, rank=rank), None
        if bot in NAMES or bot in NUMBERED:
            pool = self._pool_for_hard() if bot in (*NUMBERED, TRAINED) else self._search
            job = partial(jobs.choose, compiled=pool is self._search)
            with suppress(Refused):
                return await pool.run(job, bot, decision, rank=rank, on_compiling=on_compiling), None
        elif move := await self._pool_bots.move(table, game.view(seat), bot, rank):
            return move, None
        # A failure is in the log. A weaker move is better than a game that stands still.
        return await self._instant.run(jobs.choose, STAND_IN, decision, rank=rank), STAND_IN

    async def hint(self, name: Hashable, game: Game, seat: int) -> dict[str, Any] | Unfinished:
        """Asking again under the same `name` finds the same job."""
        decision, pool = jobs.Decision.of(game, seat), self._pool_for_hard()
        job = partial(jobs.hint, compiled=pool is self._search)
        return await self._poll((name, seat), pool, job, decision)

    async def review(self, record: bytes, chart_only: bool = False) -> bytes | Unfinished:
        """Whole reviews take longest, so they let charts and judgements go first."""
        job = review_jobs.chart if chart_only else review_jobs.review
        return await self._poll((job, hashlib.sha256(record).digest()), self._reviews, job, record, int(not chart_only))

    async def judge(self, record: bytes, at: int, move: Move) -> bytes | Unfinished:
        job = partial(review_jobs.judge, at=at, move=move)
        return await self._poll((hashlib.sha256(record).digest(), at, move), self._reviews, job, record)

    def compare(self, request: dict[str, Any]) -> Comparison:
        """It takes every core, so it takes the place of the one before."""
        if self._comparison:
            self._comparison.stop()
        self._comparison = Comparison(ProcessPool(niceness=15, compiles=True), request)
        return self._comparison

    def comparison(self, comparison_id: str) -> Comparison:
        if self._comparison is None or self._comparison.id != comparison_id:
            raise Refused("not_found")
        return self._comparison

    async def read_file(self, job: Callable[[bytes], T], content: bytes) -> T:
        """The smallest go first."""
        weight = max(len(content), _LIGHTEST_FILE)
        if self._unread + weight > MOST_UNREAD:
            raise Refused("too_many_requests")
        self._unread += weight
        try:
            return await self._files.run(job, content, rank=len(content).bit_length)
        finally:
            self._unread -= weight

    async def of_ruleset(self, job: Callable[[bytes], T], ruleset: dict[str, Any]) -> T:
        """Many ask the same of the same few rulesets, so the latest answers are kept."""
        content = json.dumps(ruleset).encode()
        if (job, content) in self._cache:
            self._cache.move_to_end((job, content))
        else:
            # The first game should not have to wait for another worker to start.
            bundled = any(ruleset == Ruleset.load(name).to_json() for name in BUNDLED)
            self._cache[job, content] = await (self._instant.run if bundled else self.read_file)(job, content)
            if len(self._cache) > _RESULTS_KEPT:
                self._cache.popitem(last=False)
        answer: T = self._cache[job, content]
        return answer

    async def _poll(
        self, name: Hashable, pool: ProcessPool, job: Callable[[Any], T], argument: object, rank: int = 0
    ) -> T | Unfinished:
        polled = self._polled.get(name) or self._begin(name, pool, job, argument, rank)
        await asyncio.wait([polled.task], timeout=1)
        if not polled.compiling.is_set():
            await asyncio.wait([polled.task], timeout=_POLL_WAIT - 1)
        if not polled.task.done():
            return Unfinished("compiling" if polled.compiling.is_set() else "working")
        if isinstance(polled.task.exception(), Refused):
            self._polled.pop(name, None)
        result: T = polled.task.result()
        return result

    def _begin(
        self, name: Hashable, pool: ProcessPool, job: Callable[[Any], Any], argument: object, rank: int
    ) -> _PolledJob:
        done = [each for each, polled in self._polled.items() if polled.task.done()]
        if len(self._polled) - len(done) >= MOST_POLLED_JOBS:
            raise Refused("too_many_requests")
        for each in done[:-_RESULTS_KEPT]:
            del self._polled[each]
        compiling = asyncio.Event()
        task = asyncio.create_task(pool.run(job, argument, rank=lambda: rank, on_compiling=compiling.set))
        task.add_done_callback(lambda task: task.cancelled() or task.exception())  # nobody may come back for it
        return self._polled.setdefault(name, _PolledJob(task, compiling))
