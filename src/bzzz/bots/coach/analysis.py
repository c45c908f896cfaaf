"""How a position stands and how two moves compare, by the search of `hard`."""

import threading
from math import sqrt
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.hard.expansion import add_edges, add_node, prepare
from bzzz.bots.hard.fists import draw_fists, open_fists, solve_fists
from bzzz.bots.hard.player import player
from bzzz.bots.hard.search import Workspace, begin_search, halve, simulate, width_for
from bzzz.bots.hard.tree import NONE
from bzzz.bots.move_list import add
from bzzz.bots.runtime.intrinsics import compiled
from bzzz.bots.runtime.records import copy_into
from bzzz.rules import Move, Rng, RuleConfig, State
from bzzz.rules.constants import FIST, NOBODY, ROLL
from bzzz.rules.jit.compile import blank, to_array

Records: TypeAlias = NDArray[np.void]

_FISTS_A_SEARCH = 16  # draws of the others' fists, which stand for one search

_this_thread = threading.local()


class Gain(NamedTuple):
    """In the mover's chance of winning."""

    mean: float
    error: float  # standard


def analyse(
    config: RuleConfig, state: State, moves: list[Move], searches: int, budget: int, seed: int
) -> NDArray[np.float64]:
    """Each seat's chance of winning, by search, move and seat. With no moves, the one row is the position's own.

    Every move gets the whole budget, and in one search all meet the same luck.
    """
    chances = np.zeros((searches, max(1, len(moves)), state.players))
    listed = np.array(moves, np.int64).reshape(-1, len(Move._fields))
    _analyse(to_array(config), to_array(state), to_array(Rng(seed)), _workspace(), listed, budget, chances)
    chances = chances.clip(0)  # the search adds up differences, which can stray a little
    normalised: NDArray[np.float64] = chances / chances.sum(2, keepdims=True)
    return normalised


def chances_of(config: RuleConfig, state: State, budget: int, seed: int) -> tuple[float, ...]:
    """Each seat's chance of winning a game that is not over, if all play well from here."""
    return tuple(analyse(config, state, [], 1, budget, seed)[0, 0].tolist())


def gain_of(config: RuleConfig, state: State, move: Move, over: Move, searches: int, budget: int, seed: int) -> Gain:
    chances = analyse(config, state, [over, move], searches, budget, seed)[:, :, move.seat]
    gains = chances[:, 1] - chances[:, 0]
    return Gain(float(gains.mean()), float(gains.std()) / sqrt(searches))


def _workspace() -> Records:
    if not hasattr(_this_thread, "workspace"):
        _this_thread.workspace = blank(Workspace)
        player().initialise(_this_thread.workspace.view(np.recarray)[0])
    workspace: Records = _this_thread.workspace
    return workspace


@compiled
def _analyse(
    configs: Records,
    states: Records,
    rngs: Records,
    workspaces: Records,
    moves: NDArray[np.int64],
    budget: int,
    chances: NDArray[np.float64],
) -> None:
    config, state, rng, workspace = configs[0], states[0], rngs[0], workspaces[0]
    search, fists, tree = workspace.search, workspace.fists, workspace.search.tree
    prepare(config, state, search, NOBODY)
    if state.step == FIST:
        solve_fists(config, state, search, fists, budget, NOBODY)
    for found in chances:
        if state.step == FIST:
            for _ in range(_FISTS_A_SEARCH):
                played = draw_fists(fists, rng)
                for index in range(len(found)):
                    if len(moves):
                        played += moves[index, 2] - fists.fist[moves[index, 1]]
                        fists.fist[moves[index, 1]] = moves[index, 2]
                    open_fists(config, search, fists, played)
                    for seat in range(state.players):
                        found[index, seat] += search.net.value.chance[seat]
            continue
        if state.step == ROLL:
            tree.nodes = 0
            copy_into(search.state, state)
            add_node(config, search, NONE)
        else:
            begin_search(config, state, search, rng, width_for(budget, 0.0), 0.0)
            if len(moves):
                search.moves.size = 0
            for move in moves:
                add(search.moves, move[0], move[2], move[3], 0.0)
            add_edges(config, search, tree.node[0])
            halve(config, state, workspace, 0 if len(moves) else budget)
            for index in range(budget * len(moves)):
                simulate(config, state, workspace, index % len(moves))
        for index in range(len(found)):
            for seat in range(state.players):
                found[index, seat] = tree.node[tree.edge[index].child if len(moves) else 0].value.chance[seat]
