"""The sequential test of one bot against a table of another.

It is a test by betting. One gambler bets on every deal that the new bot wins more than par, and another that it wins
less than par plus the margin. A fair bet multiplies a stake by 1/error with probability at most `error`, however long
it goes on (Ville's inequality). That assumes only that deals are independent, and nothing of the games within one.
"""

import math
from typing import Any

from bzzz.lab.tournament.results import Deal, SequentialTerms

_MOST_STAKED = 0.9  # of a gambler's wealth, on the worst deal


class SequentialTest:
    def __init__(self, terms: SequentialTerms, players: int) -> None:
        self.terms, self.par, self.deals = terms, 1 / players, 0
        self.verdict: str | None = None  # "stronger" or "not-stronger"
        self._for = self._against = self._wins = 0.0  # the logarithms of the two gamblers' wealth; the shares' sum
        self._squares = self.par * (1 - self.par) / players  # as if one deal of independent games had been seen

    @property
    def wins(self) -> float | None:
        return self._wins / self.deals if self.deals else None

    @property
    def progress(self) -> float:
        """Returns how near it is to a verdict, from 0 to 1."""
        return min(1.0, max(0.0, self._for, self._against) / -math.log(self.terms.error))

    def add(self, deal: Deal) -> None:
        if self.verdict:
            return
        share, low, high = deal.wins(0) / len(deal.scores), self.par, self.par + self.terms.margin
        # The bet that grows fastest, from earlier deals only.
        bet = self.terms.margin / (self._squares / (self.deals + 1))
        self._for += math.log1p(min(bet, _MOST_STAKED / low) * (share - low))
        self._against += math.log1p(min(bet, _MOST_STAKED / (1 - high)) * (high - share))
        self._squares += (share - (low + high) / 2) ** 2
        self._wins += share
        self.deals += 1
        if self.progress == 1:
            self.verdict = "stronger" if self._for > self._against else "not-stronger"

    def to_json(self) -> dict[str, Any]:
        return {"verdict": self.verdict, "win_rate": self.wins, "par": self.par, **self.terms._asdict()}
