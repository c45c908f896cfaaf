"""A sweep plays one value of a ruleset at each of its settings, on the same deals."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from bzzz import BadFile, BzzzError, Ruleset
from bzzz.game.formats.spelling import quoted, suggesting
from bzzz.game.ruleset.patch import matching, with_values
from bzzz.lab.aims import margin
from bzzz.lab.measure.confidence_intervals import Estimate
from bzzz.lab.measure.metrics import SKILL, Metric
from bzzz.lab.report.answer import MAX_SENTENCES, Answer, Sentence
from bzzz.lab.report.charts import Bar, Picture, PictureRow
from bzzz.lab.report.comparison import Difference, PairedComparison
from bzzz.lab.report.examples import for_page
from bzzz.lab.report.number_format import interval, rounded
from bzzz.lab.report.presenters import Presenter
from bzzz.lab.report.text_summary import introduction, table
from bzzz.lab.report.verdict import comparison_answer
from bzzz.lab.report.wording import label_of
from bzzz.lab.run.plan import Plan
from bzzz.lab.run.study import Study
from bzzz.lab.tune.search_space import Parameter, parse_search_space
from bzzz.locales import Phrase, text

_MAX_VALUES = 100
_VALUES_ACROSS = 8
_BAR_WIDTH = 40


class Sweep(NamedTuple):
    parameter: Parameter
    rulesets: list[Ruleset]

    @property
    def labels(self) -> list[str]:
        return [self.parameter.label(index) for index in range(len(self.rulesets))]

    @property
    def base(self) -> int:
        """Returns the index of the value with which the others are compared: the ruleset's own, or else the first."""
        return self.parameter.original or 0


def sweep_of(ruleset: Ruleset, specs: Sequence[str]) -> Sweep:
    parameter, *others = parse_search_space(ruleset, specs)
    if others:
        raise BzzzError("bad_range", Phrase("sweep.error.several"))
    return swept(ruleset, parameter)


def swept(ruleset: Ruleset, parameter: Parameter) -> Sweep:
    if len(parameter.values) > _MAX_VALUES:
        raise BzzzError("bad_range", Phrase("sweep.error.too_many", most=_MAX_VALUES))
    rulesets = []
    for index, value in enumerate(parameter.values):
        try:
            rulesets.append(with_values(ruleset, dict.fromkeys(parameter.paths, value)))
        except BadFile as error:
            raise BadFile(error.faults, f"{parameter.key}={parameter.label(index)}") from None
    return Sweep(parameter, rulesets)


class SweepCell(NamedTuple):
    figure: Estimate | None
    significant: bool  # whether it differs from the base's

    @property
    def text(self) -> Phrase | str:
        return rounded(self.figure.value, self.figure.is_share) if self.figure else "–"


class Grid:
    """A grid holds a sweep's figures by metric and value."""

    def __init__(self, study: Study, asked: str | None) -> None:
        """`asked` names the metric to draw."""
        plan = study.plan
        self.sides, self.base, self.values = study.sides, plan.base, [side.value for side in plan.sides]
        self.comparisons = {side: PairedComparison(study.against_base(side)) for side in plan.pairs_by_side}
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
        """Returns the name of the metric to draw: the one that was asked for, or else the main one that moved most."""
        moved = [each for each in self._significant.values() if _is_main(each.metric)]
        return self._asked or (max(moved, key=_size).metric.name if moved else "rounds")

    def label(self, name: str) -> Phrase:
        owner = self._owners[name]
        return label_of(owner.ruleset, owner.metrics[name])

    @cached_property
    def rows(self) -> dict[str, list[SweepCell]]:
        main = [name for name, side in self._owners.items() if _is_main(side.metrics[name])]
        rows = {name: self._cells(name) for name in (*main, self.drawn)}
        return {name: cells for name, cells in rows.items() if any(cell.figure for cell in cells)}

    def _cells(self, name: str) -> list[SweepCell]:
        return [SweepCell(side.figures.get(name), (side.side, name) in self._significant) for side in self.sides]

    @property
    def bars(self) -> list[Bar]:
        figures = [side.figures.get(self.drawn) for side in self.sides]
        ends = [end for figure in figures if figure for end in (figure.value, figure.interval()[1])]
        top = max(filter(math.isfinite, ends), default=0) or 1
        return [
            Bar.of(value, each, top) if each else Bar(value, "–")
            for value, each in zip(self.values, figures, strict=True)
        ]


def _is_main(metric: Metric) -> bool:
    return metric.is_headline and metric.kind != "decisions"


def _size(difference: Difference) -> float:
    return abs(difference.b - difference.a) / margin(difference.metric, max(difference.a, difference.b))


