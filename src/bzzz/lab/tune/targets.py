"""The tuner's targets, which `--aim` gives: metrics that should lie within bounds."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

from bzzz import BzzzError
from bzzz.game.formats.spelling import quoted, suggesting
from bzzz.game.ruleset.patch import matching
from bzzz.lab.measure.confidence_intervals import ALPHA, Estimate
from bzzz.lab.measure.metrics import Metric
from bzzz.lab.report.findings import MAX_ENDED_BY_ROUND_LIMIT, MIN_FLOWER_USE, MIN_SOURCE_SHARE
from bzzz.lab.report.number_format import amount
from bzzz.lab.run.plan import Plan
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

_PRESETS = {
    "fair-seats": ["order.*.wins={low}..{high}"],
    "no-dead-flower": [f"flower.*.used={MIN_FLOWER_USE}..", f"card.*.used={MIN_FLOWER_USE}.."],
    "every-source": [f"source.*.share={MIN_SOURCE_SHARE}.."],
    "ends": [f"round_limit=..{MAX_ENDED_BY_ROUND_LIMIT}"],
}
DEFAULT_TARGETS = (*_PRESETS, "rounds=7..10")
_BOUND = r"\s*(\d{1,9}(?:[.,]\d+)?)?\s*(%?)\s*"
_FAIR_SEAT_TOLERANCE = 0.03
_UNMEASURED_PENALTY = 5.0
_CRITICAL = NormalDist().inv_cdf(1 - ALPHA / 2)


@dataclass(frozen=True)
class Target:
    metric: Metric
    low: float
    high: float

    @property
    def bounds(self) -> Phrase:
        key = "lab.aim.at_most" if self.low == -math.inf else "lab.aim.at_least"
        low, high = (amount(bound, self.metric.is_share) for bound in (self.low, self.high))
        return Phrase("lab.interval" if math.isfinite(self.high - self.low) else key, low=low, high=high)

    def penalty(self, study: Study) -> float:
        """The expected distance outside the bounds. 1 is five percentage points of a share, or a tenth of a bound."""
        figure = study.figures.get(self.metric.name)
        if figure is None:
            return _UNMEASURED_PENALTY
        gaps = {self.low: self.low - figure.value, self.high: figure.value - self.high}
        return sum(
            _expected_excess(gap, figure.standard_error) / self._unit(bound)
            for bound, gap in (gaps.items() if self.low < self.high else [(self.low, abs(figure.value - self.low))])
            if math.isfinite(bound)
        )

    def miss(self, study: Study) -> tuple[float, float]:
        """How far the estimate is outside the bounds, in the units of `penalty`, and the standard error of that."""
        figure = study.figures.get(self.metric.name)
        if figure is None:
            return _UNMEASURED_PENALTY, 0
        bound = min(max(figure.value, self.low), self.high)
        if bound == figure.value:
            return 0, 0
        # The interval allows for few games, and for a share that has so far been all or nothing.
        low, high = figure.interval()
        error = (high - figure.value if figure.value < bound else figure.value - low) / _CRITICAL
        return abs(figure.value - bound) / self._unit(bound), error / self._unit(bound)

    def _unit(self, bound: float) -> float:
        return 0.05 if self.metric.is_share else max(bound, 1) / 10

    def verdict(self, figure: Estimate | None) -> str:
        """`met` and `missed` hold for the whole interval; `likely` and `unlikely` go by the estimate alone."""
        if figure is None:
            return "missed"
        low, high = figure.interval()
        if self.low <= figure.value <= self.high:
            return "met" if self.low <= low and high <= self.high else "likely"
        return "missed" if high < self.low or low > self.high else "unlikely"

    def to_json(self) -> dict[str, Any]:
        low, high = (bound if math.isfinite(bound) else None for bound in (self.low, self.high))
        return {"metric": self.metric.name, "at_least": low, "at_most": high}


def measurably_nearer(misses: Sequence[tuple[float, float]], others: Sequence[tuple[float, float]]) -> bool:
    """Whether the first `Target.miss`es add up to significantly less. It takes no credit for shared deals."""
    gain = sum(miss for miss, _ in others) - sum(miss for miss, _ in misses)
    return gain > _CRITICAL * math.hypot(*(error for _, error in (*misses, *others)))


def _expected_excess(gap: float, error: float) -> float:
    """The mean of max(gap, 0) under a normal error. It favours a ruleset that is well inside the bounds."""
    if not error:
        return max(gap, 0)
    return gap * NormalDist().cdf(gap / error) + error * NormalDist().pdf(gap / error)


def parse_targets(specs: Sequence[str], plan: Plan) -> list[Target]:
    return [target for each in specs for target in _read(each.strip(), plan)]


def _read(spec: str, plan: Plan) -> Iterator[Target]:
    metrics, fair_share = {metric.name: metric for metric in plan.metrics(0) if not metric.is_timed}, 1 / plan.players
    fair = {"low": fair_share - _FAIR_SEAT_TOLERANCE, "high": fair_share + _FAIR_SEAT_TOLERANCE}
    for each in [preset.format_map(fair) for preset in _PRESETS.get(spec, ())] or [spec]:
        pattern, _, bounds = each.rpartition("=")
        found = re.fullmatch(rf"{_BOUND}\.\.{_BOUND}", bounds)
        if not pattern or not found or not (found[1] or found[3]):
            phrase = Phrase("lab.error.aim", found=quoted(spec), named=list(_PRESETS))
            raise BzzzError("bad_aim", suggesting(phrase, spec, _PRESETS))
        names = matching(pattern, metrics)
        if not names and spec not in _PRESETS:
            raise BzzzError("bad_aim", suggesting(Phrase("lab.error.metric", found=quoted(pattern)), pattern, metrics))
        scale = 100 if found[2] or found[4] else 1
        low, high = (float((found[n] or end).replace(",", ".")) / scale for n, end in ((1, "-inf"), (3, "inf")))
        for name in names:
            beyond = metrics[name].is_share and (low > 1 or 1 < high < math.inf)
            if low > high or beyond or (scale > 1 and not metrics[name].is_share):
                raise BzzzError("bad_aim", Phrase("lab.error.bounds", found=quoted(spec)))
            yield Target(metrics[name], low, high)
