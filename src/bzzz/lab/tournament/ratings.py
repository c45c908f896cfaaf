"""Rates the entrants, and finds who beats whom, from who finished above whom in each game.

The ratings are Bradley and Terry's, on Elo's scale. Results of one deal are correlated, so every interval treats a deal
as one observation: those of the ratings come from the cluster-robust (sandwich) covariance.
"""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import choix
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from bzzz.lab.measure.confidence_intervals import MIN_DEALS, Estimate
from bzzz.lab.tournament.results import Results

ELO = 400 / math.log(10)
_PRIOR = 0.5  # Each entrant is given one drawn game, so that one that never wins has a rating all the same.


class Rating(NamedTuple):
    """An entrant's figures. A bound is infinite where the games set none, and `win_rate` is by seat filled."""

    bot: str
    rating: float
    low: float
    high: float
    games: int
    win_rate: float
    score: float

    def to_json(self) -> dict[str, Any]:
        return {key: None if value in (-math.inf, math.inf) else value for key, value in self._asdict().items()}


@dataclass(frozen=True)
class Standings:
    anchor: str  # the entrant whose rating is 0
    ratings: list[Rating]  # the best first
    above: dict[tuple[str, str], Estimate]  # how often the first finished above the second
    beats: list[tuple[str, str]]  # where that is significant, corrected for the number of pairs
    circles: list[list[str]]  # each beats the next, and the last the first


class _Meetings(NamedTuple):
    """Has a row for each two seats of a deal that different entrants filled."""

    deal: NDArray[np.intp]
    first: NDArray[np.intp]
    second: NDArray[np.intp]
    above: NDArray[np.float64]  # in how many of the deal's games; a tie is a half
    games: int  # in a deal


def standings(results: Results) -> Standings | None:
    """Returns the standings of the entrants that have played, or None if fewer than two have."""
    names = results.played
    if len(names) < 2:
        return None
    numbers, players = {name: number for number, name in enumerate(names)}, results.terms.players
    tables = np.array([[numbers[name] for name in deal.table] for deal in results.deals])
    scores = np.array([deal.scores for deal in results.deals])  # by deal, game and place
    meetings = _meetings(tables, scores)
    deals = [int((tables == number).any(1).sum()) for number in range(len(names))]
    leaders = scores == scores.max(2, keepdims=True)
    wins, points = (leaders / leaders.sum(2, keepdims=True)).mean(1), scores.mean(1)
    ratings = [
        Rating(name, *rated, deals[n] * players, float(wins[tables == n].mean()), float(points[tables == n].mean()))
        for n, (name, rated) in enumerate(zip(names, _rated(meetings, deals), strict=True))
    ]
    above = _head_to_head(meetings, len(names))
    beats = [pair for pair, share in above.items() if share.above(0.5, len(above) // 2)]
    return Standings(
        names[0],
        sorted(ratings, key=lambda each: -each.rating),
        {(names[first], names[second]): share for (first, second), share in above.items()},
        [(names[first], names[second]) for first, second in beats],
        [[names[number] for number in circle] for circle in _circles(beats, len(names))],
    )


def _meetings(tables: NDArray[np.intp], scores: NDArray[np.int64]) -> _Meetings:
    one, other = np.array(list(combinations(range(tables.shape[1]), 2))).T
    above = ((np.sign(scores[:, :, one] - scores[:, :, other]) + 1) / 2).sum(1)
    rivals = tables[:, one] != tables[:, other]
    return _Meetings(
        rivals.nonzero()[0], tables[:, one][rivals], tables[:, other][rivals], above[rivals], len(scores[0])
    )


def _rated(meetings: _Meetings, deals: list[int]) -> list[tuple[float, float, float]]:
    """Returns each entrant's rating and its bounds, measured from the first entrant's."""
    deal, first, second, above, games = meetings
    count, all_deals = len(deals), int(deal.max()) + 1
    wins = np.zeros((count, count))
    np.add.at(wins, (first, second), above)
    np.add.at(wins, (second, first), games - above)
    prior = _PRIOR / (count - 1) * (1 - np.eye(count))
    strengths = choix.ilsr_pairwise_dense(wins + prior, max_iter=10_000, tol=1e-6)
    chances = 1 / (1 + np.exp(strengths - strengths[:, None]))

    surprise = above - games * chances[first, second]
    places = np.tile(deal, 2), np.concatenate((first, second))
    gradients = sparse.coo_array((np.concatenate((surprise, -surprise)), places), (all_deals, count)).tocsr()
    # The fit has used up some of the deals' freedom.
    freedom = all_deals * (min(games, count) - 1)
    spread = (gradients.T @ gradients).toarray() * freedom / max(1, freedom - count + 1) + csgraph.laplacian(prior)
    inverse = np.linalg.inv(csgraph.laplacian((wins + wins.T + 2 * prior) * chances * chances.T)[1:, 1:])
    errors = np.sqrt(np.diag(inverse @ spread[1:, 1:] @ inverse))

    # With no chain of wins from it to the first entrant, nothing bounds it from below; and the other way round.
    steps = csgraph.shortest_path(wins > 0, unweighted=True)
    rated = [(0.0, 0.0, 0.0)]
    for number, error in enumerate(errors, 1):
        seen = min(deals[0], deals[number])
        rating = Estimate(ELO * float(strengths[number] - strengths[0]), ELO * float(error), seen)
        low, high = rating.interval() if seen >= MIN_DEALS else (-math.inf, math.inf)
        low = low if np.isfinite(steps[number, 0]) else -math.inf
        rated.append((rating.value, low, high if np.isfinite(steps[0, number]) else math.inf))
    return rated


def _head_to_head(meetings: _Meetings, count: int) -> dict[tuple[int, int], Estimate]:
    deal, first, second, above, games = meetings
    pairs = np.concatenate((first * count + second, second * count + first))
    places, shape = (pairs, np.tile(deal, 2)), (count * count, int(deal.max()) + 1)
    won = sparse.coo_array((np.concatenate((above, games - above)), places), shape).tocsr()
    met = sparse.coo_array((np.full(len(pairs), games), places), shape).tocsr()
    shares = {}
    for pair in np.unique(pairs).tolist():
        row = slice(met.indptr[pair], met.indptr[pair + 1])
        wins, tries = won.data[row], met.data[row]  # by deal
        share, deals = float(wins.sum() / tries.sum()), len(tries)
        error = math.sqrt(((wins - share * tries) ** 2).sum() * deals / max(1, deals - 1)) / float(tries.sum())
        shares[divmod(pair, count)] = Estimate(share, error, deals, is_share=True)
    return shares


def _circles(beats: list[tuple[int, int]], count: int) -> list[list[int]]:
    """Returns the shortest circle through each entrant that is in one."""
    graph = np.zeros((count, count), bool)
    for pair in beats:
        graph[pair] = True
    steps, before = csgraph.shortest_path(graph, unweighted=True, return_predecessors=True)
    circles: list[list[int]] = []
    for start in range(count):
        length, last = min(
            ((steps[start, last], last) for last, beaten in beats if beaten == start), default=(np.inf, 0)
        )
        if np.isfinite(length) and not any(start in circle for circle in circles):
            circle = [last]
            while circle[0] != start:
                circle.insert(0, int(before[start, circle[0]]))
            circles.append(circle)
    return circles
