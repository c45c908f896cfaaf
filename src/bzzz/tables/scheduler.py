"""Schedules the moves that nobody sends: the bots', and those made for someone whose clock has run out."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count

from bzzz.bots import INSTANT
from bzzz.game.errors import Refused
from bzzz.server.push import TurnNotifier
from bzzz.server.workers.service import JobService
from bzzz.tables import turns
from bzzz.tables.clocks import CLOCK_TOLERANCE
from bzzz.tables.live_table import LiveTable
from bzzz.tables.repository import GRACE, TableRepository, due_at
from bzzz.tables.tasks import Tasks, attempt

SWEEP_EVERY = 1
# Sweeps between two searches for tables that were changed before the system's clock was set back.
_CLOCK_CHECK_EVERY = 3
_MOST_TAKEN_OVER = 200
_LONGEST_REPLY = 2
_RETRY_DAMAGED_AFTER = 3600


class Scheduler:
    def __init__(
        self,
        repository: TableRepository,
        committed: asyncio.Queue[LiveTable],
        workers: JobService,
        notifier: TurnNotifier,
        tasks: Tasks,
    ) -> None:
        self._repository, self._committed, self._workers, self._tasks = repository, committed, workers, tasks
        self._notifier, self._now = notifier, repository.uptime.now
        self._playing: set[str] = set()
        # By damaged table, when to try it again. The database may well refuse to store that.
        self._retry_at: dict[str, float] = {}

    async def start(self) -> None:
        await attempt(self._beat())  # until the first heartbeat, all the past counts as an outage
        self._tasks.spawn(self._follow_commits())
        self._tasks.spawn(self._keep_sweeping())

    async def wait_for_instant_bots(self, live: LiveTable) -> None:
        """So that the answer to a person's move can hold the replies of the bots that answer at once."""

        def waiting() -> bool:
            return any(pending.bot in INSTANT for pending in turns.pending_moves(live.table, self._now()))

        if not (live.owned or live.id in self._playing) or not live.table.devices or not waiting():
            return
        with live.subscribe() as updated, suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_REPLY):
                while waiting():
                    updated.clear()
                    await updated.wait()

    async def _follow_commits(self) -> None:
        while True:
            live = await self._committed.get()
            self._schedule(live)
            self._notifier.check(live)

    def _schedule(self, live: LiveTable) -> None:
        if live.id not in self._playing and turns.pending_moves(live.table, self._now()):
            self._playing.add(live.id)
            self._tasks.spawn(self._play_pending(live))

    async def _play_pending(self, live: LiveTable) -> None:
        try:
            with live.subscribe():  # keeps it in memory
                while moves := turns.pending_moves(live.table, self._now()):
                    await self._play(live, moves[0])
                    if not live.owned:
                        return
        finally:
            self._playing.discard(live.id)
            _set_compiling(live, False)

    async def _play(self, live: LiveTable, pending: turns.PendingMove) -> None:
        game, on_compiling = live.table.started(), partial(_set_compiling, live, True)
        move, substitute = await self._workers.move(
            live.id, game, pending.seat, pending.bot, live.priority, on_compiling
        )
        _set_compiling(live, False)
        apply = partial(turns.apply_bot_move, pending=pending, move=move, moment=self._now(), substitute=substitute)
        await self._repository.change(live, apply)

    async def _keep_sweeping(self) -> None:
        store = self._repository.store
        for sweep in count():
            await attempt(self._beat())
            # A process that has just started may well be taking the place of the one that was to make these moves.
            await attempt(self._take_over_all(partial(store.due, time.time() + (0 if sweep else GRACE))))
            if sweep % _CLOCK_CHECK_EVERY == 0:
                await attempt(self._take_over_all(partial(store.changed_after, time.time() + CLOCK_TOLERANCE)))
            self._repository.evict_idle()
            await asyncio.sleep(SWEEP_EVERY)

    async def _beat(self) -> None:
        if await self._repository.uptime.beat():
            for live in self._repository.live_tables.values():
                live.notify()

    async def _take_over_all(self, find: Callable[[int], Awaitable[Sequence[str]]]) -> None:
        self._retry_at = {table_id: at for table_id, at in self._retry_at.items() if at > time.monotonic()}
        for table_id in await find(len(self._playing) + len(self._retry_at) + _MOST_TAKEN_OVER):
            if table_id not in self._playing and table_id not in self._retry_at:
                await self._take_over(table_id)

    async def _take_over(self, table_id: str) -> None:
        """A table whose clock has run out, or whose process has not made its bots' moves."""
        try:
            live = await self._repository.find(table_id)
            self._schedule(live)
            if table_id not in self._playing:  # its stored time is too early, as after an outage
                await self._repository.store.reschedule(table_id, live.version, due_at(live.table, self._now()))
        except Refused as refusal:
            if refusal.code not in ("table_damaged", "database_damaged", "no_table"):
                raise
            self._retry_at[table_id] = time.monotonic() + _RETRY_DAMAGED_AFTER


def _set_compiling(live: LiveTable, compiling: bool) -> None:
    if live.compiling != compiling:
        live.compiling = compiling
        live.notify()
