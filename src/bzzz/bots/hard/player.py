"""Defines the one entry point of the network's compiled code, which serves moves, hints and reviews alike.

It takes only structs and numbers, allocates nothing and calls nothing by address, so it needs no runtime.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Final

from bzzz.bots.hard.bee_policy import is_forced
from bzzz.bots.hard.expansion import add_edges, add_node, prepare
from bzzz.bots.hard.fists import draw_fists, open_fists, solve_fists, value_of_mix
from bzzz.bots.hard.network import target_gain
from bzzz.bots.hard.query import ANALYSE, EVALUATE, MOST_OPTIONS, PLAY_OUT, SHORTFALL, SOURCES, Query, move_of, row_of
from bzzz.bots.hard.regret_matching import expect
from bzzz.bots.hard.search import (
    Workspace,
    begin_search,
    choose_move,
    edge_weight,
    fist_weight,
    halve,
    simulate,
    think,
    width_for,
)
from bzzz.bots.hard.tree import NONE
from bzzz.bots.hard.value import Value, add_gain, slope
from bzzz.bots.hard.weights import BUNDLED, Layers, install, read_weights
from bzzz.bots.runtime.move_list import add
from bzzz.bots.runtime.structs import copy_into
from bzzz.rules import Move, Rng, RuleConfig, State, apply, determinize, jitable, token_group
from bzzz.rules.constants import (
    COMB_FINISHED,
    FIST,
    FROM_BRANCH,
    FROM_COMB,
    HIVE,
    NOBODY,
    OVER,
    PASS,
    PROPOSE,
    ROLL,
    SCORED,
    WORK,
)
from bzzz.rules.what_if import reopen_fists

_FISTS_A_SEARCH: Final = 32  # draws of the others' fists, which stand for one search
_POLICY_TEMPERATURE: Final = 0.07  # in trips, for a bot that has none. The tree weighs its moves at the same


def answer(
    config: RuleConfig, state: State, seat: int, rng: Rng, workspace: Workspace, budget: int, temperature: float
) -> Move:
    """Does the task in `workspace.query`. It returns the move that it chose, or else the query's first."""
    query = workspace.query
    move = move_of(query, 0, seat)
    if query.task == EVALUATE:
        prepare(config, state, workspace.search, NOBODY)
        if state.step == FIST:
            _evaluate_fists(config, state, seat, rng, workspace, budget)
        else:
            _evaluate(config, state, rng, workspace, budget)
    elif query.task == SHORTFALL:
        query.shortfall = _shortfall(config, state, move, rng, workspace)
    elif query.task == PLAY_OUT:
        _play_out(config, state, move, rng, workspace, budget, temperature)
    elif query.task == ANALYSE:
        think(config, state, seat, rng, workspace, budget, temperature)
        if state.step == FIST:
            _list_fists(state, seat, workspace, temperature)
        else:
            _list_edges(state, seat, workspace, temperature)
    else:
        move = choose_move(config, state, seat, rng, workspace, budget, temperature)
    return move


@jitable
def _evaluate(config: RuleConfig, state: State, rng: Rng, workspace: Workspace, budget: int) -> None:
    """Evaluates the position or its moves, giving each move the whole budget.

    Within one search, all the moves meet the same luck.
    """
    query, search, tree = workspace.query, workspace.search, workspace.search.tree
    for repeat in range(query.searches):
        if state.step == ROLL:
            tree.nodes = 0
            copy_into(search.state, state)
            add_node(config, search, NONE)
        else:
            begin_search(config, state, search, rng, width_for(budget, 0.0), 0.0)
            if query.moves:
                search.moves.size = 0
            for index in range(query.moves):
                add(search.moves, query.kind[index], query.first[index], query.second[index], 0.0)
            add_edges(config, search, tree.node[0])
            halve(config, state, workspace, 0 if query.moves else budget)
            for index in range(budget * query.moves):
                simulate(config, state, workspace, index % query.moves)
        for index in range(max(1, query.moves)):
            node = tree.node[tree.edge[index].child if query.moves else 0]
            _add_value(query, row_of(repeat, index), node.value, state.players, 1.0)
    query.sharpness = tree.node[0].base.sharpness


