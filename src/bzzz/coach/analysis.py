"""How a position stands, and how it would after some moves, by the search of `hard`."""

import threading
from collections.abc import Sequence
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.hard.bee_policy import is_forced
from bzzz.bots.hard.expansion import add_edges, add_node, prepare
from bzzz.bots.hard.fists import draw_fists, open_fists, solve_fists
from bzzz.bots.hard.network import target_gain
from bzzz.bots.hard.player import player
from bzzz.bots.hard.search import Workspace, begin_search, halve, simulate, width_for
from bzzz.bots.hard.tree import NONE
from bzzz.bots.hard.value import Value
from bzzz.bots.move_list import add
from bzzz.bots.runtime.intrinsics import compiled
from bzzz.bots.runtime.records import copy_into
from bzzz.rules import Move, Rng, RuleConfig, State, jitable
from bzzz.rules.constants import FIST, HIVE, NOBODY, PASS, PROPOSE, ROLL, WORK
from bzzz.rules.jit.compile import blank, to_array

Records: TypeAlias = NDArray[np.void]
Floats: TypeAlias = NDArray[np.float64]

# What is found for each seat: see `hard.value.Value`. The sharpness is that of the position before the move.
CHANCE: Final = 0
LEAD: Final = 1
SHARPNESS: Final = 2
_FINDINGS: Final = 3

_FISTS_A_SEARCH: Final = 32  # draws of the others' fists, which stand for one search
_NO_SEARCH: Final = 0

_this_thread = threading.local()


def analyse(config: Records, state: Records, moves: Sequence[Move], searches: int, budget: int, seed: int) -> Floats:
    """The findings, by search, move and seat. With no moves, the one row is the position's own.

    Every move gets the whole budget, and in one search all meet the same luck.
    """
    found = np.zeros((searches, max(1, len(moves)), state[0]["players"], _FINDINGS))
    _analyse(config, state, to_array(Rng(seed)), _workspace(), _listed(moves), budget, found)
    chances = found[..., CHANCE].clip(0)  # the search adds up differences, which can stray a little
    found[..., CHANCE] = chances / chances.sum(2, keepdims=True)
    return found


def shortfalls(config: Records, states: Records, moves: Sequence[Move] | NDArray[np.int64]) -> Floats:
    """How many trips each move gives up at first sight, with no search. NaN but for a choice in phase 2 or 3."""
    found = np.full((len(moves), 1, 1, 1), np.nan)
    _analyse(config, states, to_array(Rng(0)), _workspace(), _listed(moves), _NO_SEARCH, found)
    return found.ravel()


def _listed(moves: Sequence[Move] | NDArray[np.int64]) -> NDArray[np.int64]:
    return np.array(moves, np.int64).reshape(-1, len(Move._fields))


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
    found: Floats,
) -> None:
    """One entry point serves both questions, since a second would compile the network again."""
    config, rng, workspace = configs[0], rngs[0], workspaces[0]
    if budget == _NO_SEARCH:
        for at in range(len(moves)):
            if PROPOSE <= states[at].step <= WORK and not is_forced(config, states[at]):
                move = Move(moves[at, 0], moves[at, 1], moves[at, 2], moves[at, 3])
                found[at, 0, 0, 0] = _shortfall(config, states[at], rng, workspace, move)
        return
    state, search, fists, tree = states[0], workspace.search, workspace.fists, workspace.search.tree
    prepare(config, state, search, NOBODY)
    if state.step == FIST:
        solve_fists(config, state, search, fists, budget, NOBODY)
    for rows in found:
        if state.step == FIST:
            for _ in range(_FISTS_A_SEARCH):
                played = draw_fists(fists, rng)
                for index in range(len(rows)):
                    if len(moves):
                        played += moves[index, 2] - fists.fist[moves[index, 1]]
                        fists.fist[moves[index, 1]] = moves[index, 2]
                    open_fists(config, search, fists, played)
                    _note(rows[index], search.net.value, fists.before, 1 / _FISTS_A_SEARCH)
            continue
        if state.step == ROLL:
            tree.nodes = 0
            copy_into(search.state, state)
            add_node(config, search, NONE)
        else:
            begin_search(config, state, search, rng, width_for(budget, 0.0), 0.0)
            if len(moves):
                search.moves.size = 0
            for row in moves:
                add(search.moves, row[0], row[2], row[3], 0.0)
            add_edges(config, search, tree.node[0])
            halve(config, state, workspace, 0 if len(moves) else budget)
            for index in range(budget * len(moves)):
                simulate(config, state, workspace, index % len(moves))
        for index in range(len(rows)):
            _note(rows[index], tree.node[tree.edge[index].child if len(moves) else 0].value, tree.node[0].base, 1.0)


@jitable
def _note(seats: Floats, value: Value, before: Value, weight: float) -> None:
    for seat in range(len(seats)):
        seats[seat, CHANCE] += weight * value.chance[seat]
        seats[seat, LEAD] += weight * value.lead[seat]
        seats[seat, SHARPNESS] = before.sharpness


@jitable
def _shortfall(config: RuleConfig, state: State, rng: Rng, workspace: Workspace, move: Move) -> float:
    search, tree = workspace.search, workspace.search.tree
    prepare(config, state, search, NOBODY)
    begin_search(config, state, search, rng, width_for(1, 0.0), 0.0)
    guess = target_gain(search.net, HIVE if move.kind == PASS else move.second) if state.step == WORK else 0.0
    add(search.moves, move.kind, move.first, move.second, guess)
    add_edges(config, search, tree.node[0])
    best = played = tree.edge[tree.edges - 1].gain
    for index in range(tree.edges):
        best = max(best, tree.edge[index].gain)
    return best - played
