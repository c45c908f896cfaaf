"""Which work goes in which lane, so that nothing slow stands before something quick."""

import asyncio
import hashlib
import json
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from bzzz import Move, Ruleset
from bzzz.bots import INSTANT, NAMES
from bzzz.cores import usable_cores
from bzzz.game.ruleset.model import BUNDLED
from bzzz.tables.errors import Refused
from bzzz.tables.table import Table
from bzzz.tables.thinking import jobs
from bzzz.tables.thinking.lane import Lane
from bzzz.tables.turns import STAND_IN, Owed

T = TypeVar("T")

MOST_ERRANDS = 32
MOST_UNREAD = 64 * 2**20
_LIGHTEST_FILE = 64 * 2**10
_ANSWERS_KEPT = 64
_HINT_WAIT = 5
_REVIEW_WAIT = 1


class Unfinished(NamedTuple):
    """`status` is `compiling` or `working`. Asking again finds the same job."""

    status: str


class _Errand(NamedTuple):
    task: asyncio.Task[Any]
    compiling: asyncio.Event


class Thinkers:
    def __init__(self) -> None:
        self._quick = Lane(niceness=5)
        self._deep = Lane(niceness=10, compiles=True, most_workers=min(max(usable_cores() - 1, 1), 8))
        self._reviews = Lane(niceness=15, compiles=True)
        self._files = Lane(niceness=10)
        self._compiler = Lane(niceness=15, compiles=True)
        self._errands: OrderedDict[Hashable, _Errand] = OrderedDict()
        self._known: OrderedDict[Hashable, Any] = OrderedDict()
        self._unread = 0

    async def prepare(self, compile_bots: bool) -> None:
        """Compiling has a process of its own, so that a game with one bot does not wait for the next."""
        with suppress(Refused):
            await self._quick.run(jobs.prepare, STAND_IN)
            for bot in NAMES:
                if compile_bots and bot not in INSTANT:
                    await self._compiler.run(jobs.prepare, bot)
        await self._compiler.stop()

    async def stop(self) -> None:
        for errand in self._errands.values():
            errand.task.cancel()
        lanes = (self._quick, self._deep, self._reviews, self._files, self._compiler)
        await asyncio.gather(*(lane.stop() for lane in lanes))

    async def move(
        self, table: Table, debt: Owed, rank: Callable[[], int], on_compiling: Callable[[], None]
    ) -> tuple[Move, str | None]:
        """The move, and the bot that chose it if that is not the one that was asked."""
        question = jobs.Question.of(table.started(), debt.seat)
        if debt.bot in INSTANT:
            return await self._quick.run(jobs.choose, debt.bot, question, rank=rank), None
        try:
            return await self._deep.run(jobs.choose, debt.bot, question, rank=rank, on_compiling=on_compiling), None
        except Refused:
            # It is in the log. A weaker move is better than a game that stands still.
            return await self._quick.run(jobs.choose, STAND_IN, question, rank=rank), STAND_IN

    async def hint(self, table: Table, seat: int) -> dict[str, Any] | Unfinished:
        question = jobs.Question.of(table.started(), seat)
        return await self._errand((table.id, table.prompt, seat), self._deep, jobs.hint, question, _HINT_WAIT)

    async def review(self, record: bytes) -> bytes | Unfinished:
        return await self._errand(hashlib.sha256(record).digest(), self._reviews, jobs.review, record, _REVIEW_WAIT)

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
        if (job, content) in self._known:
            self._known.move_to_end((job, content))
        else:
            # The first game should not have to wait for another worker to start.
            bundled = any(ruleset == Ruleset.load(name).to_json() for name in BUNDLED)
            self._known[job, content] = await (self._quick.run if bundled else self.read_file)(job, content)
            if len(self._known) > _ANSWERS_KEPT:
                self._known.popitem(last=False)
        answer: T = self._known[job, content]
        return answer

    async def _errand(
        self, name: Hashable, lane: Lane, job: Callable[[Any], T], argument: object, seconds: float
    ) -> T | Unfinished:
        errand = self._errands.get(name) or self._begin(name, lane, job, argument)
        await asyncio.wait([errand.task], timeout=min(seconds, 1))
        if not errand.compiling.is_set():
            await asyncio.wait([errand.task], timeout=seconds - 1)
        if not errand.task.done():
            return Unfinished("compiling" if errand.compiling.is_set() else "working")
        if isinstance(errand.task.exception(), Refused):
            self._errands.pop(name, None)
        result: T = errand.task.result()
        return result

    def _begin(self, name: Hashable, lane: Lane, job: Callable[[Any], Any], argument: object) -> _Errand:
        done = [each for each, errand in self._errands.items() if errand.task.done()]
        if len(self._errands) - len(done) >= MOST_ERRANDS:
            raise Refused("too_many_requests")
        for each in done[:-_ANSWERS_KEPT]:
            del self._errands[each]
        compiling = asyncio.Event()
        task = asyncio.create_task(lane.run(job, argument, on_compiling=compiling.set))
        task.add_done_callback(lambda task: task.cancelled() or task.exception())  # nobody may come back for it
        return self._errands.setdefault(name, _Errand(task, compiling))
