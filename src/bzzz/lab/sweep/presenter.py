"""Presents a sweep: a sentence for each value, one table and one chart."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from bzzz import BzzzError
from bzzz.game.formats.spelling import quoted, suggesting
from bzzz.game.ruleset.patch import matching
from bzzz.lab.measure.metrics import SKILL
from bzzz.lab.report.answer import MAX_SENTENCES, Answer, Sentence
from bzzz.lab.report.comparison import Comparison
from bzzz.lab.report.comparison_answer import comparison_answer
from bzzz.lab.report.number_format import interval
from bzzz.lab.report.presenters import Presenter
from bzzz.lab.report.text_summary import introduction, table
from bzzz.lab.run.plan import Plan
from bzzz.lab.run.study import Study
from bzzz.lab.sweep.grid import Grid
from bzzz.locales import Phrase, text

_VALUES_ACROSS = 8
_BAR_WIDTH = 40
_NO_EFFECT = ("same", "too_close")


@dataclass(frozen=True)
class SweepPresenter(Presenter):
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
        return Answer("swept", self._sentences(self._grid(study)))

    def _sentences(self, grid: Grid) -> list[Sentence]:
        """The first thing that `compare` would say after its verdict. Values with the same effect share a sentence."""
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

    def _introduction(self, study: Study) -> list[Phrase]:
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
        for bar, line in zip(bars, table([(bar.value, bar.text, bar.interval) for bar in bars], language), strict=True):
            yield f"  {line}  {'#' * round(bar.length * _BAR_WIDTH / 100)}".rstrip()
        yield from ("", *(phrase.say(language) for phrase in self._introduction(study)))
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
            introduction=self._introduction(study),
            against=self._against(grid),
            sentences=[(each.tone, each.say(language)) for each in self._sentences(grid)],
            chart=Phrase("sweep.chart", metric=grid.label(grid.drawn)),
            marks=Phrase("sweep.marks", value=grid.values[grid.base]),
            key=self.key,
            grid=grid,
            interval=interval,
        )


def _main_effect(comparison: Comparison) -> tuple[Sentence, object]:
    """With a key that is equal for two comparisons if the sentence holds for both, but for its figures."""
    answer = comparison_answer(comparison)
    first = answer.sentences[:2][-1]
    for each in comparison.differences if answer.verdict not in _NO_EFFECT else ():
        if each.significant and (each.metric.name,) == first.metrics[:1]:
            return first, (each.metric.name, first.tone, each.b > each.a)
    return first, str(first.clause)
