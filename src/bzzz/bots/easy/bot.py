"""The move that `easy` makes, which is also how `medium` imagines everyone to play."""

from dataclasses import dataclass

from bzzz.bots.easy.bees import good_fist, list_leaves, list_work
from bzzz.bots.easy.prices import Prices, set_prices
from bzzz.bots.easy.shares import better_pile, fair_group, trimmed
from bzzz.bots.memory import part
from bzzz.bots.shortlist import Shortlist, best_from, move_at
from bzzz.rules import Move, Rng, RuleConfig, State, jitable
from bzzz.rules.constants import ASSIGN, CHOOSE, FIST, LEAVE, RESPOND, WORK
from bzzz.rules.legal import group_move


@dataclass(slots=True)
class Mind:
    prices: Prices = part(Prices)
    moves: Shortlist = part(Shortlist)


def answer(config: RuleConfig, state: State, seat: int, rng: Rng, mind: Mind, budget: int) -> Move:
    set_prices(config, state, mind.prices)
    return by_thumb(config, state, seat, rng, mind)


@jitable
def by_thumb(config: RuleConfig, state: State, seat: int, rng: Rng, mind: Mind) -> Move:
    step, prices = state.step, mind.prices
    if step == WORK or step == LEAVE:
        if step == WORK:
            list_work(config, state, prices, seat, mind.moves)
        else:
            list_leaves(config, state, prices, seat, mind.moves)
        return move_at(mind.moves, best_from(mind.moves, 0), seat)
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
