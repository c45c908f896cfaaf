"""Who is connected to each table, on this process and on the others."""

import asyncio
import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress

from bzzz.tables import keys, seating
from bzzz.tables.errors import Refused
from bzzz.tables.hall import Hall
from bzzz.tables.room import CLOCK_TOLERANCE, Room

# Seconds that someone still counts as present: long enough for a reload, or for the gap between two polls.
LINGER = 3
# What a process has announced lapses unless it is renewed, so that those on a dead one are not present for ever.
RENEW_EVERY = 8
LAPSE = 20
_GATHER = 0.1


class Presence:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._unannounced: set[str] = set()
        self._changed = asyncio.Event()

    @asynccontextmanager
    async def attending(self, room: Room, key: str | None, tab: str) -> AsyncIterator[None]:
        """`tab` tells one spectator from another."""
        who = key if key and room.table.knows(key) else tab and keys.derived("tab", tab)[:12]
        if not who:
            yield
            return
        if who not in room.here:
            await self.look([room])
            replaced = any(room.table.seats[seat].stand_in for seat in room.table.held_by(who))
            if replaced and who not in room.present:
                await self._hall.change(room, lambda draft: seating.come_back(draft, who))
        self._count(room, who, 1)
        try:
            yield
        finally:
            asyncio.get_running_loop().call_later(LINGER, self._count, room, who, -1)

    async def look(self, rooms: Collection[Room]) -> None:
        """Learns who is on the other processes."""
        found = await self._hall.store.others_at([room.id for room in rooms], LAPSE + CLOCK_TOLERANCE)
        for room in rooms:
            room.looked_at = time.monotonic()
            elsewhere = frozenset(found.get(room.id, ()))
            if elsewhere != room.elsewhere:
                room.elsewhere = elsewhere
                room.ring()

    async def glance(self, room: Room) -> None:
        """As `look`, unless what is known is recent enough to show."""
        if not room.here and time.monotonic() - room.looked_at > LINGER:
            await self.look([room])

    async def keep_announcing(self) -> None:
        renewed = time.monotonic()
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), renewed + RENEW_EVERY - time.monotonic())
            await asyncio.sleep(_GATHER)
            self._changed.clear()
            changed, self._unannounced = self._unannounced, set()
            rooms = self._hall.rooms
            here = {table: list(rooms[table].here) if table in rooms else [] for table in changed}
            if time.monotonic() - renewed >= RENEW_EVERY:
                renewed = time.monotonic()
                here |= {room.id: list(room.here) for room in rooms.values() if room.here}
            try:
                if here:
                    await self._hall.store.announce(here, changed, time.time() + LAPSE)
            except Refused:
                self._unannounced |= changed

    def _count(self, room: Room, who: str, step: int) -> None:
        was_here = who in room.here
        room.here[who] += step
        room.here = +room.here
        if was_here != (who in room.here):
            room.ring()
            self._unannounced.add(room.id)
            self._changed.set()
