"""The tables that this process has in memory, kept in step with the database."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import TypeVar

from bzzz import BzzzError
from bzzz.game.errors import Refused
from bzzz.server.storage.change_log import Write, read_page
from bzzz.server.storage.store import Store
from bzzz.tables import changes, clocks, turns
from bzzz.tables.changes import Transaction
from bzzz.tables.clocks import Moment
from bzzz.tables.event_log import POSITIONS_KEPT
from bzzz.tables.keys import TABLE_ID
from bzzz.tables.live_table import LiveTable
from bzzz.tables.table import Table
from bzzz.tables.uptime import Uptime

T = TypeVar("T")

# Seconds that a process has to make a bot's move before any other may.
GRACE = 3
# How many versions in all, of tables that nobody follows, stay in memory; and how many while they are being asked for.
IDLE_VERSIONS = 30_000
BUSY_VERSIONS = 400_000
_BUSY_SECONDS = 30
# Changes replayed before other tables get their turn.
_SLICE = 10

_log = logging.getLogger(__name__)


def due_at(table: Table, moment: Moment) -> float | None:
    """When any process may make the table's next automatic move."""
    if turns.pending_moves(table, moment):
        return moment.now + GRACE
    return min(clocks.deadlines(table, moment).values(), default=None)


class TableRepository:
    def __init__(self, store: Store, uptime: Uptime, committed: asyncio.Queue[LiveTable]) -> None:
        """A table is put in `committed` whenever this process has changed it."""
        self._committed = committed
        self.store, self.uptime = store, uptime
        self.live_tables: OrderedDict[str, LiveTable] = OrderedDict()

    async def find(self, table_id: str, fresh: bool = True) -> LiveTable:
        """Unless `fresh`, the live table may lack what another process has just stored, which `change` makes up for."""
        if not TABLE_ID.fullmatch(table_id):
            raise Refused("no_table")
        live = self._cached(table_id)
        async with live:
            if fresh or not live.version:
                await self._catch_up(live)
            live.correct_clock()
        return live

    async def open(self, transaction: Transaction, admit: Callable[[], None] = lambda: None) -> LiveTable:
        """Finds the table that has the transaction's id, or else stores it, unless `admit` raises."""
        live = self._cached(transaction.table.id)
        async with live:
            try:
                await self._catch_up(live)
                return live
            except Refused as refusal:
                if refusal.code != "no_table":
                    raise
            admit()
            if not await self._commit(live, transaction):
                await self._catch_up(live)
        return live

    async def change(self, live: LiveTable, decide: Callable[[Transaction], T]) -> T:
        """Stores what `decide` adds to a transaction. It is asked again if the table has moved on."""
        async with live:
            if not live.version:
                await self._catch_up(live)
            while True:
                transaction = Transaction(live.table)
                try:
                    outcome = decide(transaction)
                except BzzzError:
                    if await self._catch_up(live):
                        continue
                    raise
                if transaction.steps and await self._commit(live, transaction):
                    return outcome
                if not await self._catch_up(live) and not transaction.steps:
                    return outcome

    def evict_idle(self) -> None:
        """Lets go of the tables that have been idle longest."""
        kept, lately = 0, time.monotonic() - _BUSY_SECONDS
        for live in reversed(list(self.live_tables.values())):
            if not live.in_use:
                kept += live.version + POSITIONS_KEPT
                if kept > (BUSY_VERSIONS if live.used_at > lately else IDLE_VERSIONS) or not live.version:
                    del self.live_tables[live.id]

    def _cached(self, table_id: str) -> LiveTable:
        live = self.live_tables.get(table_id) or self.live_tables.setdefault(table_id, LiveTable(table_id, self.uptime))
        self.live_tables.move_to_end(table_id)
        live.used_at = time.monotonic()
        return live

    async def _commit(self, live: LiveTable, transaction: Transaction) -> bool:
        turns.apply_automatic_moves(transaction)
        table, made = transaction.table, [change for change, _ in transaction.steps]
        due = due_at(table, self.uptime.now())
        if not await self.store.write(Write(table.id, table.version - len(made), made, due, table.over)):
            return False
        if table.version == len(made):
            live.reset()  # any table that had this id has been deleted
        for change, after in transaction.steps:
            live.advance(change, after, with_position=table.version - after.version < POSITIONS_KEPT)
        live.owned, live.unavailable = True, False
        live.notify()
        self._committed.put_nowait(live)
        return True

    async def _catch_up(self, live: LiveTable) -> bool:
        """Whether there was anything new."""
        stored = await self.store.read(live.id, live.version)
        if stored is None:
            live.unavailable = True
            live.notify()
            raise Refused("no_table")
        version, pages = stored
        live.unavailable = False
        if version == live.version:
            return False
        if version < live.version:  # a backup has been restored
            live.reset()
            return await self._catch_up(live)
        try:
            for last, page in pages:
                await self._replay(live, last, page, version)
            if live.version != version:
                raise ValueError(f"the versions after {live.version} are missing")
        except Exception as error:
            _log.warning("Table %s is damaged: %r", live.id, error)
            live.reset()
            live.unavailable = True
            raise Refused("table_damaged") from None
        finally:
            live.owned = live.replaying = False
            live.notify()
        return True

    async def _replay(self, live: LiveTable, last: int, page: bytes, newest: int) -> None:
        first, made = read_page(last, page, live.version)
        if first != live.version + 1:
            raise ValueError(f"version {live.version + 1} is missing")
        for version, change in enumerate(made, first):
            table = changes.apply(live.table, change) if version > 1 else changes.opened(live.id, change)
            live.advance(change, table, with_position=newest - version < POSITIONS_KEPT)
            if version % _SLICE == 0 and newest - version >= POSITIONS_KEPT:
                live.replaying = True
                await asyncio.sleep(0)
