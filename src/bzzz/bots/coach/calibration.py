"""From the search's findings, which suppose good play, to the chances of players who play as these have so far.

The chances are a softmax of some weighted terms. `python -m bench.strength.chances fit` finds the weights.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from bzzz.bots.coach.analysis import CHANCE, LEAD, SHARPNESS, Floats

WEIGHTS = Path(__file__).with_name("calibration.json")

# An error rate is the mean shortfall of a player's moves, in trips. It starts as if from a few usual moves.
_USUAL_ERROR = 0.06
_USUAL_SQUARE = 0.01
_USUAL_MOVES = 3
_WORST_ERROR = 1.5
_HALF_WEAK = 0.04  # the error rate that is half way from flawless to hopeless
# Players count as unequal once the variance of their log error rates, times their moves, passes about this.
_UNEQUAL = 5.0
_LEAST_CHANCE = 0.002
_SHARPNESS = 0.6, 8.0  # the range that the weights were fitted on
_FURTHEST = 12.0  # behind, in log odds or in trips


def error_rates(shortfalls: Floats, seats: ArrayLike, players: int) -> Floats:
    """By position and seat: the number of moves before it, their error rate, and their mean squared shortfall."""
    own = (np.asarray(seats).reshape(-1, 1) == np.arange(players)) & np.isfinite(shortfalls)[:, None]
    errors = np.where(own, np.minimum(shortfalls, _WORST_ERROR)[:, None], 0.0)
    usual = np.full((1, players), float(_USUAL_MOVES))
    moves = np.cumsum([*usual, *own], 0)
    rates = np.cumsum([*usual * _USUAL_ERROR, *errors], 0) / moves
    squares = np.cumsum([*usual * _USUAL_SQUARE, *errors**2], 0) / moves
    return np.stack([moves, rates, squares], -1)


def terms(found: Floats, scores: ArrayLike, rates: Floats) -> dict[str, Floats]:
    """For each seat, which is the last axis of each. `scores` are in trips."""
    sharpness = found[..., SHARPNESS].clip(*_SHARPNESS)
    lead, to_come = _behind(found[..., LEAD] * sharpness), sharpness**-2  # the variance of what is still to happen
    moves, errors = rates[..., 0], rates[..., 1]
    table, square = errors.mean(-1, keepdims=True), rates[..., 2].mean(-1, keepdims=True)
    weak, evidence = table / (table + _HALF_WEAK), _evidence(errors, moves)
    return {
        "log_chance": np.log(found[..., CHANCE] + _LEAST_CHANCE),
        "lead": lead,
        "lead_among_the_weak": lead * weak,
        "early_lead": lead * to_come,
        "early_lead_among_the_weak": lead * to_come * weak,
        "score_by_error_rate": np.broadcast_to(_behind(np.asarray(scores, float)) * table, lead.shape),
        "own_weakness": evidence * errors / (errors + _HALF_WEAK) * to_come,
        # Many small errors upset a lead less than a few blunders do.
        "lead_among_the_steady": lead * table**2 / square,
        "lead_by_spread_of_errors": lead * np.sqrt(square - table**2),
    }


def calibrated(found: Floats, scores: ArrayLike, rates: Floats) -> Floats:
    weights = _weights()
    return softmax(np.sum([weights[name] * term for name, term in terms(found, scores, rates).items()], 0))


def softmax(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max(-1, keepdims=True))
    chances: Floats = odds / odds.sum(-1, keepdims=True)
    return chances


def _behind(values: Floats) -> Floats:
    behind: Floats = np.maximum(values - values.max(-1, keepdims=True), -_FURTHEST)
    return behind


def _evidence(errors: Floats, moves: Floats) -> Floats:
    """From 0 to 1, that the players differ by more than luck."""
    spread = np.log(errors + _HALF_WEAK / 2).var(-1, ddof=1, keepdims=True) * moves.mean(-1, keepdims=True)
    evidence: Floats = spread**3 / (spread**3 + _UNEQUAL**3)
    return evidence


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights
