"""Who is at each table."""

from collections.abc import AsyncIterator, Callable, Collection, Iterator
from contextlib import asynccontextmanager, contextmanager

from bzzz.tables import keys
from bzzz.tables.live_table import HIDDEN, LiveTable
from bzzz.tables.moment import Clock
from bzzz.tables.store import Store

# Somebody counts as present for so many seconds after a connection: enough for a reload, or between two polls.
LINGER = 3
# They do for this long after a plain request, which is all that a program may make.
VISIT = 30


class Presence:
    def __init__(self, store: Store, clock: Clock, on_change: Callable[[LiveTable], None]) -> None:
        self._store, self._clock, self._on_change = store, clock, on_change

    @asynccontextmanager
    async def connected(
        self, live: LiveTable, digest: str | None, tab: str, looking: bool
    ) -> AsyncIterator[Callable[[bool], None]]:
        """Counts somebody as present meanwhile, and gives a function for saying whether they are still looking.

        `tab` tells one spectator from another.
        """
        holder = live.table.holder_of(digest)
        who = holder if holder and live.table.knows(holder) else tab and keys.derived("tab", tab)[:12]
        if not who:
            yield lambda _: None
            return
        if who not in live.here:
            await self.refresh([live])
        counted_as = ""

        def count_as(name: str) -> None:
            nonlocal counted_as
            with self._changing(live):
                if name:
                    live.connections[name] += 1
                    live.seen_until.pop(name, None)
                if counted_as:
                    live.connections[counted_as] -= 1
                    if not live.connections[counted_as]:
                        del live.connections[counted_as]
                        live.seen_until[counted_as] = self._clock().now + LINGER
            counted_as = name

        def look(looking: bool) -> None:
            count_as(who if looking else HIDDEN + who)

        look(looking)
        try:
            yield look
        finally:
            count_as("")

    def visit(self, live: LiveTable, digest: str | None) -> None:
        """Counts a key that reads or plays by plain requests as present for a while."""
        holder = live.table.holder_of(digest)
        if holder and live.connections.keys().isdisjoint((holder, HIDDEN + holder)) and live.table.held_by(holder):
            with self._changing(live):
                live.seen_until[holder] = self._clock().now + VISIT

    def expire(self, live: LiveTable, now: float) -> None:
        """Forgets those whose time is up, or lies too far ahead because the system's clock was set back."""
        if live.seen_until:
            with self._changing(live):
                live.seen_until = {who: at for who, at in live.seen_until.items() if now < at <= now + VISIT}

    async def refresh(self, live_tables: Collection[LiveTable]) -> None:
        """Learns who is present through other services."""
        found = await self._store.others_at([live.id for live in live_tables])
        for live in live_tables:
            live.refreshed_at = self._clock().now
            if (elsewhere := frozenset(found.get(live.id, ()))) != live.elsewhere:
                live.elsewhere = elsewhere
                live.notify()

    async def refresh_if_stale(self, live: LiveTable) -> None:
        """Does the same, unless what is known is recent enough to show. The server keeps it so while any are here."""
        if not live.here and abs(self._clock().now - live.refreshed_at) > LINGER:
            await self.refresh([live])

    @contextmanager
    def _changing(self, live: LiveTable) -> Iterator[None]:
        before = live.here
        yield
        if live.here != before:
            live.notify()
            self._on_change(live)
