"""Shows a tournament as text, as JSON and as a page."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from bzzz.lab.report.number_format import amount, interval, number, rounded
from bzzz.lab.report.text_summary import table
from bzzz.lab.tournament.ratings import Rating, standings
from bzzz.lab.tournament.results import Results
from bzzz.lab.tournament.sequential import SequentialTest
from bzzz.locales import Phrase

_Row: TypeAlias = Sequence[Phrase | str]


class Report:
    def __init__(self, results: Results, test: SequentialTest | None) -> None:
        self.results, self.test, self.standings = results, test, standings(results)
        self.ratings = self.standings.ratings if self.standings else []
        self.above = self.standings.above if self.standings else {}
        self.beats = set(self.standings.beats if self.standings else ())

    def to_json(self) -> dict[str, Any]:
        terms = self.results.terms
        return {
            "ruleset": terms.ruleset.name,
            "players": terms.players,
            "seed": terms.seed,
            "games": self.results.games,
            "anchor": self.standings and self.standings.anchor,
            "ratings": [rating.to_json() for rating in self.ratings],
            "pairs": [
                {"bot": pair[0], "rival": pair[1], "above": share.to_json(), "beats": pair in self.beats}
                for pair, share in self.above.items()
            ],
            "circles": self.standings.circles if self.standings else [],
            "sequential": self.test and self.test.to_json(),
        }

    def text_lines(self, language: str) -> Iterator[str]:
        yield self.introduction().say(language)
        yield ""
        yield from table(self.rating_rows(), language)
        yield self.scale().say(language)
        if not self.test:
            yield ""
            yield from table(self._grid(), language)
            yield Phrase("tournament.grid").say(language)
        yield ""
        yield from (finding.say(language) for finding in self.findings())

    def page(self, language: str) -> str:
        from bzzz.lab.report.html_page import render

        bounds = [bound for each in self.ratings for bound in each[1:4] if math.isfinite(bound)]
        low, span = min(bounds), (max(bounds) - min(bounds)) or 1

        def percent(rating: float) -> float:
            return round(min(100, max(0, 5 + 90 * (rating - low) / span)), 1)

        return render("tournament.html", language, report=self, percent=percent, rounded=rounded, interval=interval)

    def introduction(self) -> Phrase:
        terms = self.results.terms
        about = {"name": terms.ruleset.name, "players": terms.players, "seed": terms.seed}
        return Phrase("tournament.about", count=self.results.games, **about)  # type: ignore[arg-type]

    def scale(self) -> Phrase:
        par = amount(1 / self.results.terms.players, True)
        return Phrase("tournament.scale", anchor=self.standings.anchor if self.standings else "", par=par)

    def findings(self) -> list[Phrase]:
        if test := self.test:
            new, old = self.results.entrants
            shares = {"wins": test.wins or 0, "par": test.par, "aim": test.par + test.terms.margin}
            figures = {key: amount(share, True) for key, share in (shares | {"error": test.terms.error}).items()}
            return [Phrase(f"tournament.{test.verdict or 'undecided'}", new=new, old=old, **figures)]
        circles = self.standings.circles if self.standings else []
        found = [Phrase("tournament.circle", circle=" > ".join([*circle, circle[0]])) for circle in circles]
        return found or [Phrase("tournament.no_circle")]

    def rating_rows(self) -> list[_Row]:
        headings = ("bot", "rating", "interval", "games", "wins", "score")
        return [[Phrase(f"lab.heading.{heading}") for heading in headings], *map(_row, self.ratings)]

    def _grid(self) -> list[_Row]:
        """Returns who finished above whom. The columns are numbered, since names would not fit a terminal."""
        names = [rating.bot for rating in self.ratings]

        def cell(pair: tuple[str, str]) -> str:
            if pair not in self.above:
                return "– "
            return f"{100 * self.above[pair].value:.0f}{'*' if pair in self.beats else ' '}"

        rows = [[f"{n} {name}", *(cell((name, rival)) for rival in names)] for n, name in enumerate(names, 1)]
        return [["", *(f"{n} " for n in range(1, len(names) + 1))], *rows]


def _row(each: Rating) -> _Row:
    low, high = (number(bound, 0) if math.isfinite(bound) else "-∞" if bound < 0 else "∞" for bound in each[2:4])
    bounds = "–" if each.low == each.high else Phrase("lab.interval", low=low, high=high)
    return each.bot, number(each.rating, 0), bounds, str(each.games), amount(each.win_rate, True), number(each.score, 1)
