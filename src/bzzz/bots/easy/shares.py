"""Plays the share-out by rule of thumb: it asks for an even share, and trims whatever is more than one."""

from bzzz.bots.easy.prices import Prices
from bzzz.rules import Rng, State, bitset, jitable, token_group
from bzzz.rules.constants import COLOURS, HONEY, QUEEN, TOKENS, WORKERS
from bzzz.rules.rng import below
from bzzz.rules.turn_order import not_done


@jitable
def group_value(state: State, prices: Prices, seat: int, group: int) -> float:
    workers = token_group.count(group, WORKERS)
    busy = min(workers, max(0, state.hive[seat] - state.workers[seat]))
    value = token_group.count(group, HONEY) + token_group.count(group, QUEEN) * prices.queen
    value += busy * prices.worker + (workers - busy) * prices.kept_worker / (2 + state.workers[seat])
    for colour in range(COLOURS):
        count = token_group.count(group, colour)
        value += count * (prices.token + prices.control * (2 * token_group.count(state.hand[seat], colour) + count))
    return value


@jitable
def even_share(state: State, prices: Prices, seat: int) -> float:
    """Returns the worth of an even share.

    That is no part of the whole sky's worth, since no seat can use all its workers.
    """
    waiting = bitset.size(not_done(state))
    lower = upper = 0
    for token in range(TOKENS):
        count = token_group.count(state.sky, token)
        lower += token_group.of(token, count // waiting)
        upper += token_group.of(token, count % waiting)
    value = group_value(state, prices, seat, lower)
    return value + (group_value(state, prices, seat, lower + upper) - value) / waiting


@jitable
def gather(state: State, prices: Prices, seat: int, target: float, workers: int, rng: Rng) -> int:
    """Returns a group worth about `target`: up to so many workers, then one colour, then what else fits."""
    favourite, most = 0, -1
    for colour in range(COLOURS):
        held = 2 * token_group.count(state.hand[seat], colour) + token_group.count(state.sky, colour) + below(rng, 3)
        if held > most:
            favourite, most = colour, held
    group, value = 0, 0.0
    for token in (WORKERS, favourite, QUEEN, HONEY, (favourite + 1) % COLOURS, (favourite + 2) % COLOURS):
        there = token_group.count(state.sky, token)
        for _ in range(min(there, workers) if token == WORKERS else there):
            more = group_value(state, prices, seat, group + token_group.of(token, 1))
            if more > target and more - target >= (target - value) / 2:
                break
            group, value = group + token_group.of(token, 1), more
    return group


@jitable
def fair_group(state: State, prices: Prices, seat: int, rng: Rng) -> int:
    """Returns a group to propose, or to cut off."""
    waiting = bitset.size(not_done(state))
    workers = min(state.hive[seat], (token_group.count(state.sky, WORKERS) + waiting - 1) // waiting)
    target = even_share(state, prices, seat) * (prices.greed if waiting > 2 else 1.0)
    return gather(state, prices, seat, target, workers, rng)


@jitable
def trimmed(state: State, prices: Prices, seat: int) -> int:
    """Returns what to leave of the proposal. Leaving all of it is a pass."""
    best, most = state.offer, even_share(state, prices, seat) * prices.content
    for token in range(TOKENS):
        if token_group.count(state.offer, token):
            value = group_value(state, prices, seat, state.offer - token_group.of(token, 1))
            if value > most:
                best, most = state.offer - token_group.of(token, 1), value
    return best


@jitable
def better_pile(state: State, prices: Prices, seat: int) -> int:
    first = group_value(state, prices, seat, state.offer)
    return int(group_value(state, prices, seat, state.sky - state.offer) > first)
