"""Holds the one table of what a sound game must be like. Findings, verdicts, `tune` and the balance check read it."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, Literal

from bzzz import BzzzError
from bzzz.game.formats.spelling import quoted, suggesting
from bzzz.game.ruleset.patch import matching
from bzzz.lab.measure.confidence_intervals import MIN_DEALS, Estimate
from bzzz.lab.measure.metrics import Metric
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

_BOUND = r"\s*(\d{1,9}(?:[.,]\d+)?)?\s*(%?)\s*"

# By kind of metric, this is the smallest difference that matters to a designer.
_SHARE_MARGINS = {
    "round_limit": 0.02,
    "source.share": 0.03,
    "order.wins": 0.05,
    "score.shared_wins": 0.04,
    "trims.share": 0.02,
    "branch.taken": 0.05,
    "flower.open": 0.03,
    "card.open": 0.03,
    "fists.dry": 0.05,
    "fists.dry_runs": 0.12,
    "fists.empty": 0.05,
    "fists.success": 0.05,
}
_ENOUGH_FOR_A_MEDIAN = 5
_SHARE_MARGIN, _LENGTH_MARGIN, _RELATIVE_MARGIN = 0.08, 0.08, 0.15


def margin(metric: Metric, usual: float) -> float:
    """Returns the smallest difference that matters: so many points of a share, or a part of any other usual value."""
    if metric.is_share:
        return _SHARE_MARGINS.get(metric.kind, _SHARE_MARGIN)
    return (_LENGTH_MARGIN if metric.kind == "rounds" else _RELATIVE_MARGIN) * max(abs(usual), 1)


@dataclass(frozen=True)
class Target:
    """A target is one metric with the bounds that an aim gives it."""

    aim: "Aim"
    metric: Metric
    low: float
    high: float

    def excess(self, value: float) -> float:
        """Returns how many margins the value lies above the bounds, or below them if negative. Inside them it is 0."""
        bound = min(max(value, self.low), self.high)
        return (value - bound) / margin(self.metric, bound) if value != bound else 0

    def verdict(self, figure: Estimate | None) -> str:
        """Returns `met` or `missed` if that holds for the whole interval, and otherwise `likely` or `unlikely`."""
        if figure is None:
            return "missed"
        low, high = figure.interval()
        if not self.excess(figure.value):
            return "met" if self.low <= low and high <= self.high else "likely"
        return "missed" if high < self.low or low > self.high else "unlikely"

    def to_json(self) -> dict[str, Any]:
        low, high = (bound if math.isfinite(bound) else None for bound in (self.low, self.high))
        return {"metric": self.metric.name, "at_least": low, "at_most": high}


@dataclass(frozen=True)
class Aim:
    """An aim bounds some metrics. Its name is what `--aim` takes, and the `kind` of a finding."""

    name: str
    topic: str  # an answer has one sentence for each
    metrics: tuple[str, ...]  # kinds or names of metrics
    low: float = -math.inf
    high: float = math.inf
    scale: Literal["absolute", "from_par", "times_par", "from_par_to_all", "times_median"] = "absolute"

    def targets(self, study: Study) -> Iterator[Target]:
        """Yields a target for each metric that the aim covers and that the study has a figure for."""
        par = 1 / study.plan.players
        for metric in (study.metrics[name] for name in study.figures):
            if metric.kind in self.metrics or metric.name in self.metrics:
                usual = _median(study, metric) if self.scale == "times_median" else par
                scales: Mapping[str, tuple[float, float]] = {
                    "absolute": (0, 1),
                    "from_par": (par, 1),
                    "from_par_to_all": (par, 1 - par),
                }
                start, unit = scales.get(self.scale, (0, usual))
                if unit:  # if the usual flower pays nothing, there is nothing to measure a flower against
                    yield Target(self, metric, start + unit * self.low, start + unit * self.high)


# Of the aims that one flower or place misses, the first is named.
AIMS = (
    Aim("ends", "length", ("round_limit",), high=0.01),
    Aim("length", "length", ("rounds",), 7, 11),
    Aim("fair-seats", "fairness", ("order.wins",), -0.03, 0.03, "from_par"),
    Aim("no-jackpot", "jackpot", ("flower.prize", "card.prize"), high=3, scale="times_median"),
    Aim("no-rich-flower", "jackpot", ("flower.pay", "card.pay"), high=2.5, scale="times_median"),
    Aim("no-decisive-space", "decided", ("branch.wins",), high=0.25, scale="from_par_to_all"),
    Aim("no-decisive-place", "decided", ("source.comb.wins", "source.branch.wins"), high=0.35, scale="from_par_to_all"),
    Aim("no-decisive-flower", "decided", ("flower.wins", "card.wins"), high=0.5, scale="from_par_to_all"),
    Aim("comebacks", "decided", ("lead.comebacks",), low=0.25),
    Aim("no-dominant-source", "dominance", ("source.fixed.share", "source.seasonal.share"), high=0.45),
    Aim("modest-honey", "dominance", ("source.honey.share",), high=0.3),
    Aim("modest-place", "dominance", ("source.comb.share", "source.branch.share"), high=0.25),
    Aim("every-source", "sources", ("source.share",), low=0.08),
    Aim("pollen", "flowers", ("flower.open", "card.open"), low=0.03),
    Aim("no-dead-flower", "flowers", ("flower.used", "card.used"), low=0.2),
    Aim("moving-deck", "deck", ("card.stay",), high=4),
    Aim("no-poor-flower", "pay", ("flower.pay",), low=0.5, scale="times_median"),
    Aim("every-space", "sources", ("branch.taken",), low=0.05),
    Aim("tokens-played", "tokens", ("fists.dry",), high=0.08),
    Aim("no-dry-run", "tokens", ("fists.dry_runs",), high=0.03),
    Aim("full-fists", "tokens", ("fists.empty",), high=0.7),
    Aim("bees-score", "bees", ("fists.success",), low=0.5),
    Aim("fists-matter", "bees", ("fists.decide",), low=0.6),
    Aim("scarce-workers", "workers", ("fists.workers_kept",), high=5),
    Aim("few-ties", "ties", ("score.shared_wins",), high=0.1),
    Aim("trims", "trims", ("trims.share",), low=0.02),
    Aim("skill", "skill", ("skill.wins",), low=1.25, scale="times_par"),
)
BY_NAME = {aim.name: aim for aim in AIMS}
DEPENDS_ON_BOT = BY_NAME["fair-seats"]
"""The default bot's own weakness can miss this aim, so a stronger bot checks it again before the ruleset is blamed."""


