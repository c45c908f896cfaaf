"""A finding says that a study's figure is significantly outside one of the aims. docs/lab.md lists them."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median
from typing import Any, NamedTuple

from bzzz import Ruleset
from bzzz.game.ruleset.lint import dead_flowers
from bzzz.lab.aims import BY_FINDING, Aim, Target
from bzzz.lab.measure.confidence_intervals import MIN_DEALS, Estimate
from bzzz.lab.measure.metrics import Metric
from bzzz.lab.report.number_format import rounded
from bzzz.lab.report.wording import as_sentence, name_of
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase


@dataclass(frozen=True)
class Finding:
    kind: str
    metric: str
    clause: Phrase
    too_high: bool = False  # which side of its limit the metric is on
    value: float = 0

    @property
    def is_minor(self) -> bool:
        return BY_FINDING[self.kind].minor

    def say(self, language: str) -> str:
        return as_sentence(self.clause, language)

    def to_json(self, language: str) -> dict[str, Any]:
        return {"kind": self.kind, "metric": self.metric, "text": self.say(language)}


class ThresholdTest(NamedTuple):
    """A threshold test asks whether one figure of a study misses an aim."""

    aim: Aim
    target: Target
    figure: Estimate

    @property
    def metric(self) -> Metric:
        return self.target.metric

    def holds(self, tests: int) -> bool:
        return self.figure.above(self.target.high, tests) or self.figure.below(self.target.low, tests)

    def clause(self, subject: Phrase | str) -> Phrase:
        """Words the finding. It must end with its own figure, since a comparison goes on to give the earlier one."""
        value, reference = (rounded(each, self.figure.is_share) for each in (self.figure.value, self.target.reference))
        return Phrase(f"lab.finding.{self.aim.finding}", subject=subject, value=value, usual=reference)

    def finding(self, ruleset: Ruleset) -> Finding:
        clause = self.clause(name_of(ruleset, self.metric))
        if self.aim.scale == "times_median":
            clause = Phrase("lab.finding.median", clause=clause, usual=rounded(self.target.reference, False))
        value = self.figure.value
        return Finding(self.aim.finding, self.metric.name, clause, value > self.target.high, value)


def findings(study: Study) -> list[Finding]:
    """Returns the findings in the order of the aims, with at most one for each flower, source or place."""
    found = dict(_dead_flowers(study))
    tests = list(threshold_tests(study))
    for test in tests:
        if test.holds(len(tests)):
            subject = test.metric.group, test.metric.subject or test.metric.measure
            found.setdefault(subject, test.finding(study.ruleset))
    return list(found.values())


def _dead_flowers(study: Study) -> Iterator[tuple[tuple[str, str], Finding]]:
    """Yields the flowers that can never pay, which follows from the rules alone."""
    dead = dead_flowers(study.ruleset)
    for group, flowers in (("flower", study.ruleset.flowers), ("card", study.ruleset.cards)):
        for flower in flowers:
            if flower.id in dead:
                metric = study.metrics[f"{group}.{flower.id}.open"]
                clause = Phrase("lab.finding.never_pays", subject=name_of(study.ruleset, metric))
                yield (group, flower.id), Finding("never_pays", metric.name, clause)


def threshold_tests(study: Study) -> Iterator[ThresholdTest]:
    metrics = [study.metrics[name] for name in study.figures]
    medians = {measure: _median_of(study, measure) for measure in ("pay", "prize")}
    for aim in BY_FINDING.values():
        # If the usual flower pays nothing, any that pays would be said to have taken over.
        if aim.topic != "took_over" or all(medians.values()):
            for target in aim.targets(metrics, study.plan.players, medians):
                yield ThresholdTest(aim, target, study.figures[target.metric.name])


def _median_of(study: Study, measure: str) -> float:
    figures = study.of_kind(f"flower.{measure}", f"card.{measure}")
    return median([figure.value for _, figure in figures if figure.deals >= MIN_DEALS] or [0])
