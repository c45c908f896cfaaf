"""Chooses a move, by sequential halving over the root's moves, or a fist, by a mixed strategy."""

from dataclasses import dataclass
from math import sqrt
from typing import Final

from bzzz.bots.easy.heuristics import approx_exp
from bzzz.bots.hard.bee_policy import bee_move, bee_targets, is_forced
from bzzz.bots.hard.expansion import Search, add_edges, add_node, descend, has_room, list_moves, prepare
from bzzz.bots.hard.fists import Fists, solve_fists, value_of_mix
from bzzz.bots.hard.query import Query
from bzzz.bots.hard.regret_matching import FistGame, expect
from bzzz.bots.hard.tree import NONE, back_up
from bzzz.bots.runtime.move_list import CAPACITY, best_from, halvings, keep_best
from bzzz.bots.runtime.structs import copy_into, nested
from bzzz.rules import Log, Move, Rng, RuleConfig, Secrets, State, bitset, determinize, jitable, token_group
from bzzz.rules.constants import ASSIGN, CUT, FIST, NOBODY, PROPOSE
from bzzz.rules.rng import bits, uniform
from bzzz.rules.state import zeros

_WIDEST: Final = 40
_SOLVED_AFTER: Final = 24  # simulations, which is about half of what solving costs
_MORE_FOR_A_CUT: Final = 8  # simulations, so that even a small budget tries a few cuts
_MOST_FOR_THE_FIRST_SKY: Final = 200  # further simulations. It holds every flower token, so its guesses are the worst
_HOPELESS: Final = 1.2  # trips behind the best guess
_STRAY_FISTS: Final = 0.1  # for each trip of temperature, the weight of a fist outside the mixed strategy


@dataclass(slots=True)
class Workspace:
    search: Search = nested(Search)
    fists: Fists = nested(Fists)
    order: list[int] = zeros(CAPACITY)  # the root's edges, with those still in the running first
    query: Query = nested(Query)
    # The game that PLAY_OUT plays.
    trial: State = nested(State)
    trial_secrets: Secrets = nested(Secrets)
    trial_log: Log = nested(Log)


@jitable
def choose_move(
    config: RuleConfig, state: State, seat: int, rng: Rng, workspace: Workspace, budget: int, temperature: float
) -> Move:
    """Returns the seat's move. At a temperature above 0, in trips, it makes worse moves too, but less often."""
    if is_forced(config, state):
        return bee_move(state, bitset.nth(bee_targets(config, state), 0))
    think(config, state, seat, rng, workspace, budget, temperature)
    if state.step == FIST:
        return Move(FIST, seat, pick_fist(workspace.fists, seat, temperature, rng), 0)
    edge = workspace.search.tree.edge[pick(workspace, temperature, rng)]
    return Move(edge.kind, seat, edge.first, edge.second)


@jitable
def think(
    config: RuleConfig, state: State, seat: int, rng: Rng, workspace: Workspace, budget: int, temperature: float
) -> None:
    """Searches for the seat's move, and leaves the findings in the tree or, at FIST, in `workspace.fists`."""
    search = workspace.search
    # With nobody singled out, all seats can use the same payoffs for their fists.
    prepare(config, state, search, NOBODY if state.step == FIST else seat)
    if state.step == FIST:
        solve_fists(config, state, search, workspace.fists, budget, seat)
        return
    simulations = _simulations_for(state, budget)
    begin_search(config, state, search, rng, width_for(simulations, temperature), temperature)
    add_edges(config, search, search.tree.node[0])
    halve(config, state, workspace, simulations)


@jitable
def _simulations_for(state: State, budget: int) -> int:
    """Returns the budget, raised at the steps where the network's first guesses are the least help."""
    if budget == 1:
        return 2 if state.step == ASSIGN else 1  # the two ways to assign the dice have no guess
    if state.round == 1 and (state.step == PROPOSE or state.step == CUT):
        budget += min(4 * budget, _MOST_FOR_THE_FIRST_SKY)
    return 2 * budget + _MORE_FOR_A_CUT if state.step == CUT else budget  # each cut has two piles to weigh


