"""Bees and fists by rule of thumb: expect each seat to play what its own bees need, but do not count on it."""

from bzzz.bots.easy.prices import ALL_COLOURS, Prices, branch_worth, comb_worth
from bzzz.bots.shortlist import Shortlist, add
from bzzz.rules import Numbers, State, Stream, groups, jitable, sets
from bzzz.rules.streams import random_part
from bzzz.rules.words import (
    BRANCH,
    COLOURS,
    COMB,
    DIRECT,
    HIVE,
    LEAST,
    LEAVE,
    PASS,
    PLACE,
    PUDDLE,
    RANGE,
)
from bzzz.rules.work import work_targets
from bzzz.rules.yields import flower_at, total_of, yield_at, yield_of


@jitable
def _helped(numbers: Numbers, flower: int, fist: int, hand: int, others: int) -> int:
    """The fist, with the tokens added that this flower asks for."""
    kind = numbers.kind[flower]
    if kind == DIRECT:
        return fist
    colours = numbers.against[flower] if kind == LEAST else numbers.colours[flower]
    lacking = numbers.low[flower] - total_of(fist + others, colours) if kind == RANGE else groups.MAX_COUNT
    for colour in range(COLOURS):
        if lacking > 0 and sets.has(colours, colour):
            more = min(lacking, groups.count(hand - fist, colour))
            fist += groups.of(colour, more)
            lacking -= more
    return fist


@jitable
def _needed(numbers: Numbers, state: State, seat: int) -> int:
    fist, places = 0, state.flowers[seat]
    while places:
        fist = _helped(numbers, flower_at(numbers, state, sets.nth(places, 0)), fist, state.hand[seat], 0)
        places &= places - 1
    return fist


@jitable
def _pollen(numbers: Numbers, state: State, places: int, played: int, consolation: float) -> float:
    total = 0.0
    while places:
        points = yield_at(numbers, state, sets.nth(places, 0), played)
        total += points if points else consolation
        places &= places - 1
    return total


@jitable
def _of_others(numbers: Numbers, state: State, seat: int) -> tuple[int, int]:
    """The tokens that the other seats need to play, and those that they hold."""
    needed = held = 0
    for other in range(state.players):
        if other != seat:
            needed += _needed(numbers, state, other)
            held += state.hand[other]
    return needed, held


@jitable
def _half(group: int) -> int:
    return (group >> 1) & 0x7F7F7F


@jitable
def list_work(numbers: Numbers, state: State, prices: Prices, seat: int, moves: Shortlist) -> None:
    """A bee in the puddle goes first, since it is free."""
    moves.size = 0
    add(moves, PASS, 0, 0, prices.kept_worker / max(1, state.workers[seat] - 1))
    origin = PUDDLE if state.puddle[seat] else HIVE
    targets = work_targets(numbers, state, seat, origin)
    if not targets:
        return
    add(moves, PLACE, origin, COMB, comb_worth(numbers, state, prices, seat))
    if sets.has(targets, BRANCH):
        add(moves, PLACE, origin, BRANCH, branch_worth(numbers, state, prices, seat))
    consolation = 1.1 * max(moves.worth[moves.size - 1], moves.worth[1], prices.kept_worker)
    needed, held = _of_others(numbers, state, seat)
    before, own, places = _needed(numbers, state, seat), state.flowers[seat], state.free
    already = _pollen(numbers, state, own, before + needed, consolation)
    while places:
        place = sets.nth(places, 0)
        places &= places - 1
        flower = flower_at(numbers, state, place)
        fist = _helped(numbers, flower, before, state.hand[seat], needed)
        worth = -prices.kept_token * total_of(fist - before, ALL_COLOURS)
        if fist != before:
            worth += _pollen(numbers, state, own, fist + needed, consolation) - already
        half = needed + _half(held - needed)
        for others, chance in ((needed, prices.trust), (half, 1 - prices.trust)):
            points = yield_of(numbers, flower, fist + others)
            worth += chance * (points if points else consolation)
        add(moves, PLACE, origin, place, worth)


@jitable
def list_leaves(numbers: Numbers, state: State, prices: Prices, seat: int, moves: Shortlist) -> None:
    """A bee that found no pollen goes first, while there is room."""
    moves.size = 0
    dry = state.flowers[seat] & ~state.paying
    if not dry:
        add(moves, LEAVE, sets.nth(state.flowers[seat], 0), HIVE, 0.0)
        return
    place = sets.nth(dry, 0)
    add(moves, LEAVE, place, PUDDLE, prices.kept_worker)
    add(moves, LEAVE, place, COMB, comb_worth(numbers, state, prices, seat))
    if state.on_branch < numbers.spaces:
        add(moves, LEAVE, place, BRANCH, branch_worth(numbers, state, prices, seat))


@jitable
def good_fist(numbers: Numbers, state: State, prices: Prices, seat: int, stream: Stream) -> int:
    """The best reply, a colour at a time, to a guess at the others' fists."""
    hand, own = state.hand[seat], state.flowers[seat]
    if not hand:
        return 0
    needed, held = _of_others(numbers, state, seat)
    others = needed + _half(random_part(stream, held - needed))
    fist, consolation = _needed(numbers, state, seat), 1.4 * prices.kept_worker
    for colour in range(COLOURS):
        if not groups.count(hand, colour):
            continue
        mine = theirs = 0
        for owner in range(state.players):
            places = state.flowers[owner]
            while places:
                place = sets.nth(places, 0)
                places &= places - 1
                flower = flower_at(numbers, state, place)
                if sets.has(numbers.colours[flower] | numbers.against[flower], colour):
                    mine, theirs = mine | (own & sets.only(place)), theirs | (~own & sets.only(place))
        rest, most = fist - groups.of(colour, groups.count(fist, colour)), -1e9
        for count in range(groups.count(hand, colour) + 1 if mine | theirs else 1):
            tried = rest + groups.of(colour, count)
            worth = _pollen(numbers, state, mine, tried + others, consolation) - count * prices.kept_token
            worth -= _pollen(numbers, state, theirs, tried + others, consolation) / (state.players - 1)
            if worth > most:
                fist, most = tried, worth
    return fist
