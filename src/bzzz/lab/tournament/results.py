"""A tournament's terms, and the deals that it has played."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bzzz import Ruleset


class SequentialTerms(NamedTuple):
    margin: float  # the share of wins above par that it must not miss
    error: float  # the most that either verdict may be wrong


@dataclass(frozen=True)
class Terms:
    ruleset: Ruleset
    players: int
    seed: int
    sequential: SequentialTerms | None = None


class Deal(NamedTuple):
    """One deal, played once from each seat."""

    table: tuple[str, ...]
    scores: tuple[tuple[int, ...], ...]  # of each game, in the order of `table`

    def wins(self, place: int) -> float:
        """Returns how many of the games the bot at this place won. A shared win is split."""
        return sum((game[place] == max(game)) / game.count(max(game)) for game in self.scores)


@dataclass
class Results:
    terms: Terms
    entrants: dict[str, str] = field(default_factory=dict)  # These are their definitions, in order of entry.
    deals: list[Deal] = field(default_factory=list)

    @property
    def played(self) -> list[str]:
        """Returns the entrants that have played, in order of entry."""
        seated = {name for deal in self.deals for name in deal.table}
        return [name for name in self.entrants if name in seated]

    @property
    def games(self) -> int:
        return len(self.deals) * self.terms.players
