"""Counting, numbering and sampling a seat's legal moves, without ever listing them.

The seat is one that may move. At ROLL it is ignored.
"""

from bzzz.rules import groups, sets
from bzzz.rules.evening import leave_targets
from bzzz.rules.marking import jitable
from bzzz.rules.places import shelters
from bzzz.rules.state import Move, Numbers, State
from bzzz.rules.streams import Stream, below, random_part
from bzzz.rules.words import (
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
from bzzz.rules.work import work_targets


@jitable
def asks_for_group(step: int) -> bool:
    return step == PROPOSE or step == RESPOND or step == CUT or step == FIST


@jitable
def group_bounds(state: State, seat: int) -> int:
    """Where a group is asked for, every part of this one is an answer."""
    if state.step == FIST:
        return state.hand[seat]
    return state.offer if state.step == RESPOND else state.sky


@jitable
def group_move(state: State, seat: int, group: int) -> Move:
    """The move that answers with this group. Leaving a proposal whole is a pass."""
    if state.step != RESPOND:
        return Move(state.step, seat, group, 0)
    return Move(PASS, seat, 0, 0) if group == state.offer else Move(TRIM, seat, group, 0)


@jitable
def count_moves(numbers: Numbers, state: State, seat: int) -> int:
    step = state.step
    if step == WORK:
        paid, free = work_targets(numbers, state, seat, HIVE), work_targets(numbers, state, seat, PUDDLE)
        return sets.size(paid) + sets.size(free) + 1
    if step == LEAVE:
        homeward = sets.size(state.flowers[seat] & state.paying)
        return homeward + (sets.size(state.flowers[seat]) - homeward) * sets.size(shelters(numbers, state))
    if step == ROLL:
        return sets.size(numbers.different_faces[0]) * sets.size(numbers.different_faces[1])
    if step == ASSIGN:
        return 1 if state.dice[0] == state.dice[1] else 2
    if step == CHOOSE:
        return 2
    return 0 if step == OVER else groups.count_parts(group_bounds(state, seat))


@jitable
def nth_move(numbers: Numbers, state: State, seat: int, index: int) -> Move:
    """`index` runs from 0 to `count_moves() - 1`."""
    step = state.step
    if step == WORK:
        return _nth_at_work(numbers, state, seat, index)
    if step == LEAVE:
        return _nth_leave(numbers, state, seat, index)
    if step == ROLL:
        first, second = numbers.different_faces[0], numbers.different_faces[1]
        faces = sets.size(second)
        return Move(ROLL, NOBODY, sets.nth(first, index // faces), sets.nth(second, index % faces))
    if step == ASSIGN:
        return Move(ASSIGN, seat, state.dice[index], state.dice[1 - index])
    if step == CHOOSE:
        return Move(CHOOSE, seat, index, 0)
    return group_move(state, seat, groups.nth_part(group_bounds(state, seat), index))


@jitable
def sample_move(numbers: Numbers, state: State, seat: int, stream: Stream) -> Move:
    """Every legal move is as likely as any other. That is not how dice fall: for those, see `chance.roll`."""
    if asks_for_group(state.step):
        return group_move(state, seat, random_part(stream, group_bounds(state, seat)))
    return nth_move(numbers, state, seat, below(stream, count_moves(numbers, state, seat)))


@jitable
def _nth_at_work(numbers: Numbers, state: State, seat: int, index: int) -> Move:
    for origin in (HIVE, PUDDLE):
        targets = work_targets(numbers, state, seat, origin)
        if index < sets.size(targets):
            return Move(PLACE, seat, origin, sets.nth(targets, index))
        index -= sets.size(targets)
    return Move(PASS, seat, 0, 0)


@jitable
def _nth_leave(numbers: Numbers, state: State, seat: int, index: int) -> Move:
    flowers = state.flowers[seat]
    while True:
        flower = sets.nth(flowers, 0)
        targets = leave_targets(numbers, state, flower)
        if index < sets.size(targets):
            return Move(LEAVE, seat, flower, sets.nth(targets, index))
        index -= sets.size(targets)
        flowers -= sets.only(flower)
