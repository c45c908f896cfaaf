"""Lays out the bars and histograms of a report. Lengths are percentages of a chart's size."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

from bzzz.game.text.describe import describe_flower
from bzzz.lab.measure.confidence_intervals import Estimate
from bzzz.lab.measure.metrics import Metric
from bzzz.lab.report.comparison import Difference
from bzzz.lab.report.number_format import amount, change, interval, rounded
from bzzz.lab.report.wording import FLOWER_GROUPS, heading_of
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase

_MAX_PICTURE_ROWS = 4
_MAX_COLUMNS = 20
_MAX_BINS = 12  # their labels are wider


class Bar(NamedTuple):
    """A bar shows one side's figure. `low` and `high` are the ends of its confidence interval, if that is drawn."""

    side: str
    text: Phrase | str
    length: float = 0
    interval: Phrase | str = ""
    low: float = 0
    high: float = 0

    @classmethod
    def of(cls, side: str, figure: Estimate, top: float) -> Self:
        """Returns the bar of a figure, on a scale that ends at `top`."""
        length, low, high = (_along(value, top) for value in (figure.value, *figure.interval()))
        return cls(side, amount(figure.value, figure.is_share), length, interval(figure), low, high)


class PictureRow(NamedTuple):
    label: Phrase | str
    bars: list[Bar]


class Picture(NamedTuple):
    """A picture is the small bar chart that goes with a sentence of the answer."""

    caption: Phrase | None
    rows: list[PictureRow]

    def to_json(self, language: str) -> dict[str, Any]:
        def say(what: Phrase | str) -> str:
            return what if isinstance(what, str) else what.say(language)

        rows = [
            {"label": say(label), "bars": [{"side": b.side, "text": say(b.text), "length": b.length} for b in bars]}
            for label, bars in self.rows
        ]
        return {"caption": say(self.caption or ""), "rows": rows}


class Cell(NamedTuple):
    """A cell shows one metric, on each side that has it."""

    label: Phrase
    bars: list[Bar]
    drawn: bool  # a lone bar with no natural scale would say nothing
    fair_share: float | None
    change: Phrase | None
    significant: bool


class GridRow(NamedTuple):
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
        """Returns the figures of the game as a whole."""
        cells = [
            self._cell([each], each) for each in self.metrics.values() if each.group in groups and not each.subject
        ]
        return [cell for cell in cells if cell.bars]

    def grid(self, group: str) -> list[GridRow]:
        """Returns a row for each subject, with a cell for each measure. The bars of a column share a scale."""
        subjects: dict[str, list[Metric]] = {}
        for metric in self.metrics.values():
            if metric.group == group and metric.subject:
                subjects.setdefault(metric.subject, []).append(metric)
        columns = list(zip(*subjects.values(), strict=True))
        return [
            GridRow(*self._heading(metrics[0]), list(map(self._cell, columns, metrics)))
            for metrics in subjects.values()
        ]

    def histogram(self, name: str) -> list[Column]:
        histograms = [side.histograms[name] for side in self.sides]
        least, most = min(min(histogram) for histogram in histograms), max(max(histogram) for histogram in histograms)
        width = 1 if most - least < _MAX_COLUMNS else -(-(most - least + 1) // _MAX_BINS)
        binned = [_binned(histogram, least, width) for histogram in histograms]
        share_text = rounded if len(binned) > 1 else partial(amount, is_share=True)
        tallest = max(max(bins.values()) for bins in binned)
        return [
            Column(
                str(start) if width == 1 else f"{start}–{start + width - 1}",
                [share_text(bins[start] / bins.total()) for bins in binned],
                [round(100 * bins[start] / tallest, 1) for bins in binned],
            )
            for start in range(least, most + 1, width)
        ]

    def _cell(self, scaled_with: Sequence[Metric], metric: Metric) -> Cell:
        figures = [side.figures.get(each.name) for side in self.sides for each in scaled_with]
        highs = [figure.interval()[1] for figure in figures if figure]
        whole = metric.is_share and len(scaled_with) == 1
        top = 1 if whole else max((high for high in highs if 0 < high < math.inf), default=1)
        bars = [
            Bar.of(name, each, top)
            for name, side in zip(self.sides[0].plan.side_names, self.sides, strict=True)
            if (each := side.figures.get(metric.name))
        ]
        fair_share = _along(1 / self.sides[0].plan.players, top) if metric.measure == "wins" else None
        difference = self.differences.get(metric.name)
        changed = change_interval(difference) if difference else None
        drawn = metric.is_share or len(figures) > 1
        return Cell(metric.measure_label, bars, drawn, fair_share, changed, bool(difference and difference.significant))

    def _heading(self, metric: Metric) -> tuple[Phrase | str, list[Phrase | str]]:
        """Returns a row's label and notes. A flower goes by its terms, and its id is a note, since `--set` needs it."""
        terms = self._terms(metric)
        if metric.group in FLOWER_GROUPS:
            label = terms[0] if len(terms) == 1 else Phrase("lab.report.became", a=terms[0], b=terms[1])
            return label, [metric.subject]
        return metric.subject_label, list(terms)

    def _terms(self, metric: Metric) -> list[Phrase]:
        """Says what a flower asks for or a branch space is worth, and says it for both sides if they differ."""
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


def picture(sides: Sequence[Study], names: Sequence[str]) -> Picture | None:
    """Draws these metrics, which are of one kind. A source or a place in turn order is shown among the others."""
    owners = {name: side for side in sides for name in side.metrics}
    first = owners[names[0]].metrics[names[0]]
    if first.group in ("source", "order"):
        names = [metric.name for metric in sides[0].metrics.values() if metric.kind == first.kind]
    else:
        names = names[:_MAX_PICTURE_ROWS]

    def shown(value: float) -> float:
        """Rounds a figure as it is printed, so that figures which read alike get bars of one length."""
        return round(100 * value) if first.is_share else round(value, 1)

    values = [shown(side.figures[name].value) for side in sides for name in names if name in side.figures]
    if len(values) < 2 or not max(values):
        return None

    def row(name: str) -> PictureRow:
        metric, figures = owners[name].metrics[name], [side.figures.get(name) for side in sides]
        bars = [
            Bar(side, rounded(figure.value, metric.is_share), round(100 * shown(figure.value) / max(values), 1))
            for side, figure in zip("ab" if len(sides) > 1 else [""], figures, strict=True)
            if figure
        ]
        return PictureRow(heading_of(owners[name].ruleset, metric) if metric.subject else metric.label, bars)

    return Picture(first.measure_label if first.subject else None, list(map(row, names)))


def _along(value: float, top: float) -> float:
    return round(100 * min(max(value / top, 0), 1), 1)
