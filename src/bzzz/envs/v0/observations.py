"""Writes what a seat sees as one array, from the public state and the seat's own group, so it holds no secret."""

from dataclasses import dataclass, fields
from typing import Final

import numpy as np
from numpy.typing import NDArray

from bzzz.envs.v0.actions import asked_token, group_of, most_tokens
from bzzz.envs.v0.intrinsics import write_bytes
from bzzz.game.ruleset.model import Ruleset
from bzzz.rules import RuleConfig, State, bitset, jitable, to_move, token_group
from bzzz.rules.bounds import highest_yield, most_points
from bzzz.rules.branch import branch_prize
from bzzz.rules.comb import present_comb
from bzzz.rules.constants import (
    CHOOSE,
    COLOURS,
    FIST,
    HONEY,
    LEAVE,
    NO_CARD,
    NOBODY,
    OVER,
    PROPOSE,
    RESPOND,
    ROLL,
    TOKENS,
)
from bzzz.rules.legal import asks_for_group, group_bounds
from bzzz.rules.rounds import harvests_left, is_last_round
from bzzz.rules.yields import yield_at

# Powers of two, so that scaled numbers are exact.
UNIT: Final = 1 / 8
_SCORE_UNIT: Final = 1 / 64
_FLAG: Final = 8  # a count that is 1 once scaled

# The first fields are the same size in every game, and compiled code writes fastest to constant places.
_ASKED: Final = OVER + 1
_OWN: Final = _ASKED + TOKENS
_SKY: Final = _OWN + TOKENS
_OFFER: Final = _SKY + TOKENS
_DICE: Final = _OFFER + TOKENS
_PLAYED: Final = _DICE + 2
_TIME: Final = _PLAYED + COLOURS
_SEATS: Final = _TIME + 3
_SEAT: Final = 16


@dataclass(slots=True)
class FieldOffsets:
    """These numbers say where the other fields start. A field that the ruleset does not need has 0."""

    branch: int = 0
    spaces_taken: int = 0
    comb: int = 0
    bees: int = 0
    yields: int = 0
    season: int = 0
    shown: int = 0
    proposer: int = 0
    combs_finished: int = 0
    more_cells: int = 0
    branch_bees: int = 0
    branch_prizes: int = 0


def field_limits(ruleset: Ruleset, players: int) -> dict[str, NDArray[np.float32]]:
    """Returns the fields in order, each as an array of its highest values."""
    most = np.array(most_tokens(ruleset)) * UNIT
    bees, places, rounds = ruleset.bees[players], len(ruleset.flower_places), ruleset.game.max_rounds
    workers, colours = most_tokens(ruleset).workers * rounds, most[:COLOURS]
    seat = [*[1] * 5, most_points(ruleset.numbers) * _SCORE_UNIT, bees * UNIT, bees * UNIT, *most[: HONEY + 1]]
    limits = {
        "step": np.ones(OVER + 1),
        "asked": np.ones(TOKENS),
        "own": most,
        "sky": most,
        "offer": most,
        "dice": np.full(2, most[HONEY]),
        "played": colours,
        "time": np.array([rounds * UNIT, ruleset.season.in_play * UNIT, 1]),
        "seats": np.tile([*seat, workers * UNIT, *colours], (players, 1)),
        "branch": np.full(players, sum(ruleset.branch.spaces) * UNIT),
        "spaces_taken": np.array([len(ruleset.branch.spaces) * UNIT]),
        "comb": np.ones((ruleset.comb.cells, players)),
        "bees": np.ones((places, players)),
        "yields": np.full(places, highest_yield(ruleset.numbers) * UNIT),
        "season": np.ones((ruleset.season.face_up, len(ruleset.cards))),
        "shown": np.ones(len(ruleset.cards)),
        **_reading_limits(ruleset, players),
    }
    # Libraries that rescale by the limits divide by them.
    return {name: np.maximum(limit, UNIT).astype(np.float32) for name, limit in limits.items()}


def _reading_limits(ruleset: Ruleset, players: int) -> dict[str, NDArray[np.float64]]:
    """Returns the fields that only other readings need. They come last, so that the rest keep their places."""
    config, limits = ruleset.numbers, {}
    if config.until_all_pass or config.after_taker:
        limits["proposer"] = np.ones(players)
    if config.combs + config.closes > 1:
        limits["combs_finished"] = np.ones(config.combs + config.closes)
    if more := max(config.cells) - config.cells[0]:
        limits["more_cells"] = np.ones((more, players))
    if config.branch_prizes and config.spaces:
        limits["branch_bees"] = np.ones((config.spaces, players))
        limits["branch_prizes"] = np.full(players, max(ruleset.branch.prizes) * UNIT)
    return limits


def field_slices(limits: dict[str, NDArray[np.float32]]) -> tuple[FieldOffsets, dict[str, slice]]:
    slices, start = {}, 0
    for name, limit in limits.items():
        slices[name] = slice(start, start + limit.size)
        start += limit.size
    starts = {field.name: slices[field.name].start for field in fields(FieldOffsets) if field.name in slices}
    return FieldOffsets(**starts), slices


@jitable
def own_group(state: State, seat: int, draft: int, fist: int) -> int:
    """Returns all that a seat knows and the others do not: its draft, or the fist that it has closed."""
    if state.step == FIST and bitset.has(state.done, seat):
        return fist
    return draft if seat == state.turn else 0


