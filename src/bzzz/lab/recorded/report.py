"""Presents a survey as text, JSON, CSV rows and a page. Each study is presented as `simulate` presents its own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bzzz.game.convert import SOURCES
from bzzz.lab.measure.counters import MINUTE
from bzzz.lab.measure.metrics import column
from bzzz.lab.recorded.baseline import BotBaseline
from bzzz.lab.recorded.survey import Counted, Survey, Unused
from bzzz.lab.report.presenters import Presenter
from bzzz.lab.report.text_summary import table
from bzzz.lab.run.csv_rows import CsvRow, escape_formula, outcome_cells, outcome_header
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase, text
from bzzz.rules.constants import MAX_PLAYERS

CSV_HEADER: CsvRow = ["source", "players", "ruleset", "played_by", "minutes_played", *outcome_header(MAX_PLAYERS)]
_MAX_UNUSED_LINES = 10


def csv_row(game: Counted) -> CsvRow:
    counters = game.counters
    minutes = round(counters.item(column("timed_seconds")) / MINUTE, 2) if counters[column("timed_minute")] else ""
    about: CsvRow = [
        escape_formula(game.source),
        len(game.bots),
        escape_formula(game.ruleset.name),
        game.played_by,
        minutes,
    ]
    row = about + outcome_cells(counters, game.bots, MAX_PLAYERS)
    if counters[column("decisions")]:
        return row
    # A score sheet knows none of the moves, and may leave out the rounds and the sources.
    unknown = ["ending", "decisions", "lead_changes", "comeback", "trims", "combs"]
    unknown += [] if counters[column("with_rounds")] else ["rounds"]
    unknown += [name for source, name in enumerate(SOURCES) if not counters[column("sourced_points", source)]]
    return ["" if str(name).rstrip("_01234") in unknown else cell for name, cell in zip(CSV_HEADER, row, strict=True)]


@dataclass(frozen=True)
class SurveyReport:
    survey: Survey
    studies: Sequence[Study]
    baselines: Mapping[int, BotBaseline]  # by place in `studies`
    presenter: Presenter
    unfinished_tables: int = 0

    def notes(self) -> list[Phrase]:
        counts = {"passed_over": self.survey.passed_over, "unfinished_tables": self.unfinished_tables}
        return [Phrase(f"study.{key}", count=count) for key, count in counts.items() if count]

    def _unused(self) -> list[Unused]:
        """Returns what was left out, with the faulty files first, since they may have to be mended."""
        return sorted(self.survey.unused, key=lambda each: (each.kind != "faulty", each.kind == "other_file"))

    def unused_lines(self, language: str) -> Iterator[str]:
        yield from (note.say(language) for note in self.notes())
        if unused := self._unused():
            shown = unused if self.presenter.details else unused[:_MAX_UNUSED_LINES]
            yield f"{text(language, 'study.unused', count=len(unused))}:"
            yield from (f"- {each.say(language)}" for each in shown)
            if len(shown) < len(unused):
                yield f"  {text(language, 'study.more_unused', count=len(unused) - len(shown))}"

    def text_lines(self, language: str) -> Iterator[str]:
        for place, study in enumerate(self.studies):
            if len(self.studies) > 1:
                yield from [""] * bool(place)
                yield f"== {_heading(study).say(language)} =="
            yield from self.presenter.text_lines(study, language)
            if baseline := self.baselines.get(place):
                yield from ("", f"{text(language, 'study.baseline.title')}:")
                yield from (f"- {sentence}" for sentence in baseline.sentences(language))
                yield from (*table(baseline.rows(self.presenter.details), language), baseline.note.say(language))
        if rest := list(self.unused_lines(language)):
            yield from ("", *rest)

    def to_json(self, language: str) -> dict[str, Any]:
        studies = [
            self.presenter.to_json(study, language)
            | {"rules": _rules(study), "beside": (each := self.baselines.get(place)) and each.to_json(language)}
            for place, study in enumerate(self.studies)
        ]
        return {
            "games": sum(study.games for study in self.studies),
            "studies": studies,
            "unused": [each.to_json(language) for each in self.survey.unused],
            "passed_over": self.survey.passed_over,
            "unfinished_tables": self.unfinished_tables,
        }

    def page(self, language: str) -> str:
        from bzzz.lab.report.html_page import joined_page, render

        pages = []
        for place, study in enumerate(self.studies):
            page = self.presenter.page(study, language)
            if baseline := self.baselines.get(place):
                content = {"sentences": baseline.sentences(language), "rows": baseline.rows(), "note": baseline.note}
                section = render("baseline.html", language, title=Phrase("study.baseline.title"), **content)
                page = page.replace("</section>", f"</section>\n{section}", 1)  # after the answer
            pages.append((_heading(study), page))
        unused = [each.say(language) for each in self._unused()]
        listed: list[Phrase | str] = [Phrase("study.unused", count=len(unused)), *unused] if unused else []
        title = Phrase("study.title", count=sum(study.games for study in self.studies))
        return joined_page(title, pages, language, self.notes(), listed)


def _heading(study: Study) -> Phrase:
    assert study.origin
    who = Phrase(f"study.who.{study.origin.played_by}", bots=study.plan.bots)
    return Phrase("study.heading", name=study.ruleset.name, players=study.plan.players, who=who, count=study.games)


def _rules(study: Study) -> dict[str, Any]:
    """Returns the ruleset in a form that depends neither on which record came first nor on the order of its keys."""
    rules = study.ruleset.to_json()
    return rules | {"bees": dict(sorted(rules["bees"].items()))}