@dataclass(frozen=True)
class SweepPresenter(Presenter):
    """Presents a sweep as a sentence for each value, one table and one chart."""

    name: str = ""  # of the ruleset that is varied
    key: str = ""
    metric: str | None = None

    def check(self, plan: Plan) -> None:
        self._metric(plan)

    def _metric(self, plan: Plan) -> str | None:
        if self.metric is None:
            return None
        metrics = (metric for side in range(len(plan.sides)) for metric in (*plan.metrics(side), SKILL))
        names = dict.fromkeys(metric.name for metric in metrics if not metric.is_timed)
        if len(found := matching(self.metric, names)) != 1:
            unknown = Phrase("lab.error.metric", found=quoted(self.metric))
            raise BzzzError("bad_metric", suggesting(unknown, self.metric, names))
        return found[0]

    def _grid(self, study: Study) -> Grid:
        return Grid(study, self._metric(study.plan))

    def answer(self, study: Study) -> Answer:
        """Returns each value's main effect. The first sentence carries the chart."""
        grid = self._grid(study)
        rows = [PictureRow(bar.side, [bar._replace(side="")]) for bar in grid.bars]
        chart = Sentence(self._against(grid), picture=Picture(grid.label(grid.drawn), rows))
        return Answer("swept", [chart, *self._sentences(grid)])

    def _sentences(self, grid: Grid) -> list[Sentence]:
        """Returns each value's main effect. Values with the same effect share a sentence."""
        effects: dict[object, list[tuple[int, Sentence]]] = {}
        for side in sorted(grid.comparisons, key=lambda side: -abs(side - grid.base)):
            first, effect = _main_effect(grid.comparisons[side])
            effects.setdefault(effect, []).append((side, first))
        # If there are too many, problems come first, and then the values furthest from the base.
        chosen = sorted(effects.values(), key=lambda alike: alike[0][1].tone == "neutral")[:MAX_SENTENCES]
        sentences = []
        for (side, first), *others in sorted(chosen, key=lambda alike: alike[0][0]):
            clause = Phrase("sweep.at", value=grid.values[side], clause=first.clause)
            if others:
                values = [grid.values[other] for other in sorted(other for other, _ in others)]
                clause = Phrase("sweep.likewise", clause=clause, values=values)
            sentences.append(replace(first, clause=clause, picture=None))
        return sentences

    def introduction(self, study: Study) -> list[Phrase]:
        plan = study.plan
        about = Phrase(
            "sweep.about",
            count=study.games,
            name=self.name,
            key=self.key,
            players=plan.players,
            seed=plan.sides[0].seed,
        )
        return [about, *introduction(study)[1:]]

    def _against(self, grid: Grid) -> Phrase:
        return Phrase("sweep.against", key=self.key, value=grid.values[grid.base])

    def text_lines(self, study: Study, language: str) -> Iterator[str]:
        grid = self._grid(study)
        yield f"{self._against(grid).say(language)}:"
        yield from (*(f"- {sentence.say(language)}" for sentence in self._sentences(grid)), "")
        for first in range(0, len(grid.values), _VALUES_ACROSS):
            some = slice(first, first + _VALUES_ACROSS)
            rows: list[list[Phrase | str]] = [[self.key, *(f"{value} " for value in grid.values[some])]]
            for name, cells in grid.rows.items():
                marked = (
                    Phrase("sweep.cell", text=cell.text, mark="*" if cell.significant else " ") for cell in cells[some]
                )
                rows.append([grid.label(name), *marked])
            yield from table(rows, language)
        yield from (text(language, "sweep.marks", value=grid.values[grid.base]), "")
        yield text(language, "sweep.chart", metric=grid.label(grid.drawn))
        bars = grid.bars
        for bar, line in zip(bars, table([(bar.side, bar.text, bar.interval) for bar in bars], language), strict=True):
            yield f"  {line}  {'#' * round(bar.length * _BAR_WIDTH / 100)}".rstrip()
        yield from ("", *(phrase.say(language) for phrase in self.introduction(study)))
        for side, comparison in grid.comparisons.items() if self.details else ():
            yield from ("", f"{self.key}={grid.values[side]}:")
            yield from (f"- {sentence.say(language)}" for sentence in comparison_answer(comparison).sentences)

    def to_json(self, study: Study, language: str) -> dict[str, Any]:
        grid, values = self._grid(study), []
        for side, value in zip(grid.sides, grid.values, strict=True):
            against = (comparison := grid.comparisons.get(side.side)) and {
                "answer": comparison_answer(comparison).to_json(language),
                "differences": [difference.to_json() for difference in comparison.differences],
            }
            values.append({"value": value, **Presenter().to_json(side, language), "against_base": against})
        shared = {key: values[0][key] for key in ("players", "bots", "seed", "games")}
        about = {"key": self.key, "base": grid.values[grid.base], "metric": grid.drawn}
        return about | shared | {"answer": Answer("swept", self._sentences(grid)).to_json(language), "values": values}

    def page(self, study: Study, language: str) -> str:
        from bzzz.lab.report.html_page import render

        grid = self._grid(study)
        return render(
            "sweep.html",
            language,
            title=Phrase("sweep.title", name=self.name, key=self.key),
            introduction=self.introduction(study),
            against=self._against(grid),
            sentences=[each.to_json(language, illustrated=True) for each in self._sentences(grid)],
            for_page=partial(for_page, language=language),
            chart=Phrase("sweep.chart", metric=grid.label(grid.drawn)),
            marks=Phrase("sweep.marks", value=grid.values[grid.base]),
            key=self.key,
            grid=grid,
            interval=interval,
        )


def _main_effect(comparison: PairedComparison) -> tuple[Sentence, object]:
    """Returns the first thing that `compare` would say after its verdict, and a key.

    Two comparisons have the same key if their sentences differ only in the figures.
    """
    answer = comparison_answer(comparison)
    first = answer.sentences[:2][-1]
    for each in comparison.differences if len(answer.sentences) > 1 else ():
        if each.significant and (each.metric.name,) == first.metrics[:1]:
            return first, (each.metric.name, first.tone, each.b > each.a)
    return first, str(first.clause)
