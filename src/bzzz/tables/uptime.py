"""When the server could take no move: it was stopped or asleep, or its database was away. No clock runs then."""

import time
from itertools import pairwise

from bzzz.server.storage import heartbeats
from bzzz.server.storage.connections import Damaged
from bzzz.server.storage.store import Store
from bzzz.tables.clocks import CLOCK_TOLERANCE, Moment

_BEAT_EVERY = 1.5
# Seconds without a heartbeat, from any process, that make an outage.
_LONGEST_SILENCE = 5
# A process that has just started knows that there may have been one.
_LONGEST_SILENCE_AT_START = 2.5


class Uptime:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._beat_at = 0.0
        self._outages: list[tuple[float, float]] = []

    def now(self) -> Moment:
        now = time.time()
        unrecorded = now - self._beat_at > _LONGEST_SILENCE
        return Moment(now, [*self._outages, (self._beat_at, now)] if unrecorded else self._outages)

    async def beat(self) -> bool:
        """Says that the server is up, if that is due. True if deadlines may have moved."""
        now = time.time()
        if 0 <= now - self._beat_at < _BEAT_EVERY:
            return False
        before, silence = self.now().outages, _LONGEST_SILENCE if self._beat_at else _LONGEST_SILENCE_AT_START
        try:
            periods = await self._store.execute(heartbeats.beat, now, silence, CLOCK_TOLERANCE)
            self._outages = [(ended, began) for (_, ended), (began, _) in pairwise(periods) if ended < began]
        except Damaged:
            pass  # clocks that count an outage are better than clocks that never run out
        self._beat_at = now
        return self._outages != before
