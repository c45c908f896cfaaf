"""Presents a study, a comparison or an arena as text, as JSON and as HTML."""

from collections.abc import Iterable
from typing import Any

from bzzz.lab.measure.confidence_intervals import MIN_DEALS
from bzzz.lab.report import text_summary
from bzzz.lab.report.arena_standings import rankings, standings
from bzzz.lab.report.comparison import Comparison
from bzzz.lab.report.findings import Finding, findings
from bzzz.lab.run.study import Study
from bzzz.locales import text

_MAX_INTERIM_FINDINGS = 5


class Presenter:
    """For one ruleset."""

    is_arena = False
    no_findings_key = "lab.no_findings"

    def findings(self, study: Study) -> list[Finding]:
        return findings(study)

    def figures(self, study: Study) -> dict[str, Any]:
        return study.to_json()

    def text_lines(self, study: Study, language: str) -> Iterable[str]:
        return text_summary.study_lines(study, language)

    def to_json(self, study: Study, language: str) -> dict[str, Any]:
        return self.figures(study) | {"findings": [finding.to_json(language) for finding in self.findings(study)]}

    def interim_findings(self, study: Study, language: str) -> list[str]:
        """The lines to show while the study is still running."""
        if study.games < MIN_DEALS * study.plan.games_per_deal:
            return []
        said = [finding.phrase.say(language) for finding in self.findings(study)] or [
            text(language, self.no_findings_key)
        ]
        return [
            text(language, "lab.so_far", count=study.games),
            *(f"- {line}" for line in said[:_MAX_INTERIM_FINDINGS]),
        ]

    def page(self, study: Study, language: str) -> str:
        from bzzz.lab.report.html_page import page

        return page(study, [finding.phrase for finding in self.findings(study)], self.no_findings_key, language)


class ComparisonPresenter(Presenter):
    no_findings_key = "lab.no_differences"

    def findings(self, study: Study) -> list[Finding]:
        return Comparison(study).findings()

    def figures(self, study: Study) -> dict[str, Any]:
        return Comparison(study).to_json()

    def text_lines(self, study: Study, language: str) -> Iterable[str]:
        return text_summary.comparison_lines(Comparison(study), language)


class ArenaPresenter(Presenter):
    is_arena = True
    no_findings_key = "lab.no_ranking"

    def findings(self, study: Study) -> list[Finding]:
        return rankings(study)

    def figures(self, study: Study) -> dict[str, Any]:
        return study.to_json() | {"standings": [standing.to_json() for standing in standings(study)]}

    def text_lines(self, study: Study, language: str) -> Iterable[str]:
        return text_summary.arena_lines(study, language)
