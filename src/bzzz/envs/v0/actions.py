"""Splits moves into actions. A group takes one action for each kind of token on offer, and any other move takes one.

A draft is a group being built: an int that holds the group so far and, above it, how many kinds are settled. It is 0
between moves.
"""

from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

from bzzz.game.convert import place_name, unpack
from bzzz.game.group import Group
from bzzz.game.ruleset.model import Ruleset
from bzzz.rules import Move, RuleConfig, State, bitset, jitable, token_group
from bzzz.rules.bounds import largest_sky
from bzzz.rules.constants import (
    ASSIGN,
    CHOOSE,
    COMB,
    HIVE,
    LEAVE,
    PASS,
    PLACE,
    PUDDLE,
    RESPOND,
    TOKENS,
    WORK,
)
from bzzz.rules.end_of_day import leave_targets
from bzzz.rules.legal import asks_for_group, group_bounds, group_move
from bzzz.rules.state import zeros
from bzzz.rules.work import work_targets

_PASS: Final = 0
_MORE_HONEY: Final = 1
_MORE_WORKERS: Final = 2
_PILES: Final = 3
# The places that are not flowers are numbered in a row: comb, branch, puddle, hive.
_EXITS: Final = HIVE - COMB + 1
_SETTLED: Final = 8 * TOKENS


@dataclass(slots=True)
class ActionOffsets:
    """These numbers say where each run of actions starts."""

    tokens: list[int] = zeros(TOKENS)
    from_hive: int = 0
    from_puddle: int = 0
    leave: int = 0


def most_tokens(ruleset: Ruleset) -> Group:
    """Returns the most of each kind that a group can hold."""
    return unpack(largest_sky(ruleset.numbers))


def number_actions(ruleset: Ruleset) -> tuple[ActionOffsets, tuple[str, ...]]:
    """Numbers the actions, and returns their offsets and their names."""
    offsets, names = ActionOffsets(), ["pass", "assign more honey", "assign more workers", "choose 0", "choose 1"]
    for token, (kind, most) in enumerate(most_tokens(ruleset).to_json().items()):
        offsets.tokens[token] = len(names)
        names += [f"{kind} {count}" for count in range(most + 1)]
    flowers, exits = ruleset.flower_places, [place_name(ruleset, COMB + index) for index in range(_EXITS)]
    offsets.from_hive = len(names)
    names += [f"place hive {target}" for target in (*flowers, *exits[: HIVE - COMB])]
    offsets.from_puddle = len(names)
    names += [f"place puddle {target}" for target in (*flowers, *exits[: PUDDLE - COMB])]
    offsets.leave = len(names)
    names += [f"leave {flower} {target}" for flower in flowers for target in exits]
    return offsets, tuple(names)


@jitable
def group_of(draft: int) -> int:
    return draft & ((1 << _SETTLED) - 1)


@jitable
def asked_token(bounds: int, draft: int) -> int:
    """Returns the first kind on offer that is not settled, or TOKENS if there is none."""
    settled = 8 * (draft >> _SETTLED)
    left = bounds >> settled << settled
    return bitset.nth(left, 0) // 8 if left else TOKENS


@jitable
def mark_legal(
    config: RuleConfig, offsets: ActionOffsets, state: State, seat: int, draft: int, mask: NDArray[np.int8]
) -> None:
    """Sets the legal actions of a seat that may move, in a mask of zeros."""
    step = state.step
    if asks_for_group(step):
        bounds = group_bounds(state, seat)
        token = asked_token(bounds, draft)
        mask[_PASS] = bounds == 0 or (step == RESPOND and draft == 0)
        if token < TOKENS:
            most = token_group.count(bounds, token)
            # A proposal left whole is a pass, and that has its own action.
            if step == RESPOND and group_of(draft) + token_group.of(token, most) == bounds:
                most -= 1
            for count in range(most + 1):
                mask[offsets.tokens[token] + count] = 1
    elif step == WORK:
        mask[_PASS] = 1
        for origin, start in ((HIVE, offsets.from_hive), (PUDDLE, offsets.from_puddle)):
            targets = work_targets(config, state, seat, origin)
            while targets:
                mask[start + _slot(config, bitset.nth(targets, 0))] = 1
                targets &= targets - 1
    elif step == LEAVE:
        flowers = state.flowers[seat]
        while flowers:
            flower = bitset.nth(flowers, 0)
            targets = leave_targets(config, state, flower)
            for index in range(_EXITS):
                mask[offsets.leave + flower * _EXITS + index] = bitset.has(targets, COMB + index)
            flowers &= flowers - 1
    elif step == ASSIGN:
        mask[_MORE_HONEY] = 1
        mask[_MORE_WORKERS] = state.dice[0] != state.dice[1]
    elif step == CHOOSE:
        mask[_PILES] = mask[_PILES + 1] = 1


@jitable
def apply_action(
    config: RuleConfig, offsets: ActionOffsets, state: State, seat: int, draft: int, action: int
) -> tuple[int, Move]:
    """Returns the draft after a legal action, and the move. The move is complete only if the draft is 0."""
    if action == _PASS:
        return 0, Move(PASS, seat, 0, 0) if state.step == WORK else group_move(state, seat, group_bounds(state, seat))
    if action >= offsets.leave:
        index = action - offsets.leave
        return 0, Move(LEAVE, seat, index // _EXITS, COMB + index % _EXITS)
    if action >= offsets.from_puddle:
        return 0, Move(PLACE, seat, PUDDLE, _place(config, action - offsets.from_puddle))
    if action >= offsets.from_hive:
        return 0, Move(PLACE, seat, HIVE, _place(config, action - offsets.from_hive))
    if action >= offsets.tokens[0]:
        bounds = group_bounds(state, seat)
        token = asked_token(bounds, draft)
        group = group_of(draft) + token_group.of(token, action - offsets.tokens[token])
        draft = group + ((token + 1) << _SETTLED)
        return draft if asked_token(bounds, draft) < TOKENS else 0, group_move(state, seat, group)
    if action >= _PILES:
        return 0, Move(CHOOSE, seat, action - _PILES, 0)
    low, high = min(state.dice[0], state.dice[1]), max(state.dice[0], state.dice[1])
    return 0, Move(ASSIGN, seat, high, low) if action == _MORE_HONEY else Move(ASSIGN, seat, low, high)


def actions_for(config: RuleConfig, offsets: ActionOffsets, state: State, move: Move) -> list[int]:
    """Returns the actions that make a legal move."""
    if move.kind == LEAVE:
        return [offsets.leave + move.origin * _EXITS + move.target - COMB]
    if move.kind == PLACE:
        return [(offsets.from_hive if move.origin == HIVE else offsets.from_puddle) + _slot(config, move.target)]
    if move.kind == CHOOSE:
        return [_PILES + move.pile]
    if move.kind == ASSIGN:
        return [_MORE_HONEY if move.honey >= move.workers else _MORE_WORKERS]
    bounds = 0 if move.kind == PASS else group_bounds(state, move.seat)
    offered = [token for token in range(TOKENS) if token_group.count(bounds, token)]
    return [offsets.tokens[token] + token_group.count(move.group, token) for token in offered] or [_PASS]


@jitable
def _slot(config: RuleConfig, place: int) -> int:
    """Returns a place's position in a run of `place` actions, where the comb follows the ruleset's last flower."""
    return place if place < COMB else place - COMB + config.fixed + config.face_up


@jitable
def _place(config: RuleConfig, slot: int) -> int:
    flowers = config.fixed + config.face_up
    return slot if slot < flowers else slot - flowers + COMB
