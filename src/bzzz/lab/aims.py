"""Holds the one table of what a sound game must be like. The findings, `tune` and the balance check all read it."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from bzzz import BzzzError
from bzzz.game.formats.spelling import quoted, suggesting
from bzzz.game.ruleset.patch import matching
from bzzz.lab.measure.confidence_intervals import Estimate
from bzzz.lab.measure.metrics import Metric
from bzzz.locales import Phrase

_BOUND = r"\s*(\d{1,9}(?:[.,]\d+)?)?\s*(%?)\s*"


@dataclass(frozen=True)
class Target:
    """A target is one metric with the bounds that an aim gives it."""

    metric: Metric
    low: float
    high: float
    reference: float = 0  # the par or the median, if the bounds are relative to one

    def contains(self, value: float) -> bool:
        return self.low <= value <= self.high

    def verdict(self, figure: Estimate | None) -> str:
        """Returns `met` or `missed` if that holds for the whole interval, and otherwise `likely` or `unlikely`."""
        if figure is None:
            return "missed"
        low, high = figure.interval()
        if self.contains(figure.value):
            return "met" if self.contains(low) and self.contains(high) else "likely"
        return "missed" if high < self.low or low > self.high else "unlikely"

    def to_json(self) -> dict[str, Any]:
        low, high = (bound if math.isfinite(bound) else None for bound in (self.low, self.high))
        return {"metric": self.metric.name, "at_least": low, "at_most": high}


@dataclass(frozen=True)
class Aim:
    """An aim bounds some metrics, and says which parts of the lab hold a ruleset to it."""

    topic: str
    metrics: str  # kinds or names of metrics, separated by spaces
    low: float = -math.inf
    high: float = math.inf
    scale: Literal["absolute", "from_par", "times_par", "times_median"] = "absolute"
    finding: str = ""  # the kind of finding that a study makes when the aim is missed
    minor: bool = False  # a good game can live with that finding
    name: str = ""  # what `tune --aim` calls it. With no `--aim`, it takes all that have a name
    bundled: bool = False  # the balance check holds the bundled rulesets to it

    def targets(self, metrics: Iterable[Metric], players: int, medians: Mapping[str, float]) -> Iterator[Target]:
        """Yields a target for each of these metrics that the aim covers. `medians` are the flowers', by measure."""
        covered = self.metrics.split()
        for metric in metrics:
            if metric.kind not in covered and metric.name not in covered:
                continue
            if self.scale == "absolute":
                yield Target(metric, self.low, self.high)
                continue
            usual = medians[metric.measure] if self.scale == "times_median" else 1 / players
            low, high = (
                usual + bound if self.scale == "from_par" or math.isinf(bound) else usual * bound
                for bound in (self.low, self.high)
            )
            yield Target(metric, low, high, usual)


# Topics come in their order of importance, and within a topic the more serious findings come first.
# An aim with a finding has at most one bound, so that the finding can say on which side it was missed.
AIMS = (
    Aim("length", "round_limit", high=0.5, finding="endless"),
    Aim("length", "round_limit", high=0.01, finding="round_limit", name="ends", bundled=True),
    Aim("length", "rounds", 7, 10, name="length"),
    Aim("length", "rounds", 7, 11, bundled=True),  # stronger bots than the default play up to a round longer
    Aim("fairness", "order.wins", high=0.01, scale="from_par", finding="order_wins"),
    Aim("fairness", "order.wins", low=-0.01, scale="from_par", finding="order_loses"),
    Aim("fairness", "order.wins", -0.03, 0.03, scale="from_par", name="fair-seats", bundled=True),
    Aim("took_over", "flower.pay card.pay", high=2.5, scale="times_median", finding="overpays"),
    Aim("took_over", "flower.prize card.prize", high=3, scale="times_median", finding="jackpot"),
    Aim("died", "", finding="never_pays"),  # it follows from the rules alone
    Aim("died", "flower.open card.open", low=0.03, finding="rarely_pays"),
    Aim("died", "flower.used card.used", low=0.07, finding="unused"),
    Aim("died", "flower.used card.used", low=0.2, finding="little_used", minor=True, name="no-dead-flower"),
    Aim("died", "flower.pay", low=0.5, scale="times_median", finding="underpays", minor=True),
    Aim("died", "card.stay", high=4, finding="lingers", minor=True),
    Aim("points", "source.share", high=0.6, finding="source_large"),
    Aim("points", "source.share", high=0.45, bundled=True),
    Aim("points", "source.comb.share", high=0.25, bundled=True),
    Aim("points", "source.share", low=0.08, finding="source_small", minor=True, name="every-source", bundled=True),
    Aim("tension", "lead.comebacks", low=0.15, finding="runaway"),
    Aim("tension", "score.shared_wins", high=0.1, finding="ties"),
    Aim("tension", "skill.wins", low=1.25, scale="times_par", finding="luck"),
    Aim("tension", "fists.decide", low=0.6, bundled=True),
    Aim("branch", "branch.at_once", high=0.75, finding="branch_rushed", minor=True),
    Aim("branch", "branch.taken", low=0.05, finding="branch_unused", minor=True),
    Aim("play", "trims.share", low=0.02, finding="no_trims", minor=True),
    Aim("play", "fists.played", low=0.25, finding="hoarding", minor=True),
)
BY_FINDING = {aim.finding: aim for aim in AIMS if aim.finding}
BY_NAME = {aim.name: aim for aim in AIMS if aim.name}


def bundled_targets(metrics: Sequence[Metric], players: int) -> list[Target]:
    """Returns the targets of the balance check, with one for each metric."""
    targets: dict[Metric, Target] = {}
    for target in (target for aim in AIMS if aim.bundled for target in aim.targets(metrics, players, {})):
        other = targets.get(target.metric, target)
        targets[target.metric] = Target(target.metric, max(target.low, other.low), min(target.high, other.high))
    return list(targets.values())


def parse_targets(specs: Iterable[str], metrics: Sequence[Metric], players: int) -> list[Target]:
    """Reads the values of `--aim`, each of which is an aim's name or `METRIC=LOW..HIGH`."""
    targets: list[Target] = []
    for spec in map(str.strip, specs):
        targets += BY_NAME[spec].targets(metrics, players, {}) if spec in BY_NAME else _parse_bounds(spec, metrics)
    return targets


def _parse_bounds(spec: str, metrics: Sequence[Metric]) -> Iterator[Target]:
    pattern, _, bounds = spec.rpartition("=")
    found = re.fullmatch(rf"{_BOUND}\.\.{_BOUND}", bounds)
    if not pattern or not found or not (found[1] or found[3]):
        phrase = Phrase("lab.error.aim", found=quoted(spec), named=list(BY_NAME))
        raise BzzzError("bad_aim", suggesting(phrase, spec, BY_NAME))
    by_name = {metric.name: metric for metric in metrics if not metric.is_timed}
    if not (names := matching(pattern, by_name)):
        raise BzzzError("bad_aim", suggesting(Phrase("lab.error.metric", found=quoted(pattern)), pattern, by_name))
    scale = 100 if found[2] or found[4] else 1
    low, high = (float((found[n] or end).replace(",", ".")) / scale for n, end in ((1, "-inf"), (3, "inf")))
    for name in names:
        beyond = by_name[name].is_share and (low > 1 or 1 < high < math.inf)
        if low > high or beyond or (scale > 1 and not by_name[name].is_share):
            raise BzzzError("bad_aim", Phrase("lab.error.bounds", found=quoted(spec)))
        yield Target(by_name[name], low, high)