@jitable
def _evaluate_fists(config: RuleConfig, state: State, seat: int, rng: Rng, workspace: Workspace, budget: int) -> None:
    """Tries each of the seat's fists against the same draws from the others' mixed strategies."""
    query, search, fists = workspace.query, workspace.search, workspace.fists
    solve_fists(config, state, search, fists, budget, NOBODY)
    for draw in range(query.searches * _FISTS_A_SEARCH):
        played = draw_fists(fists, rng)
        for index in range(max(1, query.moves)):
            if query.moves:
                fist = move_of(query, index, seat).group
                played, fists.fist[seat] = played + fist - fists.fist[seat], fist
            open_fists(config, search, fists, played)
            row = row_of(draw // _FISTS_A_SEARCH, index)
            _add_value(query, row, search.net.value, state.players, 1 / _FISTS_A_SEARCH)
    query.sharpness = fists.before.sharpness


@jitable
def _add_value(query: Query, row: int, value: Value, players: int, weight: float) -> None:
    for seat in range(players):
        query.chance[row + seat] += weight * value.chance[seat]
        query.lead[row + seat] += weight * value.lead[seat]


@jitable
def _shortfall(config: RuleConfig, state: State, move: Move, rng: Rng, workspace: Workspace) -> float:
    if not PROPOSE <= state.step <= WORK or is_forced(config, state):
        return -1.0
    search, tree = workspace.search, workspace.search.tree
    prepare(config, state, search, NOBODY)
    begin_search(config, state, search, rng, width_for(1, 0.0), 0.0)
    guess = target_gain(search.net, HIVE if move.kind == PASS else move.target) if state.step == WORK else 0.0
    add(search.moves, move.kind, move.first, move.second, guess)
    add_edges(config, search, tree.node[0])
    best = played = tree.edge[tree.edges - 1].gain
    for index in range(tree.edges):
        best = max(best, tree.edge[index].gain)
    return best - played


@jitable
def _play_out(
    config: RuleConfig, start: State, move: Move, rng: Rng, workspace: Workspace, budget: int, temperature: float
) -> None:
    """Counts the points of the rest of the round. Any fists that are closed already are chosen afresh."""
    state, secrets, log = workspace.trial, workspace.trial_secrets, workspace.trial_log
    copy_into(state, start)
    if state.step == FIST:
        reopen_fists(state)
    determinize(config, state, secrets, rng)
    while True:
        apply(config, state, secrets, move, log)
        comb_finished = False
        for row in range(log.rows):
            comb_finished |= log.event[row] == COMB_FINISHED
            if log.event[row] == SCORED:
                source = log.second[row]
                final = source == FROM_BRANCH or (source == FROM_COMB and not comb_finished)
                workspace.query.points[log.seat[row] * SOURCES + source] += 0 if final else log.first[row]
                workspace.query.final_points[log.seat[row] * SOURCES + source] += log.first[row] if final else 0
        if state.step == ROLL or state.step == OVER:
            return
        move = choose_move(config, state, state.turn, rng, workspace, budget, temperature)


@jitable
def _list_edges(state: State, seat: int, workspace: Workspace, temperature: float) -> None:
    """Lists the root's moves, the chosen one first. A move that was never tried has the value of its first guess."""
    query, tree, after = workspace.query, workspace.search.tree, workspace.search.net.value
    root = tree.node[0]
    _add_value(query, row_of(0, 0), root.value, state.players, 1.0)
    for rank in range(root.edges):
        edge = tree.edge[workspace.order[rank]]
        if edge.child == NONE:
            copy_into(after, root.base)
            add_gain(after, seat, edge.gain, root.slope)
        else:
            copy_into(after, tree.node[edge.child].value)
        weight = edge_weight(workspace, workspace.order[rank], temperature if temperature else _POLICY_TEMPERATURE)
        _add_option(query, Move(edge.kind, seat, edge.first, edge.second), weight, after.chance[seat])


@jitable
def _list_fists(state: State, seat: int, workspace: Workspace, temperature: float) -> None:
    """Lists the fists that the seat may pick."""
    query, fists, game, after = workspace.query, workspace.fists, workspace.fists.game, workspace.search.net.value
    value_of_mix(fists, fists.after)
    _add_value(query, row_of(0, 0), fists.after, state.players, 1.0)
    value = expect(game, seat, game.mix)
    for fist in range(game.first[seat], game.first[seat + 1]):
        weight = fist_weight(game, fist, value, temperature)
        if weight > 0:
            copy_into(after, fists.after)
            add_gain(after, seat, game.expected[fist] - value, slope(fists.before, seat, state.players))
            group = token_group.nth_part(state.hand[seat], fist - game.first[seat])
            _add_option(query, Move(FIST, seat, group, 0), weight, after.chance[seat])


@jitable
def _add_option(query: Query, move: Move, weight: float, value: float) -> None:
    at = query.moves
    if query.skipped:
        query.skipped -= 1
    elif at < MOST_OPTIONS:
        query.kind[at], query.first[at], query.second[at] = move.kind, move.first, move.second
        query.weight[at], query.value[at], query.moves = weight, value, at + 1


@dataclass(frozen=True, eq=False)
class Player:
    """Holds the weights of `hard`. It takes the place of a bot's module in a lineup."""

    usual: Layers
    large: Layers
    choose_move = staticmethod(answer)

    def initialise(self, workspace: Workspace) -> None:
        install(self.usual, self.large, workspace.search.net)

    Workspace = Workspace


def player(weights: Path | None = None) -> Player:
    """Returns the player with these weights. A file that has been written again is read again."""
    path = weights or BUNDLED
    return _player(path, path.stat().st_mtime_ns)


@cache
def _player(path: Path, _written: int) -> Player:
    return Player(*read_weights(path))
