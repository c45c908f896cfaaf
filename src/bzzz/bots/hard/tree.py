"""Defines a search tree in which every seat makes better moves more often than worse ones (a quantal response).

A node's value is the mean of its moves' values, weighed by a softmax of what they gain the seat to move. A move that
has not been tried counts at its first guess.
"""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.easy.heuristics import approx_exp
from bzzz.bots.hard.shares import ShareValues
from bzzz.bots.hard.value import Value, local_sharpness, utility
from bzzz.bots.runtime.structs import floats, nested, structs
from bzzz.rules import State, jitable
from bzzz.rules.constants import MAX_PLAYERS
from bzzz.rules.rng import derive
from bzzz.rules.state import zeros

NODES: Final = 1 << 14
EDGES: Final = 5 * NODES
TABLES: Final = NODES // 8
DEPTH: Final = 128
NONE: Final = -1
# How often the searcher expects a rival to follow `easy`'s rules of thumb instead. Of two sound moves it then prefers
# the one that punishes simple play, which costs little against strong rivals and gains much against weak ones.
NAIVE: Final = 0.15
# In trips. Moves are tried at this temperature, and weighed at a third of it.
_TEMPERATURE: Final = 0.21
_GUESS_VISITS: Final = 0.3  # a first guess counts as so many visits
_GUESS_TRUST: Final = 0.5  # the less this is, the more the errors of tried moves' guesses are expected of the untried


@dataclass(slots=True)
class Edge:
    kind: int = 0
    first: int = 0
    second: int = 0
    child: int = 0
    visits: int = 0
    guess: list[float] = floats(MAX_PLAYERS)  # what each seat gains over the node's `base`, in trips
    gain: float = 0.0  # what the seat to move gains, by the guess and the search together
    weight: float = 0.0
    naive: float = 0.0  # the chance that it is made whatever it gains
    share: float = 0.0  # the chance that it is made


@dataclass(slots=True)
class Node:
    key: int = 0
    seat: int = 0
    first_edge: int = 0
    edges: int = 0  # NONE until they are listed, and 0 at a leaf
    table: int = 0  # in the share-out, which ShareValues apply
    arrivals: int = 0  # of simulations that ended here
    slope: float = 0.0
    naive: float = 0.0  # the sum of its edges'
    base: Value = nested(Value)
    value: Value = nested(Value)


@dataclass(slots=True)
class Tree:
    nodes: int = 0
    edges: int = 0
    tables: int = 0
    node: list[Node] = structs(Node, NODES)
    edge: list[Edge] = structs(Edge, EDGES)
    table: list[ShareValues] = structs(ShareValues, TABLES)
    by_key: list[int] = zeros(NODES)  # many ways through a share-out end alike, and share one node
    depth: int = 0
    path: list[int] = zeros(DEPTH)
    guessed: list[float] = floats(MAX_PLAYERS)


@jitable
def key_of(state: State) -> int:
    """Tells apart the positions of one round that have no offer on the table."""
    key = derive(state.sky, ((state.done * 16 + state.step) * 8 + state.turn) * 8 + state.queen + 1)
    for seat in range(state.players):
        key = derive(key + state.hand[seat], state.flowers[seat] + (state.score[seat] << 28))
        key += (state.workers[seat] * 32 + state.hive[seat]) * 32 + state.puddle[seat]
    for cell in range(state.in_comb):
        key = derive(key, state.comb[cell])
    for space in range(state.on_branch):
        key = derive(key, state.branch[space] + MAX_PLAYERS)
    return derive(key, state.combs_finished)


@jitable
def next_edge(tree: Tree, node: Node) -> int:
    """Returns the edge to try next, so that each is tried about as often as its weight says."""
    best, most = node.first_edge, -1.0
    for index in range(node.first_edge, node.first_edge + node.edges):
        edge = tree.edge[index]
        urge = max(edge.weight, 2 * edge.naive)
        if urge > most * (1 + edge.visits):
            best, most = index, urge / (1 + edge.visits)
    return best


@jitable
def back_up(tree: Tree, node: Node, players: int) -> None:
    """Works out the node's value, and its moves' gains and weights, from its children."""
    seat, base, value, start, stop = node.seat, node.base, node.value, node.first_edge, node.first_edge + node.edges
    error = tried = 0.0
    for index in range(start, stop):
        edge = tree.edge[index]
        edge.gain = edge.guess[seat]
        if edge.child != NONE:
            found = (utility(tree.node[edge.child].value, seat) - utility(base, seat)) / node.slope
            trust = edge.visits / (edge.visits + _GUESS_VISITS)
            edge.gain += trust * (found - edge.guess[seat])
            error, tried = error + edge.weight * (edge.gain - edge.guess[seat]), tried + edge.weight * trust
    highest, total = -1e30, 0.0
    for index in range(start, stop):
        edge = tree.edge[index]
        edge.gain += error / (tried + _GUESS_TRUST) * _GUESS_VISITS / (edge.visits + _GUESS_VISITS)
        highest = max(highest, edge.gain)
    for index in range(start, stop):
        edge = tree.edge[index]
        edge.weight = approx_exp((edge.gain - highest) / _TEMPERATURE)
        total += edge.weight * edge.weight * edge.weight

    # First the children's part, then the guesses', less what the children have shown the guesses to be out by.
    tried = 0.0
    for other in range(players):
        value.chance[other] = value.lead[other] = tree.guessed[other] = 0.0
    for index in range(start, stop):
        edge = tree.edge[index]
        edge.share = edge.naive + (1 - node.naive) * edge.weight * edge.weight * edge.weight / total
        tried += edge.share * edge.visits / (edge.visits + _GUESS_VISITS)
    spread = 1 + (1 - tried) / (tried + _GUESS_TRUST)
    for index in range(start, stop):
        edge = tree.edge[index]
        found = edge.share * spread * edge.visits / (edge.visits + _GUESS_VISITS)
        for other in range(players):
            tree.guessed[other] += (edge.share - found) * edge.guess[other]
        if edge.child != NONE:
            child = tree.node[edge.child].value
            for other in range(players):
                value.chance[other] += found * (child.chance[other] - base.chance[other])
                value.lead[other] += found * (child.lead[other] - base.lead[other])
    mean = 0.0
    for other in range(players):
        mean += base.chance[other] * tree.guessed[other]
    for other in range(players):
        value.chance[other] += base.chance[other] * (1 + local_sharpness(base) * (tree.guessed[other] - mean))
        value.lead[other] += base.lead[other] + tree.guessed[other]
