"""What a study keeps of its games: sums, which take the same room however many games there are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bzzz.lab.metrics import WIDTH, column
from bzzz.lab.plan import Plan
from bzzz.lab.played import Played, no_times
from bzzz.lab.statistics import Sums
from bzzz.lab.tally import LONGEST

SPREADS = {"rounds": "rounds", "score.winner": "best", "score.margin": "margin"}
"""The metrics whose whole distribution is kept, and their counts."""


@dataclass(frozen=True)
class SideCounts:
    totals: NDArray[np.int64]  # all the tallies added up
    sums: Sums
    spreads: dict[str, Counter[int]]

    def __add__(self, other: Self) -> Self:
        spreads = {name: spread + other.spreads[name] for name, spread in self.spreads.items()}
        return type(self)(self.totals + other.totals, self.sums + other.sums, spreads)


@dataclass(frozen=True)
class Counts:
    sides: tuple[SideCounts, ...]
    pairs: Sums
    times: NDArray[np.int64]

    @classmethod
    def of(cls, plan: Plan, played: Sequence[Played]) -> Self:
        """From the same deals on each side."""
        sides, by_deal = [], []
        for side, (tallies, _, _) in enumerate(played):
            deals = tallies.reshape(-1, plan.turns, WIDTH).sum(1) if plan.rotate else tallies
            by_deal.append(deals.T)
            spreads = {name: Counter(tallies[:, column(count)].tolist()) for name, count in SPREADS.items()}
            sides.append(SideCounts(deals.sum(0), Sums.of(deals.T[plan.columns[side]]), spreads))
        first, second = by_deal[0][plan.pair_columns[:, 0]], by_deal[-1][plan.pair_columns[:, 1]]
        return cls(tuple(sides), Sums.of(np.concatenate((first, second), axis=1)), played[0].times)

    @classmethod
    def none(cls, plan: Plan) -> Self:
        return cls.of(plan, [Played(np.zeros((0, WIDTH), np.int64), no_times(plan), ())] * len(plan.sides))

    def __add__(self, other: Self) -> Self:
        sides = tuple(mine + theirs for mine, theirs in zip(self.sides, other.sides, strict=True))
        times = self.times + other.times
        times[:, LONGEST] = np.maximum(self.times, other.times)[:, LONGEST]
        return type(self)(sides, self.pairs + other.pairs, times)
