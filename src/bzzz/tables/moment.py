"""The time as a table counts it, which leaves out whatever time it could take no move in."""

from bisect import bisect
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

# A stored time may lie so many seconds in the future before the system's clock counts as set back.
CLOCK_TOLERANCE = 2


class Moment(NamedTuple):
    """A time, and the outages before it: when each began and ended, in order."""

    now: float
    outages: Sequence[tuple[float, float]] = ()

    def after(self, start: float, seconds: float) -> float:
        """Returns when so many seconds will have passed since `start`, outages apart."""
        end = start + seconds
        for began, ended in self.outages[bisect(self.outages, start, key=lambda outage: outage[1]) :]:
            if began < end:
                end += ended - max(began, start)
        return end

    def without(self, halts: Sequence[tuple[float, float]]) -> "Moment":
        """Returns the same time, with these periods left out as well."""
        if not halts:
            return self
        merged: list[tuple[float, float]] = []
        for began, ended in sorted([*self.outages, *halts]):
            if merged and began <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(ended, merged[-1][1]))
            else:
                merged.append((began, ended))
        return Moment(self.now, merged)


Clock: TypeAlias = Callable[[], Moment]
