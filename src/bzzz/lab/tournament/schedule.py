"""Chooses who sits at each table, from the tables before alone, so a resumed tournament goes on as it would have."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations

from bzzz.lab.tournament.results import Results


class Schedule:
    """Evens out how often each entrant plays, and then how often each two meet."""

    def __init__(self, results: Results, entrants: Iterable[str]) -> None:
        self._entrants, self._terms = list(entrants), results.terms
        self._tables = 0
        self._deals, self._seats, self._meetings = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
        for deal in results.deals:
            self._count(deal.table)

    def deals_needed(self, games: int) -> int:
        """Returns the fewest further deals after which every entrant could have played this many games."""
        wanted = -(-games // self._terms.players)
        missing = [max(0, wanted - self._deals[name]) for name in self._entrants]
        return max(*missing, -(-sum(missing) // self._terms.players))

    def next_table(self) -> tuple[str, ...]:
        if self._terms.sequential:
            new, old = self._entrants
            table = [new, *[old] * (self._terms.players - 1)]
        else:
            table = self._balanced(random.Random(f"{self._terms.seed} {self._tables}"))
        self._count(table)
        return tuple(table)

    def _balanced(self, rng: random.Random) -> list[str]:
        table: list[str] = []
        candidates = rng.sample(self._entrants, len(self._entrants))

        def priority(name: str) -> tuple[int, ...]:
            # With fewer entrants than seats, each is seated again before any is seated a third time.
            meetings = sum(self._meetings[name, other] for other in table)
            return table.count(name), *((self._seats[name],) if not table or name in table else (meetings,))

        while len(table) < self._terms.players:
            table.append(min(candidates, key=lambda name: (priority(name), self._seats[name])))
        rng.shuffle(table)  # who follows whom matters in the share-out
        return table

    def _count(self, table: Sequence[str]) -> None:
        self._tables += 1
        self._deals.update(set(table))
        self._seats.update(table)
        self._meetings.update(permutations(set(table), 2))
