"""Makes the moves that nobody sends, bots' and the clock's, and hears of what other processes have done."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from bzzz.bots import INSTANT
from bzzz.tables import turns
from bzzz.tables.errors import Refused
from bzzz.tables.hall import GRACE, Hall, due_at
from bzzz.tables.presence import Presence
from bzzz.tables.room import CLOCK_TOLERANCE, Room
from bzzz.tables.thinking.thinkers import Thinkers

SWEEP_EVERY = 1
# Notifications can be lost, and SQLite has none, so every few sweeps the followed tables are compared with it.
_COMPARE_EVERY = 3
_MOST_ADOPTED = 200
_LONGEST_REPLY = 2
_DAMAGED_REST = 3600

_log = logging.getLogger(__name__)


class Steward:
    def __init__(self, hall: Hall, presence: Presence, thinkers: Thinkers) -> None:
        self._hall, self._presence, self._thinkers = hall, presence, thinkers
        self._playing: set[str] = set()
        # By damaged table, when to try it again. The database may well refuse to store that.
        self._retry_at: dict[str, float] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        hall.on_change = self._play

    def start(self) -> None:
        self._spawn(self._keep_sweeping())
        self._spawn(self._presence.keep_announcing())
        self._hall.store.listen(self._heard)

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def quick_replies(self, room: Room) -> None:
        """Waits for the bots that answer at once, so that the answer to a person's move can hold theirs."""
        if room.id not in self._playing or not room.table.devices:
            return
        with room.bell() as bell, suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_REPLY):
                while any(debt.bot in INSTANT for debt in turns.owed(room.table, time.time())):
                    bell.clear()
                    await bell.wait()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        # Whatever is refused now, as when the database is away, a later sweep tries again.
        if not task.cancelled() and (error := task.exception()) and not isinstance(error, Refused):
            _log.error("A table's task failed", exc_info=error)

    def _play(self, room: Room) -> None:
        if room.id not in self._playing and turns.owed(room.table, time.time()):
            self._playing.add(room.id)
            self._spawn(self._pay_debts(room))

    async def _pay_debts(self, room: Room) -> None:
        try:
            with room.bell():  # keeps the room in memory
                while debts := turns.owed(room.table, time.time()):
                    on_compiling = partial(_say_compiling, room, True)
                    move, substitute = await self._thinkers.move(room.table, debts[0], room.priority, on_compiling)
                    _say_compiling(room, False)
                    pay = partial(turns.pay, debt=debts[0], move=move, now=time.time(), substitute=substitute)
                    await self._hall.change(room, pay)
                    if not room.ours:
                        return
        finally:
            self._playing.discard(room.id)
            _say_compiling(room, False)

    def _heard(self, table_id: str, version: int) -> None:
        """Version 0 means that somebody has come or gone."""
        room = self._hall.rooms.get(table_id)
        if room and room.in_use and not 0 < version <= room.version:
            self._spawn(self._refresh(room) if version else self._presence.look([room]))

    async def _refresh(self, room: Room) -> None:
        await self._hall.find(room.id)

    async def _keep_sweeping(self) -> None:
        for sweep in count():
            # A process that has just started may well be taking the place of the one that owed these moves.
            await _attempt(self._adopt_all(partial(self._hall.store.due, time.time() + (0 if sweep else GRACE))))
            if sweep % _COMPARE_EVERY == 0:
                await _attempt(self._adopt_all(partial(self._hall.store.changed_after, time.time() + CLOCK_TOLERANCE)))
                await _attempt(self._compare())
            self._hall.tidy()
            await asyncio.sleep(SWEEP_EVERY)

    async def _adopt_all(self, find: Callable[[int], Awaitable[Sequence[str]]]) -> None:
        self._retry_at = {table_id: at for table_id, at in self._retry_at.items() if at > time.monotonic()}
        for table_id in await find(len(self._playing) + len(self._retry_at) + _MOST_ADOPTED):
            if table_id not in self._playing and table_id not in self._retry_at:
                await self._adopt(table_id)

    async def _adopt(self, table_id: str) -> None:
        """Takes on a table whose clock has run out, or whose process has not made its bots' moves."""
        try:
            room = await self._hall.find(table_id)
            self._play(room)
            if table_id not in self._playing:  # its stored time is wrong, as after the system's clock was set back
                await self._hall.store.reschedule(table_id, room.version, due_at(room.table))
        except Refused as refusal:
            if refusal.code not in ("table_damaged", "database_damaged", "no_table"):
                raise
            self._retry_at[table_id] = time.monotonic() + _DAMAGED_REST

    async def _compare(self) -> None:
        followed = [room for room in self._hall.rooms.values() if room.here]
        versions = await self._hall.store.versions([room.id for room in followed])
        for room in followed:
            room.correct_clock()
            if versions.get(room.id) != room.version:
                self._spawn(self._refresh(room))
        await self._presence.look(followed)


async def _attempt(work: Awaitable[None]) -> None:
    """Sweeping must outlast any fault, or no clock would run out again."""
    try:
        await work
    except Refused:
        pass  # as when the database is away: the next sweep tries again
    except Exception:
        _log.exception("A sweep failed")


def _say_compiling(room: Room, compiling: bool) -> None:
    if room.compiling != compiling:
        room.compiling = compiling
        room.ring()