@jitable
def write_observation(
    config: RuleConfig, offsets: FieldOffsets, state: State, seat: int, own: int, out: NDArray[np.float32]
) -> None:
    """Fills an array of zeros. `own` is this seat's draft or its closed fist."""
    step, movers = state.step, to_move(state)
    out[step] = 1
    write_draft(group_bounds(state, seat) if asks_for_group(step) and bitset.has(movers, seat) else 0, own, out)
    offered = step == RESPOND or step == CHOOSE
    played = state.played
    write_bytes(out, _SKY, state.sky, TOKENS, UNIT)
    write_bytes(out, _OFFER, state.offer if offered else 0, TOKENS, UNIT)
    if step != ROLL:
        out[_DICE], out[_DICE + 1] = _scaled(state.dice[0]), _scaled(state.dice[1])
    write_bytes(out, _PLAYED, played, COLOURS, UNIT)
    out[_TIME] = _scaled(state.round)
    out[_TIME + 1] = _scaled(harvests_left(state))
    out[_TIME + 2] = is_last_round(config, state)

    players, owner = state.players, state.owner if offered else NOBODY
    taken = ones = twos = fours = 0  # sets of places: those with a bee, and each bit of its owner's row
    for row in range(players):
        other = row + seat if row + seat < players else row + seat - players
        # Each half of the row is packed as bytes and written at once. Scores and workers can outgrow a byte.
        flags = (
            bitset.has(movers, other)
            | (other == state.starter) << 8
            | (other == state.queen) << 16
            | (other == owner) << 24
            | bitset.has(state.done, other) << 32
        )
        at = _SEATS + _SEAT * row
        write_bytes(out, at, flags * _FLAG | state.hive[other] << 48 | state.puddle[other] << 56, 8, UNIT)
        write_bytes(out, at + 8, state.hand[other] | state.opened[other] << 40, 8, UNIT)
        out[at + 5] = state.score[other] * _SCORE_UNIT
        out[at + 12] = _scaled(state.workers[other])
        flowers = state.flowers[other]
        taken |= flowers
        ones, twos, fours = ones | flowers * (row & 1), twos | flowers * (row >> 1 & 1), fours | flowers * (row >> 2)

    # Mispredicted branches are slow, so loops are few, or as long in one game as in the next.
    while taken:
        place = bitset.nth(taken, 0)
        row = (ones >> place & 1) + 2 * (twos >> place & 1) + 4 * (fours >> place & 1)
        out[offsets.bees + place * players + row] = 1
        if step == LEAVE:
            out[offsets.yields + place] = _scaled(yield_at(config, state, place, played))
        taken &= taken - 1
    for space in range(config.spaces):
        points = config.space[space] * (space < state.on_branch)
        out[offsets.branch + _row(state, seat, state.branch[space])] += _scaled(points)
    out[offsets.spaces_taken] = _scaled(state.on_branch)
    for cell in range(config.cells[0]):
        out[offsets.comb + cell * players + _row(state, seat, state.comb[cell])] = cell < state.in_comb
    for cell in range(config.cells[0], state.in_comb):
        out[offsets.more_cells + (cell - config.cells[0]) * players + _row(state, seat, state.comb[cell])] = 1
    for place in range(config.face_up):
        if state.season[place] != NO_CARD:
            out[offsets.season + place * config.cards + state.season[place]] = 1
    _write_shown(state, config.cards, out, offsets.shown)
    if offsets.proposer or offsets.combs_finished or offsets.branch_bees:
        _write_readings(config, offsets, state, seat, out)


@jitable
def write_draft(bounds: int, own: int, out: NDArray[np.float32]) -> None:
    """Writes the only fields that change while a group is being built."""
    write_bytes(out, _ASKED, token_group.of(asked_token(bounds, own), 1), TOKENS, 1.0)
    write_bytes(out, _OWN, group_of(own), TOKENS, UNIT)


@jitable
def _write_shown(state: State, cards: int, out: NDArray[np.float32], at: int) -> None:
    """Flags the cards shown, eight at a time: four from the set of even cards, and four from the odd."""
    even, odd = state.shown[0], state.shown[1]
    for first in range(0, cards - 7, 8):
        write_bytes(out, at + first, _spread(even) | _spread(odd) << 8, 8, 1.0)
        even, odd = even >> 4, odd >> 4
    rest = _spread(even) | _spread(odd) << 8
    for card in range(cards & 7):
        out[at + (cards & ~7) + card] = rest >> 8 * card & 1


@jitable
def _spread(bits: int) -> int:
    """Spreads the lowest four bits out, one in every other byte."""
    return (bits & 15) * 0x2000_4000_8001 & 0x1_0001_0001_0001


@jitable
def _write_readings(
    config: RuleConfig, offsets: FieldOffsets, state: State, seat: int, out: NDArray[np.float32]
) -> None:
    if offsets.proposer and PROPOSE <= state.step <= CHOOSE:
        out[offsets.proposer + _row(state, seat, state.proposer)] = 1
    if offsets.combs_finished:
        out[offsets.combs_finished + present_comb(config, state)] = 1
    if offsets.branch_bees:
        for space in range(state.on_branch):
            out[offsets.branch_bees + space * state.players + _row(state, seat, state.branch[space])] = 1
        for other in range(state.players):
            out[offsets.branch_prizes + _row(state, seat, other)] = _scaled(branch_prize(config, state, other, 0))


@jitable
def _scaled(count: int) -> float:
    return count * UNIT


@jitable
def _row(state: State, observer: int, seat: int) -> int:
    """Returns a seat's row: 0 for the observer, and then the others in order of play. The shift saves a branch."""
    return seat - observer + (state.players & (seat - observer) >> 63)
