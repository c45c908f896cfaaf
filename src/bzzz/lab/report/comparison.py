"""Compares what was played on the same deals: two rulesets, or the bots of an arena."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bzzz import Ruleset
from bzzz.game.ruleset.diff import changes
from bzzz.lab.measure.confidence_intervals import MIN_DEALS, Estimate
from bzzz.lab.measure.metrics import SKILL, Metric
from bzzz.lab.report.findings import Finding
from bzzz.lab.report.number_format import amount, change, rounded
from bzzz.lab.report.wording import label_of
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase


@dataclass(frozen=True)
class Difference:
    """A difference is B minus A. Its interval is one of `tests` simultaneous 95% intervals."""

    metric: Metric
    a: float
    b: float
    estimate: Estimate
    tests: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.estimate.interval(self.tests)

    @property
    def significant(self) -> bool:
        return self.estimate.above(0, self.tests) or self.estimate.below(0, self.tests)

    @property
    def detectable(self) -> float:
        return self.estimate.detectable(self.tests)

    def finding(self, ruleset: Ruleset) -> Finding:
        kind, share = "rises" if self.b > self.a else "falls", self.metric.is_share
        low, high = (change(bound, share) for bound in self.interval)
        a, b = amount(self.a, share), amount(self.b, share)
        phrase = Phrase(f"lab.finding.{kind}", metric=label_of(ruleset, self.metric), a=a, b=b, low=low, high=high)
        return Finding(kind, self.metric.name, phrase)

    def to_json(self) -> dict[str, Any]:
        low, high, detectable = (each if math.isfinite(each) else None for each in (*self.interval, self.detectable))
        figures = {"a": self.a, "b": self.b, "low": low, "high": high}
        return {"metric": self.metric.name, **figures, "significant": self.significant, "detectable": detectable}


@dataclass(frozen=True)
class PairedComparison:
    study: Study

    @cached_property
    def sides(self) -> list[Study]:
        return self.study.sides

    @cached_property
    def differences(self) -> list[Difference]:
        estimates = _estimates(self.study)
        if skill := self.study.skill:
            stronger = skill.metrics[f"bot.{skill.plan.bots[0]}.wins"]
            if estimate := _estimates(skill).get(stronger):
                estimates[SKILL] = estimate
        return self._differences(estimates)

    def of_kind(self, *kinds: str) -> list[Difference]:
        """Compares only these kinds of metric, and so allows for fewer tests."""
        return self._differences({each: gap for each, gap in _estimates(self.study).items() if each.kind in kinds})

    def _differences(self, estimates: dict[Metric, Estimate]) -> list[Difference]:
        (a, b), tests = self.sides, self.study.tests(max(1, len(estimates)))
        return [
            Difference(metric, a.figures[metric.name].value, b.figures[metric.name].value, estimate, tests)
            for metric, estimate in estimates.items()
        ]

    def findings(self) -> list[Finding]:
        ranked = sorted(self.differences, key=_display_order)
        return [each.finding(self.sides[1].ruleset) for each in ranked if each.significant]

    def to_json(self) -> dict[str, Any]:
        a, b = self.sides
        first, second = a.to_json(), b.to_json()
        return {
            **{key: first[key] for key in ("players", "bots", "seed", "games")},
            "changes": [change._asdict() for change in changes(a.ruleset, b.ruleset)],
            "differences": [difference.to_json() for difference in self.differences],
            "a": first,
            "b": second,
        }


def _display_order(difference: Difference) -> tuple[bool, bool, float]:
    """Sorts headlines first, then by significance. A flower's prize mostly repeats the edit, so it comes last."""
    metric, estimate = difference.metric, difference.estimate
    return not metric.is_headline, metric.measure == "prize", -abs(estimate.value) / estimate.standard_error


def _estimates(study: Study) -> dict[Metric, Estimate]:
    """Leaves out metrics that were observed in too few deals."""
    fewest = min(MIN_DEALS, study.games // study.plan.games_per_deal)
    estimates = {metric: study.counts.pairs.difference(pair) for pair, (metric, _) in enumerate(study.plan.pairs)}
    return {metric: estimate for metric, estimate in estimates.items() if estimate and estimate.deals >= fewest}


def rankings(study: Study) -> list[Finding]:
    """Returns the significant differences between an arena's bots, corrected for the number of pairs."""
    found, tests = [], study.tests(max(1, len(study.plan.pairs)))
    for index, pair in enumerate(study.plan.pairs):
        gap = study.counts.pairs.difference(index)
        if gap and (gap.above(0, tests) or gap.below(0, tests)):
            better, worse = reversed(pair) if gap.value > 0 else pair
            high, low = (rounded(study.figures[each.name].value) for each in (better, worse))
            phrase = Phrase("lab.finding.beats", better=better.subject, worse=worse.subject, high=high, low=low)
            found.append(Finding("beats", better.name, phrase))
    return found


def standings(study: Study) -> list[dict[str, Any]]:
    """Returns each different bot's win rate per seat, score and time per move, in the order of the line-up."""
    plan, figures, rows = study.plan, study.figures, []
    if not study.games:
        return []
    for bot, (moves, total, longest) in zip(plan.bots, study.counts.times.tolist(), strict=True):
        wins = figures.get(f"bot.{bot}.wins") or Estimate(1 / plan.players, 0, study.games, is_share=True)
        score, (low, high) = figures.get(f"bot.{bot}.score") or figures["score.mean"], wins.interval()
        results = {"win_rate": wins.value, "low": low, "high": high, "score": score.value}
        times = {"moves": moves, "seconds_per_move": total / moves / 1e9, "longest_move_seconds": longest / 1e9}
        rows.append({"bot": bot, "seats": plan.lineup.count(bot), **results, **times})
    return rows
