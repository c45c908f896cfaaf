"""Moves bees and closes fists by rule of thumb. It half expects each seat to play what its own bees need."""

from bzzz.bots.easy.prices import Prices, branch_value, comb_value
from bzzz.bots.runtime.move_list import ScoredMoves, add, best_from
from bzzz.rules import Move, Rng, RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.constants import (
    ALL_COLOURS,
    BRANCH,
    COLOURS,
    COMB,
    HIVE,
    LEAVE,
    PASS,
    PLACE,
    PUDDLE,
)
from bzzz.rules.places import open_places
from bzzz.rules.rng import random_part
from bzzz.rules.work import work_targets
from bzzz.rules.yields import depends_on, flower_at, tokens_wanted, total_of, yield_at, yield_of


@jitable
def _needed(config: RuleConfig, state: State, seat: int) -> int:
    fist, places = 0, state.flowers[seat]
    while places:
        fist += tokens_wanted(config, flower_at(config, state, bitset.nth(places, 0)), fist, state.hand[seat] - fist)
        places &= places - 1
    return fist


@jitable
def _pollen(config: RuleConfig, state: State, places: int, played: int, consolation: float) -> float:
    total = 0.0
    while places:
        points = yield_at(config, state, bitset.nth(places, 0), played)
        total += points if points else consolation
        places &= places - 1
    return total


@jitable
def _of_others(config: RuleConfig, state: State, seat: int) -> tuple[int, int]:
    """Returns the tokens that the other seats need to play, and those that they hold."""
    needed = held = 0
    for other in range(state.players):
        if other != seat:
            needed += _needed(config, state, other)
            held += state.hand[other]
    return needed, held


@jitable
def _half(group: int) -> int:
    return (group >> 1) & 0x7F7F7F


@jitable
def _add_comb_and_branch(config: RuleConfig, state: State, prices: Prices, like: Move, moves: ScoredMoves) -> None:
    """Adds moves like this one to the comb and to the branch, where there is room."""
    places = open_places(config, state)
    if bitset.has(places, COMB):
        add(moves, like.kind, like.origin, COMB, comb_value(config, state, prices, like.seat))
    if bitset.has(places, BRANCH):
        add(moves, like.kind, like.origin, BRANCH, branch_value(config, state, prices, like.seat))


@jitable
def list_work(config: RuleConfig, state: State, prices: Prices, seat: int, moves: ScoredMoves) -> None:
    """Lists the moves at work. A bee in the puddle goes first, since it is free."""
    moves.size = 0
    add(moves, PASS, 0, 0, prices.kept_worker / max(1, state.workers[seat] - 1))
    origin = PUDDLE if state.puddle[seat] else HIVE
    targets = work_targets(config, state, seat, origin)
    if not targets:
        return
    _add_comb_and_branch(config, state, prices, Move(PLACE, seat, origin, 0), moves)
    consolation = 1.1 * max(moves.value[best_from(moves, 0)], prices.kept_worker)
    needed, held = _of_others(config, state, seat)
    before, own, places = _needed(config, state, seat), state.flowers[seat], state.free
    already = _pollen(config, state, own, before + needed, consolation)
    while places:
        place = bitset.nth(places, 0)
        places &= places - 1
        flower = flower_at(config, state, place)
        fist = before + tokens_wanted(config, flower, before + needed, state.hand[seat] - before)
        value = -prices.kept_token * total_of(fist - before, ALL_COLOURS)
        if fist != before:
            value += _pollen(config, state, own, fist + needed, consolation) - already
        half = needed + _half(held - needed)
        for others, chance in ((needed, prices.trust), (half, 1 - prices.trust)):
            points = yield_of(config, flower, fist + others)
            value += chance * (points if points else consolation)
        add(moves, PLACE, origin, place, value)


@jitable
def list_leaves(config: RuleConfig, state: State, prices: Prices, seat: int, moves: ScoredMoves) -> None:
    """Lists the moves at the end of the day. A bee that found no pollen goes first, while there is room."""
    moves.size = 0
    dry = state.flowers[seat] & ~state.paying
    if not dry:
        add(moves, LEAVE, bitset.nth(state.flowers[seat], 0), HIVE, 0.0)
        return
    place = bitset.nth(dry, 0)
    add(moves, LEAVE, place, PUDDLE, prices.kept_worker)
    _add_comb_and_branch(config, state, prices, Move(LEAVE, seat, place, 0), moves)


@jitable
def good_fist(config: RuleConfig, state: State, prices: Prices, seat: int, rng: Rng) -> int:
    """Returns the best reply, a colour at a time, to a guess at the others' fists."""
    hand, own = state.hand[seat], state.flowers[seat]
    if not hand:
        return 0
    needed, held = _of_others(config, state, seat)
    others = needed + _half(random_part(rng, held - needed))
    fist, consolation = _needed(config, state, seat), 1.4 * prices.kept_worker
    for colour in range(COLOURS):
        if not token_group.count(hand, colour):
            continue
        mine = theirs = 0
        for owner in range(state.players):
            places = state.flowers[owner]
            while places:
                place = bitset.nth(places, 0)
                places &= places - 1
                flower = flower_at(config, state, place)
                if bitset.has(depends_on(config, flower), colour):
                    mine, theirs = mine | (own & bitset.only(place)), theirs | (~own & bitset.only(place))
        rest, most = fist - token_group.of(colour, token_group.count(fist, colour)), -1e9
        for count in range(token_group.count(hand, colour) + 1 if mine | theirs else 1):
            tried = rest + token_group.of(colour, count)
            value = _pollen(config, state, mine, tried + others, consolation) - count * prices.kept_token
            value -= _pollen(config, state, theirs, tried + others, consolation) / (state.players - 1)
            if value > most:
                fist, most = tried, value
    return fist
