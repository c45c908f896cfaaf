"""Presents a study, a comparison or an arena as text, as JSON and as HTML. All three open with the same answer."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from bzzz import Ruleset
from bzzz.lab.measure.confidence_intervals import MIN_DEALS
from bzzz.lab.report import text_summary
from bzzz.lab.report.answer import Answer, Sentence, study_answer
from bzzz.lab.report.comparison import PairedComparison, rankings, standings
from bzzz.lab.report.findings import Finding, checks_of, findings
from bzzz.lab.report.verdict import comparison_answer
from bzzz.lab.run.plan import Plan
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase, text


@dataclass(frozen=True)
class Presenter:
    """Presents the study of one ruleset."""

    details: bool = False  # whether the text goes on to every finding and the main figures
    original: Ruleset | None = None  # that from which the studied ruleset was made

    is_arena = False

    def check(self, plan: Plan) -> None:
        """Raises, before any game is played, if it could not present this plan."""

    def answer(self, study: Study) -> Answer:
        return study_answer(study, self.original)

    def introduction(self, study: Study) -> list[Phrase]:
        return text_summary.introduction(study)

    def findings(self, study: Study) -> list[Finding]:
        return findings(study)

    def figures(self, study: Study) -> dict[str, Any]:
        return study.to_json() | {"aims": [check.to_json() for check in checks_of(study)]}

    def table(self, study: Study, language: str) -> Iterable[str]:
        return text_summary.study_table(study, language)

    def text_lines(self, study: Study, language: str) -> Iterator[str]:
        yield from text_summary.opening_lines(study, self.answer(study), language)
        found = self.findings(study)
        if not self.details:
            yield text(language, "lab.answer.rest", count=len(found))
            return
        if found:
            yield from (*(f"- {finding.say(language)}" for finding in found), "")
        yield from self.table(study, language)

    def to_json(self, study: Study, language: str) -> dict[str, Any]:
        found = [finding.to_json(language) for finding in self.findings(study)]
        return self.figures(study) | {"answer": self.answer(study).to_json(language), "findings": found}

    def interim_findings(self, study: Study, language: str) -> list[str]:
        """Returns the lines to show while the study is still running."""
        if study.games < MIN_DEALS * study.plan.games_per_deal:
            return []
        said = [f"- {sentence.say(language)}" for sentence in self.answer(study).sentences]
        return [text(language, "lab.so_far", count=study.games), *said]

    def page(self, study: Study, language: str) -> str:
        from bzzz.lab.report.html_page import page

        return page(study, self.answer(study), self.findings(study), language)


class ComparisonPresenter(Presenter):
    def answer(self, study: Study) -> Answer:
        return comparison_answer(PairedComparison(study))

    def findings(self, study: Study) -> list[Finding]:
        return PairedComparison(study).findings()

    def figures(self, study: Study) -> dict[str, Any]:
        return PairedComparison(study).to_json()

    def table(self, study: Study, language: str) -> Iterable[str]:
        return text_summary.comparison_table(PairedComparison(study), language)


class ArenaPresenter(Presenter):
    is_arena = True

    def answer(self, study: Study) -> Answer:
        ranked = [Sentence(finding.clause, (finding.metric,)) for finding in rankings(study)]
        return Answer("ranked", ranked) if ranked else Answer("too_close", [Sentence(Phrase("lab.no_ranking"))])

    def findings(self, study: Study) -> list[Finding]:
        return rankings(study)

    def figures(self, study: Study) -> dict[str, Any]:
        return study.to_json() | {"standings": standings(study)}

    def text_lines(self, study: Study, language: str) -> Iterator[str]:
        yield from text_summary.opening_lines(study, self.answer(study), language)
        yield from text_summary.arena_table(study, language)
