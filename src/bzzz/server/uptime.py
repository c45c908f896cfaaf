"""The server's clock. It knows when no move could be taken: the server was stopped or asleep, or its database away."""

import time
from collections.abc import Iterable

from bzzz.server.storage import heartbeats
from bzzz.server.storage.connections import Connections, Damaged
from bzzz.tables.moment import CLOCK_TOLERANCE, Moment

# The seconds between two writes, while somebody is playing and while nobody is. After a crash, the time since the last
# write counts as an outage, which can only give a player more time.
_WRITE_EVERY, _IDLE_WRITE_EVERY = 1.5, 600
# So many seconds without a heartbeat make an outage.
_LONGEST_SILENCE = 5


class Uptime:
    def __init__(self, database: Connections) -> None:
        self._database = database
        # This process has been up from `_began` to `_beat_at`.
        self._began = self._beat_at = self._written_at = 0.0
        self._outages: list[tuple[float, float]] = []

    def now(self) -> Moment:
        now = time.time()
        unrecorded = now - self._beat_at > _LONGEST_SILENCE
        return Moment(now, [*self._outages, (self._beat_at, now)] if unrecorded else self._outages)

    async def beat(self, playing: bool) -> bool:
        """Notes that the server and its database are up, and says whether deadlines may have moved."""
        now, before = time.time(), self.now().outages
        unbroken = -CLOCK_TOLERANCE <= now - self._beat_at <= _LONGEST_SILENCE
        began = self._began if unbroken else now
        try:
            if not unbroken or now - self._written_at >= (_WRITE_EVERY if playing else _IDLE_WRITE_EVERY):
                ended = [(self._began, self._beat_at)] if 0 < self._beat_at < began else []
                await self._database.execute(heartbeats.write, [*ended, (began, now)])
                self._written_at = now
            self._outages = _gaps([*await self._database.query(heartbeats.periods, now), (began, now)])
        except Damaged:
            pass  # clocks that count an outage are better than clocks that never run out
        self._began, self._beat_at = began, now
        return self._outages != before

    async def close(self) -> None:
        if self._beat_at:
            await self._database.execute(heartbeats.write, [(self._began, self._beat_at)])


def _gaps(periods: Iterable[tuple[float, float]]) -> list[tuple[float, float]]:
    first, *later = sorted(periods)
    gaps, up_until = [], first[1]
    for began, ended in later:
        if began > up_until:
            gaps.append((up_until, began))
        up_until = max(up_until, ended)
    return gaps