def targets_of(study: Study, aims: Sequence[Aim] = AIMS) -> list[Target]:
    return [target for aim in aims for target in aim.targets(study)]


def may_be_the_bots_doing(study: Study) -> bool:
    """Returns whether the default bot misses `DEPENDS_ON_BOT`. In a comparison, the sides must also differ in it."""
    missed = {
        target.metric.name
        for side in study.sides
        for target in DEPENDS_ON_BOT.targets(side)
        if target.verdict(side.figures[target.metric.name]) == "missed"
    }
    gaps = (
        study.counts.pairs_by_side[side].difference(index)
        for side, pairs in study.plan.pairs_by_side.items()
        for index, (metric, _) in enumerate(pairs)
        if metric.name in missed
    )
    differ = len(study.plan.sides) == 1 or any(gap and (gap.above(0, 1) or gap.below(0, 1)) for gap in gaps)
    return study.by_default_bot and bool(missed) and differ


def _median(study: Study, metric: Metric) -> float:
    """Returns the median of the fixed flowers or of the cards, or of both if there are too few of the metric's own."""
    own, both = (
        [figure.value for _, figure in study.of_kind(*kinds) if figure.deals >= MIN_DEALS]
        for kinds in ([metric.kind], [f"flower.{metric.measure}", f"card.{metric.measure}"])
    )
    return median(own if len(own) >= _ENOUGH_FOR_A_MEDIAN else both or [0])


def parse_aim(spec: str, metrics: Sequence[Metric]) -> Aim:
    """Reads a value of `--aim`, which is an aim's name or `METRIC=LOW..HIGH`."""
    if (spec := spec.strip()) in BY_NAME:
        return BY_NAME[spec]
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
    for metric in map(by_name.__getitem__, names):
        beyond = metric.is_share and (low > 1 or 1 < high < math.inf)
        if low > high or beyond or (scale > 1 and not metric.is_share):
            raise BzzzError("bad_aim", Phrase("lab.error.bounds", found=quoted(spec)))
    return Aim(spec, "", tuple(names), low, high)
