"""Asking a compiled bot for one move, from Python."""

import threading

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.lineup import BUDGET, Lineup, choose, line_up
from bzzz.bots.machine import compiled
from bzzz.game.base import state_of
from bzzz.game.game import Game
from bzzz.rules import Move, Rng, RuleConfig, State
from bzzz.rules.jit.compile import to_array

_own = threading.local()


@compiled
def _ask(lineup: Lineup, config: NDArray[np.void], state: NDArray[np.void], seat: int, rng: NDArray[np.void]) -> Move:
    return choose(lineup, 0, config[0], state[0], seat, rng[0])


def alone(level: tuple[str, int]) -> Lineup:
    """This thread's lineup of that one bot."""
    name, budget = level
    lineups: dict[str, Lineup] = vars(_own)
    if name not in lineups:
        lineups[name] = line_up([level])
    lineups[name][0, BUDGET] = budget
    return lineups[name]


def ask(level: tuple[str, int], config: RuleConfig, state: State, seat: int, rng: Rng) -> Move:
    return _ask(alone(level), to_array(config), to_array(state), seat, to_array(rng))


def warm_up(level: tuple[str, int]) -> None:
    game = Game.new(seed=0).roll()
    ask((level[0], 1), game.ruleset.numbers, state_of(game), game.to_move[0], Rng())
