"""Counts, numbers and samples a seat's legal moves, without ever listing them.

The seat is one that may move. At ROLL it is ignored.
"""

from bzzz.rules import bitset, token_group
from bzzz.rules.chance import roll
from bzzz.rules.constants import (
    ASSIGN,
    CHOOSE,
    CUT,
    FIST,
    HIVE,
    LEAVE,
    NOBODY,
    OVER,
    PASS,
    PLACE,
    PROPOSE,
    PUDDLE,
    RESPOND,
    ROLL,
    TRIM,
    WORK,
)
from bzzz.rules.end_of_day import leave_targets
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.places import open_places
from bzzz.rules.rng import Rng, below, bits, random_part
from bzzz.rules.state import Move, RuleConfig, State
from bzzz.rules.work import work_targets


@jitable
def asks_for_group(step: int) -> bool:
    return step == PROPOSE or step == RESPOND or step == CUT or step == FIST


@jitable
def group_bounds(state: State, seat: int) -> int:
    """Returns the group of which every part is an answer, at a step that asks for one."""
    if state.step == FIST:
        return state.hand[seat]
    return state.offer if state.step == RESPOND else state.sky


@jitable
def group_move(state: State, seat: int, group: int) -> Move:
    """Returns the move that answers with this group. Leaving a proposal whole is a pass."""
    if state.step != RESPOND:
        return Move(state.step, seat, group, 0)
    return Move(PASS, seat, 0, 0) if group == state.offer else Move(TRIM, seat, group, 0)


@jitable
def count_moves(config: RuleConfig, state: State, seat: int) -> int:
    step = state.step
    if step == WORK:
        paid, free = work_targets(config, state, seat, HIVE), work_targets(config, state, seat, PUDDLE)
        return bitset.size(paid) + bitset.size(free) + 1
    if step == LEAVE:
        homeward = bitset.size(state.flowers[seat] & state.paying)
        return homeward + (bitset.size(state.flowers[seat]) - homeward) * bitset.size(open_places(config, state))
    if step == ROLL:
        return bitset.size(config.different_faces[0]) * bitset.size(config.different_faces[1])
    if step == ASSIGN:
        return 1 if state.dice[0] == state.dice[1] else 2
    if step == CHOOSE:
        return 2
    return 0 if step == OVER else token_group.count_parts(group_bounds(state, seat))


@jitable
def nth_move(config: RuleConfig, state: State, seat: int, index: int) -> Move:
    """Returns the legal move of that index, which runs from 0 to `count_moves() - 1`."""
    step = state.step
    if step == WORK:
        return _nth_at_work(config, state, seat, index)
    if step == LEAVE:
        return _nth_leave(config, state, seat, index)
    if step == ROLL:
        first, second = config.different_faces[0], config.different_faces[1]
        faces = bitset.size(second)
        return Move(ROLL, NOBODY, bitset.nth(first, index // faces), bitset.nth(second, index % faces))
    if step == ASSIGN:
        return Move(ASSIGN, seat, state.dice[index], state.dice[1 - index])
    if step == CHOOSE:
        return Move(CHOOSE, seat, index, 0)
    return group_move(state, seat, token_group.nth_part(group_bounds(state, seat), index))


@jitable
def sample_move(config: RuleConfig, state: State, seat: int, rng: Rng) -> Move:
    """Draws a roll as the dice fall, and any other move evenly among those that are legal."""
    if state.step == ROLL:
        return roll(config, state, bits(rng))
    if asks_for_group(state.step):
        return group_move(state, seat, random_part(rng, group_bounds(state, seat)))
    return nth_move(config, state, seat, below(rng, count_moves(config, state, seat)))


@jitable
def _nth_at_work(config: RuleConfig, state: State, seat: int, index: int) -> Move:
    for origin in (HIVE, PUDDLE):
        targets = work_targets(config, state, seat, origin)
        if index < bitset.size(targets):
            return Move(PLACE, seat, origin, bitset.nth(targets, index))
        index -= bitset.size(targets)
    return Move(PASS, seat, 0, 0)


@jitable
def _nth_leave(config: RuleConfig, state: State, seat: int, index: int) -> Move:
    flowers = state.flowers[seat]
    while True:
        flower = bitset.nth(flowers, 0)
        targets = leave_targets(config, state, flower)
        if index < bitset.size(targets):
            return Move(LEAVE, seat, flower, bitset.nth(targets, index))
        index -= bitset.size(targets)
        flowers -= bitset.only(flower)
