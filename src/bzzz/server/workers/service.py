"""Does the server's slow work in other processes, so that nothing slow stands before something quick."""

import asyncio
import hashlib
import json
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

from bzzz import Game, Move, Ruleset
from bzzz.api import jobs
from bzzz.api.comparison import Comparisons
from bzzz.bots import Pool
from bzzz.bots.levels import HARD, NAMES, NUMBERED, WITHOUT_SEARCH, read_level
from bzzz.cores import usable_cores
from bzzz.game.errors import Refused
from bzzz.game.ruleset.model import BUNDLED
from bzzz.server.workers.pool_bots import PoolBots
from bzzz.server.workers.queue import JobQueue
from bzzz.tables.bots import STAND_IN, Priority, Unfinished

T = TypeVar("T")
OnCompiling: TypeAlias = Callable[[], None]

MOST_POLLED_JOBS = 32
MOST_UNREAD = 64 * 2**20
_LIGHTEST_FILE = 64 * 2**10
_RESULTS_KEPT = 64
_POLL_WAIT = 5


class _PolledJob(NamedTuple):
    task: asyncio.Task[Any]
    compiling: asyncio.Event


class Compilation:
    """The one compilation of the network, which serves moves, hints and reviews. It knows whether that is done."""

    def __init__(self, queue: JobQueue) -> None:
        self._queue = queue
        self._task: asyncio.Task[bool] | None = None
        self._waiting: list[OnCompiling] = []

    def is_done(self) -> bool:
        """Tells whether the network is compiled. The first call starts compiling it, or loading it from the cache."""
        self._task = self._task or asyncio.create_task(self._compile())
        return self._task.done() and self._task.result()

    async def wait(self, on_compiling: OnCompiling = lambda: None) -> None:
        """Returns once the network is compiled, or raises `Refused`. After a failure, the next call tries again."""
        if self._task is None or (self._task.done() and not self._task.result()):
            self._task = asyncio.create_task(self._compile())
        self._waiting.append(on_compiling)
        try:
            if not await asyncio.shield(self._task):
                raise Refused("worker_failed")
        finally:
            self._waiting.remove(on_compiling)

    async def _compile(self) -> bool:
        with suppress(Refused):
            await self._queue.run("search", jobs.prepare, HARD, on_compiling=self._report)
            return True
        return False

    def _report(self) -> None:
        for on_compiling in self._waiting:
            on_compiling()


