"""Turns the search's findings, which suppose good play, into chances for players who play as these have so far.

The chances are a softmax of a few terms for each seat. How much each term counts depends on the table, by a small
network whose weights `python -m bench.strength.chances fit` finds.
"""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from math import exp, log, log1p, sqrt, tanh
from pathlib import Path
from typing import Any, NamedTuple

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


class Evaluation(NamedTuple):
    """Holds how the search finds that a position stands. `bots.hard.value.Value` says what the fields mean."""

    chances: Sequence[float]
    leads: Sequence[float]
    sharpness: float


class Errors(NamedTuple):
    """Holds how well one player has played so far. Each error is counted as a multiple of the usual one."""

    moves: int = _USUAL_MOVES
    total: float = _USUAL_MOVES
    total_of_logs: float = 0.0

    def after(self, shortfall: float) -> "Errors":
        error = (min(shortfall, _WORST_ERROR) + _SLIGHT_ERROR) / _USUAL_ERROR
        return Errors(self.moves + 1, self.total + error, self.total_of_logs + log(error))


class Inputs(NamedTuple):
    terms: list[list[float]]  # by seat and term. More of any is better for the seat
    table: list[float]  # how far the game has to go, and how well and how evenly it has been played


def inputs_of(found: Evaluation, scores: Sequence[float], errors: Sequence[Errors]) -> Inputs:
    """Returns the inputs of the small network. `scores` are in trips."""
    players, sharpness = len(scores), min(max(found.sharpness, _SHARPNESS[0]), _SHARPNESS[1])
    to_come = 1 / sharpness  # the spread of what is still to happen
    # The logarithm of the mean shows blunders. The mean of the logarithms shows steady carelessness sooner.
    rates = [log(each.total / each.moves) for each in errors], [each.total_of_logs / each.moves for each in errors]
    means = [sum(rate) / players for rate in rates]
    care = [[mean - each for each in rate] for mean, rate in zip(means, rates, strict=True)]
    terms = (
        [log(chance + _LEAST_CHANCE) for chance in found.chances],
        _behind([lead * sharpness for lead in found.leads]),
        [behind / 3 for behind in _behind(scores)],
        *([3 * each * to_come for each in kind] for kind in care),
    )
    moves = min(sum(each.moves for each in errors) / players, _MOST_MOVES)
    spreads = (3 * sqrt(_dot(kind, kind) / (players - 1)) for kind in care)
    table = [1.0, to_come, log(moves) - 3, 8 / players - 2, *means, *spreads]
    return Inputs([list(row) for row in zip(*terms, strict=True)], table)


def log_odds(weights: dict[str, Any], inputs: Inputs) -> list[float]:
    """Weighs each seat's terms. None counts for less than nothing, so a better position never has a lower chance."""
    hidden = [tanh(_dot(inputs.table, unit)) for unit in zip(*weights["hidden"], strict=True)]
    outputs = zip(zip(*weights["output"], strict=True), weights["bias"], strict=True)
    parts = [log1p(exp(_dot(hidden, unit) + bias)) for unit, bias in outputs]
    return [_dot(terms, parts) for terms in inputs.terms]


def calibrated(inputs: Inputs) -> tuple[float, ...]:
    """Returns each seat's chance of winning."""
    logits = log_odds(_weights(), inputs)
    odds = [exp(logit - max(logits)) for logit in logits]
    return tuple(each / sum(odds) for each in odds)


def _behind(values: Sequence[float]) -> list[float]:
    return [max(value - max(values), -_FURTHEST) for value in values]


def _dot(one: Iterable[float], other: Iterable[float]) -> float:
    return sum(a * b for a, b in zip(one, other, strict=True))


@cache
def _weights() -> dict[str, Any]:
    weights: dict[str, Any] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights
