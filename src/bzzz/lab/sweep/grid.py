"""A sweep's figures, by metric and value, and the chart of one metric."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from bzzz.lab.measure.confidence_intervals import Estimate
from bzzz.lab.measure.metrics import Metric
from bzzz.lab.report.answer import margin
from bzzz.lab.report.comparison import Comparison, Difference
from bzzz.lab.report.names import label_of
from bzzz.lab.report.number_format import amount, interval, rounded
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase


class Cell(NamedTuple):
    figure: Estimate | None
    significant: bool  # whether it differs from the base's

    @property
    def text(self) -> Phrase | str:
        return rounded(self.figure.value, self.figure.is_share) if self.figure else "–"


class Bar(NamedTuple):
    """Lengths are percentages of the chart."""

    value: str
    text: Phrase | str
    interval: Phrase | str
    length: float = 0
    low: float = 0
    high: float = 0


class Grid:
    def __init__(self, study: Study, asked: str | None) -> None:
        """`asked` names the metric to draw."""
        plan = study.plan
        self.sides, self.base, self.values = study.sides, plan.base, [side.value for side in plan.sides]
        self.comparisons = {side: Comparison(study.against_base(side)) for side in plan.pairs_by_side}
        self._owners = {name: side for side in self.sides for name in side.metrics}
        self._significant = {
            (side, each.metric.name): each
            for side, comparison in self.comparisons.items()
            for each in comparison.differences
            if each.significant
        }
        self._asked = asked

    @cached_property
    def drawn(self) -> str:
        """Unless one was asked for, the main metric that moved most, for what matters to a designer."""
        moved = [each for each in self._significant.values() if _is_main(each.metric) and each.metric.kind != "minutes"]
        return self._asked or (max(moved, key=_size).metric.name if moved else "rounds")

    def label(self, name: str) -> Phrase:
        owner = self._owners[name]
        return label_of(owner.ruleset, owner.metrics[name])

    @cached_property
    def rows(self) -> dict[str, list[Cell]]:
        main = [name for name, side in self._owners.items() if _is_main(side.metrics[name])]
        rows = {name: self._cells(name) for name in (*main, self.drawn)}
        return {name: cells for name, cells in rows.items() if any(cell.figure for cell in cells)}

    def _cells(self, name: str) -> list[Cell]:
        return [Cell(side.figures.get(name), (side.side, name) in self._significant) for side in self.sides]

    @property
    def bars(self) -> list[Bar]:
        figures = [side.figures.get(self.drawn) for side in self.sides]
        ends = [end for figure in figures if figure for end in (figure.value, figure.interval()[1])]
        top = max(filter(math.isfinite, ends), default=0) or 1
        return [
            Bar(value, amount(each.value, each.is_share), interval(each), *_along(top, (each.value, *each.interval())))
            if each
            else Bar(value, "–", "")
            for value, each in zip(self.values, figures, strict=True)
        ]


def _is_main(metric: Metric) -> bool:
    return metric.is_headline and metric.kind != "decisions"  # `minutes` says the same


def _size(difference: Difference) -> float:
    return abs(difference.b - difference.a) / margin(difference.metric, max(difference.a, difference.b))


def _along(top: float, values: Sequence[float]) -> list[float]:
    return [round(100 * min(max(value / top, 0), 1), 1) for value in values]
