"""Asking `hard` how a position stands, and how two moves compare."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from bzzz.bots.asking import alone, ask
from bzzz.bots.hard.playout import UNFORCED
from bzzz.bots.lineup import mind_of
from bzzz.rules import Move, Numbers, State, Stream, groups


class Gain(NamedTuple):
    """In the mover's chance of winning."""

    mean: float
    error: float  # standard


def chances_of(numbers: Numbers, state: State, playouts: int, seed: int) -> tuple[float, ...]:
    """Each seat's chance of winning a game that is not over, if all play well from here."""
    sums = _appraise(numbers, state, [Move(UNFORCED, state.turn, 0, 0)], playouts, seed)["chance"][: state.players]
    return tuple((sums / sums.sum()).tolist())


def gain_of(numbers: Numbers, state: State, move: Move, over: Move, playouts: int, seed: int) -> Gain:
    sums = _appraise(numbers, state, [over, move], playouts, seed)
    mean = float(sums["gain"]) / playouts
    return Gain(mean, sqrt(max(0.0, float(sums["gain_squared"]) / playouts - mean * mean) / playouts))


def mixed_fists(numbers: Numbers, state: State, budget: int) -> list[dict[int, float]]:
    """For each seat, the chance that `hard` would play each of its fists."""
    level = ("hard", budget)
    ask(level, numbers, state, state.turn, Stream())
    contest = mind_of(alone(level), 0, "hard")[0]["stakes"]["contest"]
    return [
        {
            groups.nth_part(hand, index): float(contest["mix"][first + index])
            for index in range(groups.count_parts(hand))
        }
        for hand, first in zip(state.hand[: state.players], contest["first"], strict=False)
    ]


def _appraise(numbers: Numbers, state: State, moves: list[Move], playouts: int, seed: int) -> np.void:
    level = ("hard", playouts)
    mind = mind_of(alone(level), 0, "hard")
    listed, appraisal = mind["moves"], mind["appraisal"]
    listed["size"], appraisal["asked"] = len(moves), 1
    for field in ("kind", "first", "second"):
        listed[field][0, : len(moves)] = [getattr(move, field) for move in moves]
    try:
        ask(level, numbers, state, moves[0].seat, Stream(seed))
        sums: np.void = appraisal.copy()[0]
    finally:
        appraisal[0] = 0
    return sums
