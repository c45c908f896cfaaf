"""The three ways of reading a plan's games, each as text, as JSON and as a page."""

from collections.abc import Iterable
from typing import Any

from bzzz.lab import summary
from bzzz.lab.comparison import Comparison
from bzzz.lab.findings import Finding, findings
from bzzz.lab.ladder import rankings, standings
from bzzz.lab.statistics import ENOUGH_DEALS
from bzzz.lab.study import Study
from bzzz.locales import text

_MOST_NEWS = 5


class Presenter:
    """For one ruleset."""

    is_arena = False
    nothing = "lab.no_findings"

    def findings(self, study: Study) -> list[Finding]:
        return findings(study)

    def figures(self, study: Study) -> dict[str, Any]:
        return study.to_json()

    def tell(self, study: Study, language: str) -> Iterable[str]:
        return summary.tell_study(study, language)

    def to_json(self, study: Study, language: str) -> dict[str, Any]:
        return self.figures(study) | {"findings": [finding.to_json(language) for finding in self.findings(study)]}

    def news(self, study: Study, language: str) -> list[str]:
        """What can be said so far."""
        if study.games < ENOUGH_DEALS * study.plan.turns:
            return []
        said = [finding.phrase.say(language) for finding in self.findings(study)] or [text(language, self.nothing)]
        return [text(language, "lab.so_far", count=study.games), *(f"- {line}" for line in said[:_MOST_NEWS])]

    def page(self, study: Study, language: str) -> str:
        from bzzz.lab.report import page

        return page(study, [finding.phrase for finding in self.findings(study)], self.nothing, language)


class ComparisonPresenter(Presenter):
    nothing = "lab.no_differences"

    def findings(self, study: Study) -> list[Finding]:
        return Comparison(study).findings()

    def figures(self, study: Study) -> dict[str, Any]:
        return Comparison(study).to_json()

    def tell(self, study: Study, language: str) -> Iterable[str]:
        return summary.tell_comparison(Comparison(study), language)


class ArenaPresenter(Presenter):
    is_arena = True
    nothing = "lab.no_ranking"

    def findings(self, study: Study) -> list[Finding]:
        return rankings(study)

    def figures(self, study: Study) -> dict[str, Any]:
        return study.to_json() | {"standings": [standing.to_json() for standing in standings(study)]}

    def tell(self, study: Study, language: str) -> Iterable[str]:
        return summary.tell_arena(study, language)
