"""How a position stands and how two moves compare, by the playouts of `hard`."""

import threading
from math import sqrt
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.hard.fist_forecast import kept_value
from bzzz.bots.hard.playout import UNFORCED
from bzzz.bots.hard.search import Workspace, initialise, prepare_search, try_move
from bzzz.bots.hard.yield_table import OUTCOMES, outcome_of
from bzzz.bots.runtime.intrinsics import compiled
from bzzz.rules import Move, Rng, RuleConfig, State, determinize, token_group
from bzzz.rules.jit.compile import dtype_of, to_array
from bzzz.rules.rng import bits

Records: TypeAlias = NDArray[np.void]

_this_thread = threading.local()


class Gain(NamedTuple):
    """In the mover's chance of winning."""

    mean: float
    error: float  # standard


def analyse(config: RuleConfig, state: State, moves: list[Move], playouts: int, seed: int) -> NDArray[np.float64]:
    """Each seat's chance of winning, by playout, move and seat. In one playout all the moves meet the same luck."""
    chances, listed = np.zeros((playouts, len(moves), state.players)), np.array(moves, np.int64).reshape(-1, 4)
    _analyse(to_array(config), to_array(state), to_array(Rng(seed)), _workspace(), listed, chances)
    return chances


def chances_of(config: RuleConfig, state: State, playouts: int, seed: int) -> tuple[float, ...]:
    """Each seat's chance of winning a game that is not over, if all play well from here."""
    sums = analyse(config, state, [Move(UNFORCED, state.turn, 0, 0)], playouts, seed)[:, 0].sum(0)
    return tuple((sums / sums.sum()).tolist())


def gain_of(config: RuleConfig, state: State, move: Move, over: Move, playouts: int, seed: int) -> Gain:
    chances = analyse(config, state, [over, move], playouts, seed)[:, :, move.seat]
    gains = chances[:, 1] - chances[:, 0]
    return Gain(float(gains.mean()), float(gains.std()) / sqrt(playouts))


class MixedFists:
    """How `hard` would play every seat's fist, and what it takes to be at stake."""

    def __init__(self, config: RuleConfig, state: State, budget: int) -> None:
        _prepare(to_array(config), to_array(state), _workspace(), budget)
        workspace = _workspace().copy().view(np.recarray)[0]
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


def _workspace() -> Records:
    if not hasattr(_this_thread, "workspace"):
        _this_thread.workspace = np.zeros(1, dtype_of(Workspace))
        initialise(_this_thread.workspace.view(np.recarray)[0])
    workspace: Records = _this_thread.workspace
    return workspace


@compiled
def _prepare(configs: Records, states: Records, workspaces: Records, budget: int) -> None:
    prepare_search(configs[0], states[0], workspaces[0], budget)


@compiled
def _analyse(
    configs: Records,
    states: Records,
    rngs: Records,
    workspaces: Records,
    moves: NDArray[np.int64],
    chances: NDArray[np.float64],
) -> None:
    config, state, rng, workspace = configs[0], states[0], rngs[0], workspaces[0]
    prepare_search(config, state, workspace, len(chances))
    for playout in range(len(chances)):
        determinize(config, state, workspace.playout.secrets, rng)
        seed = bits(rng)
        for index in range(len(moves)):
            move = Move(moves[index, 0], moves[index, 1], moves[index, 2], moves[index, 3])
            try_move(config, state, move, seed, workspace)
            for seat in range(state.players):
                chances[playout, index, seat] = workspace.playout.evaluation.chance[seat]
