"""The figures of the games played so far."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bzzz import Ruleset
from bzzz.lab.counts import Counts
from bzzz.lab.metrics import SKILL, Metric, column
from bzzz.lab.plan import Plan
from bzzz.lab.statistics import Estimate
from bzzz.lab.tally import WIN


@dataclass(frozen=True)
class Study:
    """Of one side of a plan."""

    plan: Plan
    counts: Counts
    side: int = 0
    skill: "Study | None" = None  # further games, in which the first bot is stronger than the rest

    @property
    def ruleset(self) -> Ruleset:
        return self.plan.sides[self.side].ruleset

    @property
    def games(self) -> int:
        return self._total("games")

    @property
    def sides(self) -> list["Study"]:
        skills = self.skill.sides if self.skill else [None] * len(self.plan.sides)
        return [replace(self, side=side, skill=skill) for side, skill in enumerate(skills)]

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return {metric.name: metric for metric in (*self.plan.metrics(self.side), SKILL)}

    @cached_property
    def figures(self) -> dict[str, Estimate]:
        """By the name of the metric. What had no chance to happen, such as the pay of a flower never used, has none."""
        sums = self.counts.sides[self.side].sums
        metrics = self.plan.metrics(self.side)
        ratios = {metric.name: sums.ratio(index, metric.is_share) for index, metric in enumerate(metrics)}
        if self.skill:
            ratios[SKILL.name] = self.skill.figures.get(f"bot.{self.skill.plan.bots[0]}.wins")
        return {name: ratio for name, ratio in ratios.items() if ratio}

    def of_kind(self, *kinds: str) -> list[tuple[Metric, Estimate]]:
        return [
            (self.metrics[name], figure) for name, figure in self.figures.items() if self.metrics[name].kind in kinds
        ]

    @property
    def spreads(self) -> dict[str, Counter[int]]:
        return self.counts.sides[self.side].spreads

    def to_json(self) -> dict[str, Any]:
        return {
            "ruleset": self.ruleset.name,
            "players": self.plan.players,
            "bots": list(self.plan.lineup),
            "seed": self.plan.sides[self.side].seed,
            "games": self.games,
            "decisions": self._total("decisions"),
            "wins": [self._total("place_won", place) / WIN for place in range(self.plan.players)],
            "skill": self.skill and {"bots": list(self.skill.plan.lineup), "games": self.skill.games},
            "metrics": {name: figure.to_json() for name, figure in self.figures.items()},
            "spreads": {name: dict(sorted(spread.items())) for name, spread in self.spreads.items()},
        }

    def _total(self, count: str, index: int = 0) -> int:
        return int(self.counts.sides[self.side].totals[column(count, index)])
