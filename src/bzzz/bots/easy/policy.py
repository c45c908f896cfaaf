"""Chooses the move that `easy` makes, which `hard` also expects of its rivals now and then."""

from dataclasses import dataclass

from bzzz.bots.easy.bees import good_fist, list_leaves, list_work
from bzzz.bots.easy.prices import Prices, set_prices
from bzzz.bots.easy.shares import better_pile, fair_group, trimmed
from bzzz.bots.runtime.move_list import ScoredMoves, best_from, move_at
from bzzz.bots.runtime.structs import nested
from bzzz.rules import Move, Rng, RuleConfig, State, jitable
from bzzz.rules.constants import ASSIGN, CHOOSE, FIST, LEAVE, RESPOND, WORK
from bzzz.rules.legal import group_move


@dataclass(slots=True)
class Workspace:
    prices: Prices = nested(Prices)
    moves: ScoredMoves = nested(ScoredMoves)


def choose_move(
    config: RuleConfig, state: State, seat: int, rng: Rng, workspace: Workspace, budget: int, temperature: float
) -> Move:
    set_prices(config, state, workspace.prices)
    return heuristic_move(config, state, seat, rng, workspace)


@jitable
def heuristic_move(config: RuleConfig, state: State, seat: int, rng: Rng, workspace: Workspace) -> Move:
    step, prices = state.step, workspace.prices
    if step == WORK or step == LEAVE:
        if step == WORK:
            list_work(config, state, prices, seat, workspace.moves)
        else:
            list_leaves(config, state, prices, seat, workspace.moves)
        return move_at(workspace.moves, best_from(workspace.moves, 0), seat)
    if step == FIST:
        return Move(FIST, seat, good_fist(config, state, prices, seat, rng), 0)
    if step == CHOOSE:
        return Move(CHOOSE, seat, better_pile(state, prices, seat), 0)
    if step == ASSIGN:
        low, high = min(state.dice[0], state.dice[1]), max(state.dice[0], state.dice[1])
        wants_workers = state.hive[seat] > state.workers[seat]
        return Move(ASSIGN, seat, low, high) if wants_workers else Move(ASSIGN, seat, high, low)
    group = trimmed(state, prices, seat) if step == RESPOND else fair_group(state, prices, seat, rng)
    return group_move(state, seat, group)
