"""Asking `hard` how a position stands, and how two moves compare."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from bzzz.bots.hard.fist_forecast import kept_value
from bzzz.bots.hard.playout import UNFORCED
from bzzz.bots.hard.yield_table import OUTCOMES, outcome_of
from bzzz.bots.registry import Level
from bzzz.bots.runtime.dispatch import ask, thread_lineup, workspace_of
from bzzz.rules import Move, Rng, RuleConfig, State, token_group


class Gain(NamedTuple):
    """In the mover's chance of winning."""

    mean: float
    error: float  # standard


def chances_of(config: RuleConfig, state: State, playouts: int, seed: int) -> tuple[float, ...]:
    """Each seat's chance of winning a game that is not over, if all play well from here."""
    sums = _appraise(config, state, [Move(UNFORCED, state.turn, 0, 0)], playouts, seed)["chance"][: state.players]
    return tuple((sums / sums.sum()).tolist())


def gain_of(config: RuleConfig, state: State, move: Move, over: Move, playouts: int, seed: int) -> Gain:
    sums = _appraise(config, state, [over, move], playouts, seed)
    mean = float(sums["gain"]) / playouts
    return Gain(mean, sqrt(max(0.0, float(sums["gain_squared"]) / playouts - mean * mean) / playouts))


class MixedFists:
    """How `hard` would play every seat's fist, and what it takes to be at stake."""

    def __init__(self, config: RuleConfig, state: State, budget: int) -> None:
        level = Level("hard", budget)
        ask(level, config, state, state.turn, Rng())
        workspace = workspace_of(thread_lineup(level), 0, level).copy().view(np.recarray)[0]
        self._game, self._table, self._hands = workspace.payoffs.game, workspace.playout.table, state.hand
        self.mixes = [
            {
                token_group.nth_part(hand, index): float(self._game.mix[first + index])
                for index in range(token_group.count_parts(hand))
            }
            for hand, first in zip(state.hand[: state.players], self._game.first, strict=False)
        ]

    def value(self, seat: int, fist: int, played: int) -> float:
        """In points, as the round ends, counting all that the seats keep."""
        payoff = self._game.payoff[seat * OUTCOMES + outcome_of(self._table, played)]
        return float((payoff + kept_value(self._table, self._hands[seat] - fist)) / self._table.point)


def _appraise(config: RuleConfig, state: State, moves: list[Move], playouts: int, seed: int) -> np.void:
    level = Level("hard", playouts)
    workspace = workspace_of(thread_lineup(level), 0, level)
    listed, appraisal = workspace["moves"], workspace["appraisal"]
    listed["size"], appraisal["asked"] = len(moves), 1
    for field in ("kind", "first", "second"):
        listed[field][0, : len(moves)] = [getattr(move, field) for move in moves]
    try:
        ask(level, config, state, moves[0].seat, Rng(seed))
        sums: np.void = appraisal.copy()[0]
    finally:
        appraisal[0] = 0
    return sums
