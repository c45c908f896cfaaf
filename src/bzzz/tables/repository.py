"""The tables that the service has in memory, kept in step with its store."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Callable, Iterable
from random import Random
from typing import TypeVar

from bzzz import BzzzError
from bzzz.game.errors import Refused
from bzzz.tables import changes, clocks, keys, turns
from bzzz.tables.changes import Change
from bzzz.tables.event_log import POSITIONS_KEPT
from bzzz.tables.live_table import LiveTable
from bzzz.tables.moment import Clock, Moment
from bzzz.tables.store import Store, Write
from bzzz.tables.table import Table
from bzzz.tables.transaction import Transaction

T = TypeVar("T")

# A service has so many seconds to make a bot's move before any other that shares its store may.
GRACE = 3
# Tables that nobody follows keep so many versions in memory in all, or the second number while they are asked for.
IDLE_VERSIONS = 30_000
BUSY_VERSIONS = 400_000
_BUSY_SECONDS = 30
# Other tables get their turn after so many changes have been replayed.
_SLICE = 10

_log = logging.getLogger(__name__)


def due_at(table: Table, moment: Moment) -> float | None:
    """Returns when any service may make the table's next automatic move."""
    if turns.pending_moves(table, moment):
        return moment.now + GRACE
    return min(clocks.deadlines(table, moment).values(), default=None)


class Repository:
    def __init__(
        self, store: Store, clock: Clock, chance: Random, on_commit: Callable[[LiveTable, Transaction], None]
    ) -> None:
        self.store, self.clock, self._chance, self._on_commit = store, clock, chance, on_commit
        self.live_tables: OrderedDict[str, LiveTable] = OrderedDict()

    async def find(self, table_id: str, fresh: bool = True) -> LiveTable:
        """Returns a table. Unless `fresh`, it may lack another service's latest change, which `change` makes up for."""
        if not keys.TABLE_ID.fullmatch(table_id):
            raise Refused("no_table")
        live = self._cached(table_id)
        async with live:
            if fresh or not live.version:
                await self._catch_up(live)
            live.correct_clock()
        return live

    async def open(self, transaction: Transaction, admit: Callable[[], None]) -> LiveTable:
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

    async def change(self, live: LiveTable, digest: str | None, decide: Callable[[Transaction], T]) -> T:
        """Stores what `decide` adds to a transaction. It is asked again if the table has moved on."""
        async with live:
            if not live.version:
                await self._catch_up(live)
            while True:
                transaction = Transaction(live.table, self.clock(), digest, live.present)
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
        kept, lately = 0, self.clock().now - _BUSY_SECONDS
        for live in reversed(list(self.live_tables.values())):
            if not live.in_use:
                kept += live.version + POSITIONS_KEPT
                if kept > (BUSY_VERSIONS if live.used_at > lately else IDLE_VERSIONS) or not live.version:
                    del self.live_tables[live.id]

    def _cached(self, table_id: str) -> LiveTable:
        live = self.live_tables.get(table_id) or self.live_tables.setdefault(table_id, LiveTable(table_id, self.clock))
        self.live_tables.move_to_end(table_id)
        live.used_at = self.clock().now
        return live

    async def _commit(self, live: LiveTable, transaction: Transaction) -> bool:
        turns.apply_automatic_moves(transaction, self._chance)
        table, made = transaction.table, [change for change, _ in transaction.steps]
        due = due_at(table, transaction.moment)
        if not await self.store.append(Write(table.id, table.version - len(made), made, due, table.over)):
            return False
        if table.version == len(made):
            live.reset()  # any table that had this id has been deleted
        for change, after in transaction.steps:
            live.advance(change, after, with_position=table.version - after.version < POSITIONS_KEPT)
        live.owned, live.unavailable = True, False
        live.notify()
        self._on_commit(live, transaction)
        return True

    async def _catch_up(self, live: LiveTable) -> bool:
        """Reads what is new in the store, and says whether there was anything."""
        stored = await self.store.read(live.id, live.version)
        live.unavailable = stored is None
        if stored is None:
            live.notify()
            raise Refused("no_table")
        version, new = stored
        if version == live.version:
            return False
        if version < live.version:  # a backup has been restored
            live.reset()
            return await self._catch_up(live)
        try:
            await self._replay(live, new, version)
        except Exception as error:
            _log.warning("Table %s is damaged: %r", keys.label(live.id), error)
            live.reset()
            live.unavailable = True
            raise Refused("table_damaged") from None
        finally:
            live.owned = live.replaying = False
            live.notify()
        return True

    async def _replay(self, live: LiveTable, new: Iterable[Change], newest: int) -> None:
        for version, change in enumerate(new, live.version + 1):
            table = changes.apply(live.table, change) if version > 1 else changes.opened(live.id, change)
            live.advance(change, table, with_position=newest - version < POSITIONS_KEPT)
            if version % _SLICE == 0 and newest - version >= POSITIONS_KEPT:
                live.replaying = True
                await asyncio.sleep(0)
        if live.version != newest:
            raise ValueError(f"the versions after {live.version} are missing")
