"""The bars and histograms of the HTML report. Lengths are percentages of a chart's size."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from bzzz.game.text.describe import describe_flower
from bzzz.lab.measure.metrics import Metric
from bzzz.lab.report.comparison import Difference
from bzzz.lab.report.names import FLOWER_GROUPS
from bzzz.lab.report.number_format import amount, change, interval, rounded
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

_MAX_COLUMNS = 20
_MAX_BINS = 12  # their labels are wider


class Bar(NamedTuple):
    side: str
    text: Phrase | str
    interval: Phrase | str
    length: float
    low: float
    high: float


class Cell(NamedTuple):
    """One metric, on each side that has it."""

    label: Phrase
    bars: list[Bar]
    drawn: bool  # a lone bar with no natural scale would say nothing
    fair_share: float | None
    change: Phrase | None
    significant: bool


class Row(NamedTuple):
    label: Phrase | str
    notes: list[Phrase | str]
    cells: list[Cell]


class Column(NamedTuple):
    label: str
    shares: list[Phrase | str]  # by side
    heights: list[float]


class Charts:
    def __init__(self, sides: Sequence[Study], differences: Sequence[Difference]) -> None:
        self.sides = sides
        self.metrics = {name: metric for side in sides for name, metric in side.metrics.items()}
        self.differences = {each.metric.name: each for each in differences}

    def tiles(self, groups: Sequence[str]) -> list[Cell]:
        """The figures of the game as a whole."""
        cells = [
            self._cell([each], each) for each in self.metrics.values() if each.group in groups and not each.subject
        ]
        return [cell for cell in cells if cell.bars]

    def grid(self, group: str) -> list[Row]:
        """A row for each subject, and a column for each measure. The bars of a column share a scale."""
        subjects: dict[str, list[Metric]] = {}
        for metric in self.metrics.values():
            if metric.group == group and metric.subject:
                subjects.setdefault(metric.subject, []).append(metric)
        columns = list(zip(*subjects.values(), strict=True))
        return [
            Row(*self._heading(metrics[0]), list(map(self._cell, columns, metrics))) for metrics in subjects.values()
        ]

    def histogram(self, name: str) -> list[Column]:
        histograms = [side.histograms[name] for side in self.sides]
        least, most = min(min(histogram) for histogram in histograms), max(max(histogram) for histogram in histograms)
        width = 1 if most - least < _MAX_COLUMNS else -(-(most - least + 1) // _MAX_BINS)
        binned = [_binned(histogram, least, width) for histogram in histograms]
        told = rounded if len(binned) > 1 else partial(amount, is_share=True)
        tallest = max(max(bins.values()) for bins in binned)
        return [
            Column(
                str(start) if width == 1 else f"{start}–{start + width - 1}",
                [told(bins[start] / bins.total()) for bins in binned],
                [round(100 * bins[start] / tallest, 1) for bins in binned],
            )
            for start in range(least, most + 1, width)
        ]

    def _cell(self, scaled_with: Sequence[Metric], metric: Metric) -> Cell:
        figures = [side.figures.get(each.name) for side in self.sides for each in scaled_with]
        highs = [figure.interval()[1] for figure in figures if figure]
        whole = metric.is_share and len(scaled_with) == 1
        top = 1 if whole else max((high for high in highs if 0 < high < math.inf), default=1)

        def along(value: float) -> float:
            return round(100 * min(max(value / top, 0), 1), 1)

        bars = [
            Bar(
                name, amount(each.value, each.is_share), interval(each), along(each.value), *map(along, each.interval())
            )
            for name, side in zip(self.sides[0].plan.side_names, self.sides, strict=True)
            if (each := side.figures.get(metric.name))
        ]
        fair_share = along(1 / self.sides[0].plan.players) if metric.measure == "wins" else None
        difference = self.differences.get(metric.name)
        changed = change_interval(difference) if difference else None
        drawn = metric.is_share or len(figures) > 1
        return Cell(metric.measure_label, bars, drawn, fair_share, changed, bool(difference and difference.significant))

    def _heading(self, metric: Metric) -> tuple[Phrase | str, list[Phrase | str]]:
        """A flower goes by its terms. Its id is a note, since `--set` needs it."""
        terms = self._terms(metric)
        if metric.group in FLOWER_GROUPS:
            return terms[0] if len(terms) == 1 else Phrase("lab.report.became", a=terms[0], b=terms[1]), [
                metric.subject
            ]
        return metric.subject_label, list(terms)

    def _terms(self, metric: Metric) -> list[Phrase]:
        """What a flower asks for, or a branch space is worth; twice if A and B differ."""
        notes = []
        for side in self.sides:
            if metric.name in side.metrics and metric.group in FLOWER_GROUPS:
                notes.append(describe_flower(side.ruleset.flower(metric.subject), "report"))
            elif metric.name in side.metrics and metric.group == "branch":
                notes.append(Phrase("points", count=side.ruleset.branch.spaces[int(metric.subject) - 1]))
        return notes[:1] if notes[:1] == notes[1:] else notes


def change_interval(difference: Difference) -> Phrase:
    low, high = (change(bound, difference.metric.is_share) for bound in difference.interval)
    return Phrase("lab.interval", low=low, high=high)


def _binned(histogram: Mapping[int, int], least: int, width: int) -> Counter[int]:
    bins: Counter[int] = Counter()
    for value, games in histogram.items():
        bins[value - (value - least) % width] += games
    return bins
