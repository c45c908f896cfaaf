"""Schedules the moves that nobody sends: the bots', and those made for someone whose clock has run out."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from bzzz.bots.levels import WITHOUT_SEARCH
from bzzz.game.errors import Refused
from bzzz.tables import turns
from bzzz.tables.bots import Bots
from bzzz.tables.live_table import LiveTable
from bzzz.tables.repository import Repository, due_at
from bzzz.tables.tasks import Tasks

_MOST_TAKEN_OVER = 200
_LONGEST_REPLY = 2
_RETRY_DAMAGED_AFTER = 3600


class Scheduler:
    def __init__(self, repository: Repository, bots: Bots, tasks: Tasks) -> None:
        self._repository, self._bots, self._tasks, self._clock = repository, bots, tasks, repository.clock
        self._playing: dict[str, asyncio.Task[None]] = {}
        # By damaged table, this is when it last failed. The store may well refuse to note that.
        self._failed_at: dict[str, float] = {}

    def schedule(self, live: LiveTable) -> None:
        """Starts making a table's pending moves, unless that is under way."""
        if live.id not in self._playing and turns.pending_moves(live.table, self._clock()):
            self._playing[live.id] = self._tasks.spawn(self._play_pending(live))

    async def wait_for_bots(self, table_id: str) -> None:
        if task := self._playing.get(table_id):
            await asyncio.wait([task])

    async def wait_for_quick_bots(self, live: LiveTable) -> None:
        """Lets the answer to a person's move hold the replies of the bots that answer at once."""

        def waiting() -> bool:
            return any(pending.bot in WITHOUT_SEARCH for pending in turns.pending_moves(live.table, self._clock()))

        if live.id not in self._playing or not live.table.holders or not waiting():
            return
        with live.subscribe() as updated, suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_REPLY):
                while waiting():
                    updated.clear()
                    await updated.wait()

    async def take_over(self, find: Callable[[int], Awaitable[Sequence[str]]]) -> None:
        """Sees to the tables that `find` lists: those whose clock has run out, or whose bots nobody has moved."""
        now = self._clock().now
        self._failed_at = {table: at for table, at in self._failed_at.items() if abs(now - at) < _RETRY_DAMAGED_AFTER}
        for table_id in await find(len(self._playing) + len(self._failed_at) + _MOST_TAKEN_OVER):
            if table_id not in self._playing and table_id not in self._failed_at:
                await self._take_over(table_id)

    async def _take_over(self, table_id: str) -> None:
        try:
            live = await self._repository.find(table_id)
            self.schedule(live)
            if table_id not in self._playing:  # its stored time is too early, as after an outage
                await self._repository.store.reschedule(table_id, live.version, due_at(live.table, self._clock()))
        except Refused as refusal:
            if refusal.code not in ("table_damaged", "database_damaged", "no_table"):
                raise
            self._failed_at[table_id] = self._clock().now

    async def _play_pending(self, live: LiveTable) -> None:
        try:
            with live.subscribe():
                while moves := turns.pending_moves(live.table, self._clock()):
                    await self._play(live, moves[0])
                    if not live.owned:
                        return
        finally:
            del self._playing[live.id]
            _set_compiling(live, False)

    async def _play(self, live: LiveTable, pending: turns.PendingMove) -> None:
        game, on_compiling = live.table.started(), partial(_set_compiling, live, True)
        move, substitute = await self._bots.move(live.id, game, pending.seat, pending.bot, live.priority, on_compiling)
        _set_compiling(live, False)
        apply = partial(turns.apply_bot_move, pending=pending, move=move, substitute=substitute)
        await self._repository.change(live, None, apply)


def _set_compiling(live: LiveTable, compiling: bool) -> None:
    if live.compiling != compiling:
        live.compiling = compiling
        live.notify()
