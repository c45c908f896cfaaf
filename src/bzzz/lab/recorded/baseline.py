"""Compares people's games with bots' games of the same ruleset. Their deals differ, so nothing is paired."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bzzz.bots import Pool
from bzzz.lab.measure.confidence_intervals import MIN_DEALS, Estimate
from bzzz.lab.measure.metrics import Metric
from bzzz.lab.report.comparison import Difference
from bzzz.lab.report.number_format import amount, interval, rounded
from bzzz.lab.report.wording import as_sentence
from bzzz.lab.run.plan import Plan, Side, filled_lineup
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

_MAX_SENTENCES = 4
_SOURCE_SWING = 0.1
_MINOR = ("decisions", "round_limit", "lead.changes", "order.wins")


@dataclass(frozen=True)
class BotBaseline:
    people: Study
    bots: Study

    @cached_property
    def differences(self) -> list[Difference]:
        """Compares only the main metrics, since few games cannot bear hundreds of tests. A is the bots' side."""
        shared = [
            (metric, theirs, ours)
            for name, ours in self.people.figures.items()
            if (metric := self.people.metrics[name]).is_headline and (theirs := self.bots.figures.get(name))
            if metric.kind != "bot.wins"
        ]
        return [Difference(metric, a.value, b.value, _difference(metric, a, b), len(shared)) for metric, a, b in shared]

    def sentences(self, language: str) -> list[str]:
        found = [each for each in self.differences if each.significant]
        found.sort(key=lambda each: -abs(each.estimate.value) / each.estimate.standard_error)
        clauses = [
            Phrase(
                "study.baseline.differs",
                metric=each.metric.label,
                people=rounded(each.b, each.metric.is_share),
                bots=rounded(each.a, each.metric.is_share),
            )
            for each in found[:_MAX_SENTENCES]
        ]
        few = min(self.people.games, self.bots.games) < MIN_DEALS
        otherwise = Phrase("study.baseline.few", least=MIN_DEALS) if few else Phrase("study.baseline.alike")
        return [as_sentence(clause, language) for clause in clauses or [otherwise]]

    def rows(self, every: bool = True) -> list[list[Phrase | str]]:
        """Returns a table that starts with its headings. A row's last cell marks a significant difference."""
        every = every or bool(self.people.origin and self.people.origin.from_sheet)  # it has few figures
        marked = {each.metric.name for each in self.differences if each.significant}
        rows: list[list[Phrase | str]] = [
            ["", Phrase("study.baseline.these"), Phrase("lab.heading.interval"), Phrase("study.baseline.bots"), ""]
        ]
        for name, ours in self.people.figures.items():
            metric = self.people.metrics[name]
            if metric.is_headline and (every or name in marked or metric.kind not in _MINOR):
                theirs = None if metric.group == "bot" else self.bots.figures.get(name)
                figures = amount(ours.value, ours.is_share), amount(theirs.value, ours.is_share) if theirs else "–"
                rows.append([metric.label, figures[0], interval(ours), figures[1], "*" * (name in marked)])
        return rows

    @property
    def note(self) -> Phrase:
        plan = self.bots.plan
        return Phrase("study.baseline.note", count=self.bots.games, bots=plan.bots, seed=plan.sides[0].seed)

    def to_json(self, language: str) -> dict[str, Any]:
        differences = [
            {"metric": each.metric.name, "bots": each.a, "people": each.b, "significant": each.significant}
            | {
                key: bound if math.isfinite(bound) else None
                for key, bound in zip(("low", "high"), each.interval, strict=True)
            }
            for each in self.differences
        ]
        return self.bots.to_json() | {"differences": differences, "sentences": self.sentences(language)}


def baseline_plans(
    studies: Sequence[Study], bots: str, games: int, seed: int, pool: Pool | None = None
) -> dict[Plan, list[int]]:
    """Plans bots' games for the studies of people. Each plan comes with the places of the studies that it serves."""
    plans: dict[Plan, list[int]] = {}
    for place, study in enumerate(studies):
        if study.origin and study.origin.played_by != "bots":
            lineup = filled_lineup([study.ruleset], bots, study.plan.players, pool)
            plans.setdefault(Plan((Side(study.ruleset, seed),), lineup, games, pool=pool), []).append(place)
    return plans


def _difference(metric: Metric, bots: Estimate, people: Estimate) -> Estimate:
    """Estimates the people's figure minus the bots'.

    A few games can all come out alike by chance, so each side is taken to vary at least as much as the other.
    """
    deviation = max(each.standard_error * math.sqrt(each.deals) for each in (bots, people))
    fewest = min(bots.deals, people.deals)
    # As in a paired comparison, allow for one game that differs. No game gives all its points to one source, though.
    allowance = (_SOURCE_SWING if metric.group == "source" else 1) / fewest
    error = math.hypot(deviation * math.sqrt(1 / bots.deals + 1 / people.deals), allowance)
    return Estimate(people.value - bots.value, error, fewest)
