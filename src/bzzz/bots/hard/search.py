"""Choosing a move: sequential halving over the root's moves, and a mixed strategy for the fist."""

from dataclasses import dataclass
from math import sqrt
from typing import Final

from bzzz.bots.hard.bee_policy import bee_move, bee_targets, is_forced
from bzzz.bots.hard.fists import Fists, solve_fists
from bzzz.bots.hard.regret_matching import FistGame, draw, expect, normalise
from bzzz.bots.hard.scales import set_scales
from bzzz.bots.hard.simulation import Search, add_edges, add_node, has_room, list_moves, simulate
from bzzz.bots.hard.tree import NONE
from bzzz.bots.heuristics import approx_exp
from bzzz.bots.move_list import CAPACITY, best_from, halvings, keep_best
from bzzz.bots.runtime.records import copy_into, nested
from bzzz.rules import Move, Rng, RuleConfig, State, bitset, determinize, jitable, token_group
from bzzz.rules.constants import ASSIGN, FIST
from bzzz.rules.rng import bits, uniform
from bzzz.rules.state import zeros

_WIDEST: Final = 40
_HOPELESS: Final = 1.2  # trips behind the best guess
_STRAY_FISTS: Final = 0.1  # for each trip of temperature, the weight of a fist outside the mixed strategy


@dataclass(slots=True)
class Workspace:
    search: Search = nested(Search)
    fists: Fists = nested(Fists)
    order: list[int] = zeros(CAPACITY)  # the root's edges, with those still in the running first
    temperature: float = 0.0  # in trips. Above 0, worse moves are made too, the less often the more they lose


def choose_move(config: RuleConfig, state: State, seat: int, rng: Rng, workspace: Workspace, budget: int) -> Move:
    if is_forced(config, state):
        return bee_move(state, bitset.nth(bee_targets(config, state), 0))
    search, game = workspace.search, workspace.fists.game
    set_scales(config, state, search.net.scales)
    if state.step == FIST:
        solve_fists(config, state, search, workspace.fists, budget)
        if workspace.temperature:
            loosen(game, seat, workspace.temperature)
        return Move(FIST, seat, token_group.nth_part(state.hand[seat], draw(game, seat, rng)), 0)
    begin_search(config, state, search, rng, width_for(budget, workspace.temperature), workspace.temperature)
    add_edges(config, search, search.tree.node[0])
    halve(config, state, workspace, max(budget, 2) if state.step == ASSIGN else budget)
    edge = search.tree.edge[pick(workspace, workspace.temperature, rng)]
    return Move(edge.kind, seat, edge.first, edge.second)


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
def halve(config: RuleConfig, state: State, workspace: Workspace, budget: int) -> None:
    """Shares the budget among the root's moves, dropping the worse half until `workspace.order[0]` is left."""
    tree, order = workspace.search.tree, workspace.order
    running = tree.edges
    for index in range(running):
        order[index] = index
    for stages in range(halvings(running), 0, -1):
        repeats = max(budget // (stages * running), 1 if budget >= 2 else 0)
        for index in range(min(budget, repeats * running)):
            if has_room(tree):
                simulate(config, state, workspace.search, order[index % running])
        budget -= repeats * running
        for index in range(1, running):
            while index and tree.edge[order[index]].gain > tree.edge[order[index - 1]].gain:
                order[index], order[index - 1] = order[index - 1], order[index]
                index -= 1
        running = (running + 1) // 2


@jitable
def pick(workspace: Workspace, temperature: float, rng: Rng) -> int:
    """One of the root's edges."""
    tree, picked, total = workspace.search.tree, workspace.order[0], 0.0
    best = tree.edge[picked].gain
    for index in range(tree.node[0].edges if temperature else 0):
        weight = approx_exp(min(0.0, tree.edge[index].gain - best) / temperature)
        total += weight
        if uniform(rng) * total < weight:
            picked = index
    return picked


@jitable
def loosen(game: FistGame, seat: int, temperature: float) -> None:
    """Mixes worse fists into the seat's strategy."""
    value = expect(game, seat, game.mix)
    for fist in range(game.first[seat], game.first[seat + 1]):
        loss = min(0.0, game.expected[fist] - value)
        game.mix[fist] += _STRAY_FISTS * temperature * approx_exp(loss / temperature)
    normalise(game, seat, game.mix)
