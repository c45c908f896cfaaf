"""A study's findings about balance. Each is a test of one metric against a threshold; docs/lab.md lists them."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median
from typing import Any, NamedTuple

from bzzz import Ruleset
from bzzz.game.ruleset.lint import dead_flowers
from bzzz.lab.measure.confidence_intervals import MIN_DEALS, Estimate
from bzzz.lab.measure.metrics import Metric
from bzzz.lab.report.names import as_sentence, name_of
from bzzz.lab.report.number_format import rounded
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

# The tuner's preset aims use these three thresholds too.
MIN_FLOWER_USE = 0.2
MIN_SOURCE_SHARE = 0.08
MAX_ENDED_BY_ROUND_LIMIT = 0.01
AGAINST_MEDIAN = ("overpays", "jackpot", "underpays")
"""The kinds of finding whose limit moves with the ruleset's other flowers."""


@dataclass(frozen=True)
class Finding:
    kind: str
    metric: str
    clause: Phrase
    too_high: bool = False  # which side of its limit the metric is on
    value: float = 0

    def say(self, language: str) -> str:
        return as_sentence(self.clause, language)

    def to_json(self, language: str) -> dict[str, Any]:
        return {"kind": self.kind, "metric": self.metric, "text": self.say(language)}


class ThresholdTest(NamedTuple):
    kind: str
    metric: Metric
    figure: Estimate
    above: bool
    limit: float
    reference: float  # the usual value, which the finding quotes for comparison

    def holds(self, tests: int) -> bool:
        return self.figure.above(self.limit, tests) if self.above else self.figure.below(self.limit, tests)

    def is_beyond(self, value: float) -> bool:
        return value > self.limit if self.above else value < self.limit

    def clause(self, subject: Phrase | str) -> Phrase:
        """Nothing after its figure may be another figure, since a comparison goes on to say what it was before."""
        value, reference = (rounded(each, self.figure.is_share) for each in (self.figure.value, self.reference))
        return Phrase(f"lab.finding.{self.kind}", subject=subject, value=value, usual=reference)

    def finding(self, ruleset: Ruleset) -> Finding:
        clause = self.clause(name_of(ruleset, self.metric))
        if self.kind in AGAINST_MEDIAN:
            clause = Phrase("lab.finding.median", clause=clause, usual=rounded(self.reference, False))
        return Finding(self.kind, self.metric.name, clause, self.above, self.figure.value)


def findings(study: Study) -> list[Finding]:
    """The most serious first, and at most one for each flower, source or place."""
    found = dict(_dead_flowers(study))
    tests = list(threshold_tests(study))
    for test in tests:
        if test.holds(len(tests)):
            subject = test.metric.group, test.metric.subject or test.metric.measure
            found.setdefault(subject, test.finding(study.ruleset))
    return list(found.values())


def _dead_flowers(study: Study) -> Iterator[tuple[tuple[str, str], Finding]]:
    """These follow from the rules alone, and need no evidence."""
    dead = dead_flowers(study.ruleset)
    for group, flowers in (("flower", study.ruleset.flowers), ("card", study.ruleset.cards)):
        for flower in flowers:
            if flower.id in dead:
                metric = study.metrics[f"{group}.{flower.id}.open"]
                clause = Phrase("lab.finding.never_pays", subject=name_of(study.ruleset, metric))
                yield (group, flower.id), Finding("never_pays", metric.name, clause)


def threshold_tests(study: Study) -> Iterator[ThresholdTest]:
    def each(kind: str, of: str, above: bool, limit: float, reference: float = 0) -> Iterator[ThresholdTest]:
        for metric, figure in study.of_kind(*of.split()):
            yield ThresholdTest(kind, metric, figure, above, limit, reference)

    fair_share = 1 / study.plan.players
    pay, prize = (_median_of(study, measure) for measure in ("pay", "prize"))
    yield from each("endless", "round_limit", True, 0.5)
    yield from each("round_limit", "round_limit", True, MAX_ENDED_BY_ROUND_LIMIT)
    if pay and prize:
        yield from each("overpays", "flower.pay card.pay", True, 2.5 * pay, pay)
        yield from each("jackpot", "flower.prize card.prize", True, 3 * prize, prize)
    yield from each("order_wins", "order.wins", True, fair_share + 0.01, fair_share)
    yield from each("order_loses", "order.wins", False, fair_share - 0.01, fair_share)
    yield from each("rarely_pays", "flower.open card.open", False, 0.03)
    yield from each("unused", "flower.used card.used", False, 0.07)
    yield from each("little_used", "flower.used card.used", False, MIN_FLOWER_USE)
    yield from each("source_large", "source.share", True, 0.6)
    yield from each("source_small", "source.share", False, MIN_SOURCE_SHARE)
    yield from each("underpays", "flower.pay", False, pay / 2, pay)
    yield from each("lingers", "card.stay", True, 4)
    yield from each("branch_rushed", "branch.at_once", True, 0.75)
    yield from each("branch_unused", "branch.taken", False, 0.05)
    yield from each("runaway", "lead.comebacks", False, 0.15)
    yield from each("ties", "score.shared_wins", True, 0.1)
    yield from each("no_trims", "trims.share", False, 0.02)
    yield from each("hoarding", "fists.played", False, 0.25)
    yield from each("luck", "skill.wins", False, 1.25 * fair_share, fair_share)


def _median_of(study: Study, measure: str) -> float:
    figures = study.of_kind(f"flower.{measure}", f"card.{measure}")
    return median([figure.value for _, figure in figures if figure.deals >= MIN_DEALS] or [0])
