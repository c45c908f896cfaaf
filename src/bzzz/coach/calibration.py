"""From the search's findings, which suppose good play, to the chances of players who play as these have so far.

The chances are a softmax of a few terms for each seat. How much each term counts depends on the table, by a small
network whose weights `python -m bench.strength.chances fit` finds.
"""

import json
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bzzz.coach.analysis import CHANCE, LEAD, SHARPNESS, Floats

WEIGHTS = Path(__file__).with_name("calibration.json")

# A player's errors are the shortfalls of their moves, in trips. They start as if with a few usual moves.
_USUAL_ERROR = 0.06
_USUAL_MOVES = 3
_SLIGHT_ERROR = 0.02  # errors that are smaller hardly differ in their logarithms
_WORST_ERROR = 1.5
_LEAST_CHANCE = 0.002
_FURTHEST = 12.0  # behind, in log odds or in trips
# The ranges that the weights were fitted on.
_SHARPNESS = 0.6, 8.0
_MOST_MOVES = 100


class Inputs(NamedTuple):
    terms: Floats  # by seat and term. More of any is better for the seat
    table: Floats  # how far the game has to go, and how well and how evenly it has been played


def error_rates(shortfalls: Floats, seats: ArrayLike, players: int) -> Floats:
    """By position and seat: the number of moves before it, and two logarithms of their errors.

    That of the mean tells of blunders. The mean of the logarithms tells sooner of steady carelessness.
    """
    own = (np.asarray(seats).reshape(-1, 1) == np.arange(players)) & np.isfinite(shortfalls)[:, None]
    errors = np.nan_to_num(shortfalls).clip(0, _WORST_ERROR)[:, None] + _SLIGHT_ERROR
    usual = np.full((1, players), float(_USUAL_MOVES))
    moves = np.cumsum([*usual, *own], 0)
    mean = np.cumsum([*usual, *own * errors / _USUAL_ERROR], 0) / moves
    logs = np.cumsum([*usual * 0, *own * np.log(errors / _USUAL_ERROR)], 0) / moves
    return np.stack([moves, np.log(mean), logs], -1)


def inputs_of(found: Floats, scores: ArrayLike, rates: Floats) -> Inputs:
    """`scores` are in trips."""
    sharpness, errors = found[..., SHARPNESS].clip(*_SHARPNESS), rates[..., 1:]
    to_come = 1 / sharpness  # the spread of what is still to happen
    care = errors.mean(-2, keepdims=True) - errors
    terms = (
        np.log(found[..., CHANCE] + _LEAST_CHANCE),
        _behind(found[..., LEAD] * sharpness),
        _behind(np.asarray(scores, float)) / 3,
        *(3 * care[..., kind] * to_come for kind in range(2)),
    )
    table = (
        1.0,
        to_come[..., 0],
        np.log(rates[..., 0].mean(-1).clip(0, _MOST_MOVES)) - 3,
        8 / rates.shape[-2] - 2,
        *(errors[..., kind].mean(-1) for kind in range(2)),
        *(3 * errors[..., kind].std(-1, ddof=1) for kind in range(2)),
    )
    return Inputs(np.stack(np.broadcast_arrays(*terms), -1), np.stack(np.broadcast_arrays(*table), -1))


def log_odds(weights: dict[str, Floats], inputs: Inputs, numpy: ModuleType = np) -> Floats:
    """No term counts for less than nothing, so a better position is never given a lower chance."""
    hidden = numpy.tanh(numpy.dot(inputs.table, weights["hidden"]))
    parts = numpy.logaddexp(0.0, numpy.dot(hidden, weights["output"]) + weights["bias"])
    found: Floats = numpy.sum(inputs.terms * numpy.expand_dims(parts, -2), -1)
    return found


def calibrated(found: Floats, scores: ArrayLike, rates: Floats) -> Floats:
    logits = log_odds(_weights(), inputs_of(found, scores, rates))
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    chances: Floats = odds / odds.sum(-1, keepdims=True)
    return chances


def _behind(values: Floats) -> Floats:
    behind: Floats = np.maximum(values - values.max(-1, keepdims=True), -_FURTHEST)
    return behind


@cache
def _weights() -> dict[str, Floats]:
    return {name: np.array(layer) for name, layer in json.loads(WEIGHTS.read_text(encoding="utf-8")).items()}
