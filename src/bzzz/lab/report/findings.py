"""Checks a study against the aims. A finding says that a figure is significantly outside its bounds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bzzz.game.ruleset.lint import dead_flowers
from bzzz.lab.aims import AIMS, BY_NAME, DEPENDS_ON_BOT, Target, margin, targets_of
from bzzz.lab.measure.confidence_intervals import MIN_DEALS, Estimate
from bzzz.lab.measure.metrics import Metric
from bzzz.lab.report.number_format import rounded
from bzzz.lab.report.wording import FLOWER_GROUPS, as_sentence, name_of
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

_RARE = 0.25  # a figure that is seen in a smaller share of the games can miss an aim, but need not be shown to meet it


@dataclass(frozen=True)
class Check:
    """A check holds one figure against its target. It is missed, or holds, or is still open."""

    study: Study
    target: Target
    figure: Estimate
    tests: int  # how many checks share the study's error rate
    impossible: bool = False  # the rules alone show that this flower can never pay

    @property
    def metric(self) -> Metric:
        return self.target.metric

    @property
    def subject(self) -> tuple[str, str]:
        """Returns the flower, source or place that is measured, or else the measure itself."""
        return self.metric.group, self.metric.subject or self.metric.measure

    @property
    def excess(self) -> float:
        return self.target.excess(self.figure.value)

    @cached_property
    def missed(self) -> bool:
        if self.target.aim is DEPENDS_ON_BOT and self.study.by_default_bot:
            return False
        tests = self.study.tests(self.tests)
        return (
            self.impossible or self.figure.above(self.target.high, tests) or self.figure.below(self.target.low, tests)
        )

    @cached_property
    def reach(self) -> tuple[float, float]:
        """Returns how many margins outside the bounds each end of the figure's interval lies."""
        low, high = self.figure.interval(self.study.tests(1))
        return self.target.excess(low), self.target.excess(high)

    @property
    def is_rare(self) -> bool:
        return self.figure.deals < _RARE * self.study.games

    @property
    def holds(self) -> bool:
        """Returns whether the figure is within its bounds, and cannot be far enough outside them to matter."""
        return self.figure.deals >= MIN_DEALS and not self.excess and max(map(abs, self.reach)) <= 1

    @property
    def is_open(self) -> bool:
        return not (self.missed or self.holds or self.is_rare)

    @property
    def imprecision(self) -> float:
        """Returns the width of the figure's interval in margins."""
        low, high = self.figure.interval()
        return (high - low) / margin(self.metric, self.figure.value)

    def clause(self) -> Phrase:
        subject = name_of(self.study.ruleset, self.metric)
        if self.impossible:
            return Phrase("lab.finding.never_pays", subject=subject)
        aim, above = self.target.aim, self.excess > 0
        key = f"lab.finding.{aim.name}" + (".high" if above else ".low") * (aim.high - aim.low < float("inf"))
        return Phrase(key, subject=subject, value=rounded(self.figure.value, self.metric.is_share))

    def bound(self) -> Phrase:
        """Words the bound that the figure is beyond."""
        key, bound = ("at_most", self.target.high) if self.excess > 0 else ("at_least", self.target.low)
        shown = rounded(bound, self.metric.is_share)
        return Phrase(f"lab.aim.{key}", low=shown, high=shown)

    def finding(self) -> "Finding":
        clause = self.clause() if self.impossible else Phrase("lab.finding", clause=self.clause(), aim=self.bound())
        return Finding("never_pays" if self.impossible else self.target.aim.name, self.metric.name, clause, self)

    def to_json(self) -> dict[str, Any]:
        status = "missed" if self.missed else "holds" if self.holds else "rare" if self.is_rare else "open"
        return {"aim": self.target.aim.name, **self.target.to_json(), "value": self.figure.value, "status": status}


@dataclass(frozen=True)
class Finding:
    kind: str
    metric: str
    clause: Phrase
    check: Check | None = None

    def say(self, language: str) -> str:
        return as_sentence(self.clause, language)

    def to_json(self, language: str) -> dict[str, Any]:
        return {"kind": self.kind, "metric": self.metric, "text": self.say(language)}


def checks_of(study: Study) -> list[Check]:
    """Returns a check of every target. If a stronger bot has played too, its games decide what depends on the bot."""
    targets = targets_of(study, [aim for aim in AIMS if not (study.recheck and aim is DEPENDS_ON_BOT)])
    checks = [Check(study, target, study.figures[target.metric.name], len(targets)) for target in targets]
    if stronger := study.recheck:
        again = targets_of(stronger, [DEPENDS_ON_BOT])
        checks += [Check(stronger, target, stronger.figures[target.metric.name], len(again)) for target in again]
    dead, pollen = dead_flowers(study.ruleset), BY_NAME["pollen"]
    impossible = [
        Check(study, Target(pollen, metric, pollen.low, pollen.high), Estimate(0, 0, 0, True), 1, impossible=True)
        for metric in study.metrics.values()
        if metric.group in FLOWER_GROUPS and metric.measure == "open" and metric.subject in dead
    ]
    subjects = {check.subject for check in impossible}
    return [*impossible, *(check for check in checks if check.subject not in subjects)]


def one_per_subject(checks: Iterable[Check]) -> list[Check]:
    """Keeps the first check of each flower, source or place."""
    first: dict[tuple[str, str], Check] = {}
    for check in checks:
        first.setdefault(check.subject, check)
    return list(first.values())


def findings(study: Study) -> list[Finding]:
    return [check.finding() for check in one_per_subject(check for check in checks_of(study) if check.missed)]
