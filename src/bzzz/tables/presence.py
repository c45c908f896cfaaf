"""Who is connected to each table, on this process and on the others."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager, suppress

from bzzz.game.errors import Refused
from bzzz.tables import keys
from bzzz.tables.clocks import CLOCK_TOLERANCE
from bzzz.tables.live_table import LiveTable
from bzzz.tables.repository import TableRepository

# Seconds that someone still counts as present: long enough for a reload, or for the gap between two polls.
LINGER = 3
# And after a plain request, which is all that a program may make.
VISIT = 30
# What a process has announced lapses unless it is renewed, so that those on a dead one are not present for ever.
RENEW_EVERY = 8
LAPSE = 20
LONGEST_LAPSE = LAPSE + CLOCK_TOLERANCE
_DEBOUNCE = 0.1


class Presence:
    def __init__(self, repository: TableRepository, on_leaving: Callable[[LiveTable], None]) -> None:
        self._repository, self._on_leaving = repository, on_leaving
        self._unannounced: set[str] = set()
        self._changed = asyncio.Event()

    @asynccontextmanager
    async def connected(self, live: LiveTable, key: str | None, tab: str) -> AsyncIterator[None]:
        """`tab` tells one spectator from another."""
        who = key if key and live.table.knows(key) else tab and keys.derived("tab", tab)[:12]
        if not who:
            yield
            return
        if who not in live.connections:
            await self.refresh([live])
        self._count(live, who, 1)
        self._end_visit(live, who)
        try:
            yield
        finally:
            asyncio.get_running_loop().call_later(LINGER, self._count, live, who, -1)

    def visit(self, live: LiveTable, key: str | None) -> None:
        """Counts a key that reads or plays by plain requests as present for a while."""
        if key is None or not live.table.held_by(key) or (key in live.connections and key not in live.visits):
            return
        self._count(live, key, 1)
        self._end_visit(live, key)
        live.visits[key] = asyncio.get_running_loop().call_later(VISIT, self._end_visit, live, key)

    def _end_visit(self, live: LiveTable, key: str) -> None:
        if timer := live.visits.pop(key, None):
            timer.cancel()
            self._count(live, key, -1)

    async def refresh(self, live_tables: Collection[LiveTable]) -> None:
        """Learns who is on the other processes."""
        found = await self._repository.store.others_at([live.id for live in live_tables], LONGEST_LAPSE)
        for live in live_tables:
            live.refreshed_at = time.monotonic()
            elsewhere = frozenset(found.get(live.id, ()))
            if elsewhere != live.remote_connections:
                live.remote_connections = elsewhere
                live.notify()

    async def refresh_if_stale(self, live: LiveTable) -> None:
        """As `refresh`, unless what is known is recent enough to show."""
        if not live.connections and time.monotonic() - live.refreshed_at > LINGER:
            await self.refresh([live])

    async def keep_announcing(self) -> None:
        renewed = time.monotonic()
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(renewed + RENEW_EVERY - time.monotonic()):
                    await self._changed.wait()
            await asyncio.sleep(_DEBOUNCE)
            self._changed.clear()
            changed, self._unannounced = self._unannounced, set()
            live_tables = self._repository.live_tables
            here = {table: list(live_tables[table].connections) if table in live_tables else [] for table in changed}
            if time.monotonic() - renewed >= RENEW_EVERY:
                renewed = time.monotonic()
                here |= {live.id: list(live.connections) for live in live_tables.values() if live.connections}
            try:
                if here:
                    await self._repository.store.announce(here, changed, time.time() + LAPSE)
            except Refused:
                self._unannounced |= changed

    def _count(self, live: LiveTable, who: str, step: int) -> None:
        was_here = who in live.connections
        live.connections[who] += step
        live.connections = +live.connections
        if was_here != (who in live.connections):
            live.notify()
            self._unannounced.add(live.id)
            self._changed.set()
            if was_here:
                self._on_leaving(live)
