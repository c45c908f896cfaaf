"""Grows the search tree. It ends where chance or a secret comes in: at the fists, and at the next round's roll."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.easy import policy as easy
from bzzz.bots.easy.prices import set_prices
from bzzz.bots.hard.bee_policy import list_bee_moves, play_on
from bzzz.bots.hard.network import Network, blend_weights, evaluate, largeness, target_gain
from bzzz.bots.hard.scales import set_scales
from bzzz.bots.hard.shares import Guess, fill_share_values, group_of, guess_answer, list_share_moves
from bzzz.bots.hard.tree import DEPTH, EDGES, NAIVE, NODES, NONE, TABLES, Node, Tree, back_up, key_of, next_edge
from bzzz.bots.hard.value import slope
from bzzz.bots.runtime.move_list import CAPACITY, ScoredMoves, add, add_new, keep_best, move_at
from bzzz.bots.runtime.structs import copy_into, nested
from bzzz.rules import Move, Rng, RuleConfig, Secrets, State, jitable
from bzzz.rules.constants import ASSIGN, CHOOSE, CUT, HIVE, LEAVE, NOBODY, PASS, PROPOSE, RESPOND, WORK

_WIDTH: Final = 6  # moves at a node, but for the root


@dataclass(slots=True)
class Search:
    net: Network = nested(Network)
    state: State = nested(State)
    secrets: Secrets = nested(Secrets)
    rng: Rng = nested(Rng)
    moves: ScoredMoves = nested(ScoredMoves)
    guess: Guess = nested(Guess)
    heuristic: easy.Workspace = nested(easy.Workspace)
    tree: Tree = nested(Tree)


@jitable
def prepare(config: RuleConfig, state: State, search: Search, searcher: int) -> None:
    blend_weights(search.net, largeness(config, state.players))
    set_scales(config, state, search.net.scales, searcher)
    set_prices(config, state, search.heuristic.prices)


@jitable
def has_room(tree: Tree) -> bool:
    """Says whether the tree has room for one more simulation."""
    return tree.nodes < NODES - DEPTH and tree.edges < EDGES - DEPTH * (_WIDTH + 1) - CAPACITY and tree.tables < TABLES


@jitable
def add_node(config: RuleConfig, search: Search, parent: int) -> int:
    """Adds a node for `search.state`, and returns its number.

    An answer to an offer takes its parent's evaluation, and the rest have their own.
    """
    state, tree, net = search.state, search.tree, search.net
    node = tree.node[tree.nodes]
    tree.nodes += 1
    node.key, node.seat, node.edges, node.arrivals = NONE, state.turn, NONE, 0
    if parent != NONE and (state.step == RESPOND or state.step == CHOOSE):
        node.table = tree.node[parent].table
        copy_into(node.base, tree.node[parent].base)
    else:
        evaluate(config, state, net)
        copy_into(node.base, net.value)
        if PROPOSE <= state.step <= CHOOSE:
            node.table = tree.tables
            tree.tables += 1
            fill_share_values(config, state, net, tree.table[node.table])
        elif state.step != ASSIGN and state.step != WORK and state.step != LEAVE:
            node.edges = 0
    copy_into(node.value, node.base)
    node.slope = slope(node.base, node.seat, state.players)
    return tree.nodes - 1


@jitable
def list_moves(config: RuleConfig, search: Search, node: Node, width: int) -> None:
    """Lists the node's moves in `search.moves`. For bees, this must follow the node's evaluation at once."""
    state, moves = search.state, search.moves
    if state.step == ASSIGN:
        moves.size = 0
        add(moves, ASSIGN, state.dice[0], state.dice[1], 0.0)
        add_new(moves, Move(ASSIGN, state.turn, state.dice[1], state.dice[0]), 0.0)
    elif state.step == WORK or state.step == LEAVE:
        list_bee_moves(config, state, search.net, moves)
    else:
        list_share_moves(config, state, search.tree.table[node.table], width, search.rng, search.guess, moves)


@jitable
def add_edges(config: RuleConfig, search: Search, node: Node) -> None:
    """Adds an edge for each of `search.moves`, and one for a rival's naive move."""
    state, tree, moves, players = search.state, search.tree, search.moves, search.state.players
    naive, searcher = Move(NONE, node.seat, 0, 0), search.net.scales.searcher
    if searcher != NOBODY and searcher != node.seat:
        naive = easy.heuristic_move(config, state, node.seat, search.rng, search.heuristic)
        bees = state.step == WORK or state.step == LEAVE
        add_new(moves, naive, target_gain(search.net, HIVE if naive.kind == PASS else naive.target) if bees else 0.0)
    node.first_edge, node.edges, node.naive = tree.edges, moves.size, NAIVE * (naive.kind != NONE)
    tree.edges += moves.size
    for index in range(moves.size):
        edge, move = tree.edge[node.first_edge + index], move_at(moves, index, node.seat)
        edge.kind, edge.first, edge.second, edge.child, edge.visits = move.kind, move.first, move.second, NONE, 0
        edge.naive = NAIVE * (move.kind == naive.kind and move.first == naive.first and move.second == naive.second)
        if PROPOSE <= state.step <= CHOOSE:
            guess_answer(config, state, tree.table[node.table], group_of(state, move), 0.0, search.guess)
            for seat in range(players):
                edge.guess[seat] = search.guess.gain[seat]
        else:
            for seat in range(players):
                edge.guess[seat] = moves.value[index] * (1.0 if seat == node.seat else -1 / (players - 1))
    back_up(tree, node, players)
    if state.step != RESPOND and state.step != CHOOSE:
        # The network's value already allows for good play, so the guesses must add nothing to it on the whole.
        for index in range(node.first_edge, tree.edges):
            for seat in range(players):
                tree.edge[index].guess[seat] -= tree.guessed[seat]
        back_up(tree, node, players)


@jitable
def descend(config: RuleConfig, root: State, search: Search, index: int) -> int:
    """Goes down from the root by that edge, until it has evaluated one new position or come to a leaf.

    It gives that node, and leaves its position in `search.state` and the way to it in the tree's path.
    """
    state, tree = search.state, search.tree
    copy_into(state, root)
    at = tree.depth = 0
    while tree.depth < DEPTH:
        edge, parent, evaluated = tree.edge[index], at, False
        tree.path[tree.depth] = at
        tree.depth += 1
        edge.visits += 1
        play_on(config, state, search.secrets, Move(edge.kind, state.turn, edge.first, edge.second))
        if edge.child == NONE:
            key = NONE if state.step == RESPOND or state.step == CHOOSE else key_of(state)
            edge.child = tree.by_key[key % NODES]
            if key == NONE or edge.child >= tree.nodes or tree.node[edge.child].key != key:
                edge.child, evaluated = add_node(config, search, parent), key != NONE
                if evaluated:
                    tree.node[edge.child].key, tree.by_key[key % NODES] = key, edge.child
        at = edge.child
        node = tree.node[at]
        if node.edges == NONE and not (evaluated and (state.step == PROPOSE or state.step == CUT)):
            list_moves(config, search, node, _WIDTH)
            keep_best(search.moves, _WIDTH)
            add_edges(config, search, node)
        if evaluated or node.edges == 0:
            break
        index = next_edge(tree, node)
    return at