class JobService:
    """Runs bots, hints, reviews, comparisons and the reading of uploaded files."""

    def __init__(self, pool: Pool) -> None:
        searches = min(max(usable_cores() - 1, 1), 8)
        self._quick = JobQueue(5, {"quick": 1})
        # Uncompiled bots get at least two workers, so that one table's slow fist does not stop every other.
        self._slow = JobQueue(10, {"search": searches, "uncompiled": max(searches, 2), "review": 1, "file": 1})
        self._pool_bots = PoolBots(pool)
        self._compilation = Compilation(self._slow)
        self.comparisons = Comparisons(lambda: JobQueue(15, {"comparison": 1}))
        self._polled: OrderedDict[Hashable, _PolledJob] = OrderedDict()
        self._cache: OrderedDict[Hashable, Any] = OrderedDict()
        self._unread = 0

    async def prepare(self, compile_bots: bool) -> None:
        """Starts the workers that a first game needs."""
        with suppress(Refused):
            await self._quick.run("quick", jobs.prepare, STAND_IN)
            if compile_bots:
                await self._compilation.wait()

    async def stop(self) -> None:
        """Cancels every job, and ends every worker."""
        for polled in self._polled.values():
            polled.task.cancel()
        parts = self.comparisons, self._quick, self._slow, self._pool_bots
        await asyncio.gather(*(part.stop() for part in parts), return_exceptions=True)

    async def move(
        self, table: str, game: Game, seat: int, bot: str, rank: Callable[[], int], on_compiling: OnCompiling
    ) -> tuple[Move, str | None]:
        """Returns the move, and the name of the bot that chose it if that is not the one that was asked."""
        decision = jobs.Decision.of(game, seat)
        if bot in WITHOUT_SEARCH:
            return await self._quick.run("quick", jobs.choose, bot, decision, rank=rank), None
        if bot in NAMES or bot in NUMBERED:
            with suppress(Refused):
                if self._compilation.is_done() or read_level(bot).needs_compiler:
                    return await self._compiled("search", partial(jobs.choose, bot, decision), rank, on_compiling), None
                # It makes the very same move, only more slowly.
                job = partial(jobs.choose, bot, decision, compiled=False)
                return await self._slow.run("uncompiled", job, rank=rank), None
        elif move := await self._pool_bots.move(table, game.view(seat), bot, rank, on_compiling):
            return move, None
        # The failure is in the log, and the table names the stand-in. That is better than a game that stands still.
        return await self._quick.run("quick", jobs.choose, STAND_IN, decision, rank=rank), STAND_IN

    async def hint(self, name: Hashable, game: Game, seat: int) -> dict[str, Any] | Unfinished:
        """Returns a good move and its reason. Asking again under the same `name` finds the same job."""
        job = partial(jobs.hint, jobs.Decision.of(game, seat))
        return await self._poll((name, seat), partial(self._compiled, "search", job, lambda: Priority.PLAYER))

    async def review(self, record: bytes, chart_only: bool = False) -> bytes | Unfinished:
        """Returns a game's review. Whole reviews take longest, so they let charts and judgements go first."""
        job, rank = (jobs.chart, 0) if chart_only else (jobs.review, 1)
        return await self._poll((job, hashlib.sha256(record).digest()), partial(self._study, job, record, rank))

    async def judge(self, record: bytes, at: int, move: Move) -> bytes | Unfinished:
        """Returns how good a move would have been in place of the record's move numbered `at`."""
        job = partial(jobs.judge, at=at, move=move)
        return await self._poll((hashlib.sha256(record).digest(), at, move), partial(self._study, job, record, 0))

    async def read_file(self, job: Callable[[bytes], T], content: bytes) -> T:
        """Returns what the job makes of an uploaded file. The smallest files go first."""
        weight = max(len(content), _LIGHTEST_FILE)
        if self._unread + weight > MOST_UNREAD:
            raise Refused("too_many_requests")
        self._unread += weight
        try:
            return await self._slow.run("file", job, content, rank=len(content).bit_length)
        finally:
            self._unread -= weight

    async def of_ruleset(self, job: Callable[[bytes], T], ruleset: dict[str, Any]) -> T:
        """Returns what the job makes of a ruleset. Most questions are repeats, so the latest answers are kept."""
        content = json.dumps(ruleset).encode()
        if (job, content) in self._cache:
            self._cache.move_to_end((job, content))
        else:
            # The first game should not have to wait for another worker to start.
            bundled = any(ruleset == Ruleset.load(name).to_json() for name in BUNDLED)
            running = self._quick.run("quick", job, content) if bundled else self.read_file(job, content)
            self._cache[job, content] = await running
            if len(self._cache) > _RESULTS_KEPT:
                self._cache.popitem(last=False)
        answer: T = self._cache[job, content]
        return answer

    async def _compiled(self, kind: str, job: Callable[[], T], rank: Callable[[], int], on_compiling: OnCompiling) -> T:
        """Runs a job that needs the compiled network, once that is there."""
        if not self._compilation.is_done():
            await self._compilation.wait(on_compiling)
        return await self._slow.run(kind, job, rank=rank, on_compiling=on_compiling)

    async def _study(self, job: Callable[[bytes], T], record: bytes, rank: int, on_compiling: OnCompiling) -> T:
        """Runs one of the review's jobs. A faulty record is refused without waiting for the compiler."""
        if not self._compilation.is_done():
            await self.read_file(jobs.check_record, record)
        return await self._compiled("review", partial(job, record), lambda: rank, on_compiling)

    async def _poll(self, name: Hashable, run: Callable[[OnCompiling], Coroutine[Any, Any, T]]) -> T | Unfinished:
        """Waits a few seconds for the job of this name, which `run` starts if there is none."""
        polled = self._polled.get(name) or self._begin(name, run)
        await asyncio.wait([polled.task], timeout=1)
        if not polled.compiling.is_set():
            await asyncio.wait([polled.task], timeout=_POLL_WAIT - 1)
        if not polled.task.done():
            return Unfinished("compiling" if polled.compiling.is_set() else "working")
        if isinstance(polled.task.exception(), Refused):
            self._polled.pop(name, None)
        result: T = polled.task.result()
        return result

    def _begin(self, name: Hashable, run: Callable[[OnCompiling], Coroutine[Any, Any, Any]]) -> _PolledJob:
        done = [each for each, polled in self._polled.items() if polled.task.done()]
        if len(self._polled) - len(done) >= MOST_POLLED_JOBS:
            raise Refused("too_many_requests")
        for each in done[:-_RESULTS_KEPT]:
            del self._polled[each]
        compiling = asyncio.Event()
        task = asyncio.create_task(run(compiling.set))
        task.add_done_callback(lambda task: task.cancelled() or task.exception())  # Nobody may come back for it.
        return self._polled.setdefault(name, _PolledJob(task, compiling))