@jitable
def width_for(budget: int, temperature: float) -> int:
    return min(_WIDEST, 3 + int(sqrt(budget) + 8 * temperature))


@jitable
def begin_search(config: RuleConfig, state: State, search: Search, rng: Rng, width: int, temperature: float) -> None:
    """Makes the root, and lists its moves in `search.moves`."""
    tree, moves = search.tree, search.moves
    tree.nodes = tree.edges = tree.tables = 0
    search.rng.seed = bits(rng)
    determinize(config, state, search.secrets, rng)
    copy_into(search.state, state)
    list_moves(config, search, tree.node[add_node(config, search, NONE)], width)
    least = moves.value[best_from(moves, 0)] - _HOPELESS - 3 * temperature
    keep_best(moves, width)
    while moves.size > 2 and moves.value[moves.size - 1] < least:
        moves.size -= 1


@jitable
def simulate(config: RuleConfig, state: State, workspace: Workspace, edge: int) -> None:
    """Runs one simulation through that edge of the root.

    Fists that the search keeps coming to are solved, and no longer guessed at.
    """
    search, tree = workspace.search, workspace.search.tree
    if not has_room(tree):
        return
    node = tree.node[descend(config, state, search, edge)]
    node.arrivals += 1
    if search.state.step == FIST and node.arrivals == _SOLVED_AFTER:
        solve_fists(config, search.state, search, workspace.fists, _SOLVED_AFTER, search.net.scales.searcher)
        value_of_mix(workspace.fists, node.value)
    for step in range(tree.depth - 1, -1, -1):
        back_up(tree, tree.node[tree.path[step]], state.players)


@jitable
def halve(config: RuleConfig, state: State, workspace: Workspace, budget: int) -> None:
    """Shares the budget among the root's moves, dropping the worse half until `workspace.order[0]` is left."""
    tree, order = workspace.search.tree, workspace.order
    running = tree.edges
    for index in range(running):
        order[index] = index
    for stages in range(halvings(running), 0, -1):
        repeats = max(budget // (stages * running), 1 if budget >= 2 else 0)
        for index in range(min(budget, repeats * running)):
            simulate(config, state, workspace, order[index % running])
        budget -= repeats * running
        for index in range(1, running):
            while index and tree.edge[order[index]].gain > tree.edge[order[index - 1]].gain:
                order[index], order[index - 1] = order[index - 1], order[index]
                index -= 1
        running = (running + 1) // 2


@jitable
def pick(workspace: Workspace, temperature: float, rng: Rng) -> int:
    """Returns one of the root's edges."""
    tree, picked, total = workspace.search.tree, workspace.order[0], 0.0
    for index in range(tree.node[0].edges if temperature else 0):
        weight = edge_weight(workspace, index, temperature)
        total += weight
        if uniform(rng) * total < weight:
            picked = index
    return picked


@jitable
def edge_weight(workspace: Workspace, index: int, temperature: float) -> float:
    """Returns how likely that edge of the root is to be picked, beside the best one."""
    edges = workspace.search.tree.edge
    return approx_exp(min(0.0, edges[index].gain - edges[workspace.order[0]].gain) / temperature)


@jitable
def fist_weight(game: FistGame, fist: int, value: float, temperature: float) -> float:
    """Returns how likely a fist is to be picked, where `value` is what the seat's mixed strategy is worth."""
    if not temperature:
        return game.mix[fist]
    return game.mix[fist] + _STRAY_FISTS * temperature * approx_exp(min(0.0, game.expected[fist] - value) / temperature)


@jitable
def pick_fist(fists: Fists, seat: int, temperature: float, rng: Rng) -> int:
    """Draws a fist from the seat's mixed strategy, with worse fists mixed in."""
    game, picked, total = fists.game, 0, 0.0
    value = expect(game, seat, game.mix) if temperature else 0.0
    for fist in range(game.first[seat], game.first[seat + 1]):
        weight = fist_weight(game, fist, value, temperature)
        total += weight
        if uniform(rng) * total < weight:
            picked = fist - game.first[seat]
    return token_group.nth_part(fists.state.hand[seat], picked)
