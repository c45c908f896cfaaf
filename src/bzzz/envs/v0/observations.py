"""What a seat sees, as one array. It is made from the public state and the seat's own group, so it holds no secret."""

from dataclasses import dataclass, fields
from typing import Final

import numpy as np
from numpy.typing import NDArray

from bzzz.envs.v0.actions import asked_token, group_of, most_tokens
from bzzz.game.ruleset.model import Ruleset
from bzzz.rules import RuleConfig, State, bitset, jitable, to_move, token_group
from bzzz.rules.bounds import highest_yield, most_points
from bzzz.rules.constants import CHOOSE, COLOURS, FIST, HONEY, LEAVE, NO_CARD, OVER, RESPOND, ROLL, TOKENS
from bzzz.rules.legal import asks_for_group, group_bounds
from bzzz.rules.rounds import harvests_left, is_last_round
from bzzz.rules.yields import yield_at

# Powers of two, so that scaled numbers are exact.
_UNIT: Final = 1 / 8
_SCORE_UNIT: Final = 1 / 64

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
    """Where the other fields start."""

    branch: int = 0
    spaces_taken: int = 0
    comb: int = 0
    bees: int = 0
    yields: int = 0
    season: int = 0
    shown: int = 0


def field_limits(ruleset: Ruleset, players: int) -> dict[str, NDArray[np.float32]]:
    """The fields in order, each as an array of its highest values."""
    most = np.array(most_tokens(ruleset)) * _UNIT
    bees, places, rounds = ruleset.bees[players], len(ruleset.flower_places), ruleset.game.max_rounds
    workers, colours = most_tokens(ruleset).workers * rounds, most[:COLOURS]
    seat = [*[1] * 5, most_points(ruleset.numbers) * _SCORE_UNIT, bees * _UNIT, bees * _UNIT, *most[: HONEY + 1]]
    limits = {
        "step": np.ones(OVER + 1),
        "asked": np.ones(TOKENS),
        "own": most,
        "sky": most,
        "offer": most,
        "dice": np.full(2, most[HONEY]),
        "played": colours,
        "time": np.array([rounds * _UNIT, ruleset.season.in_play * _UNIT, 1]),
        "seats": np.tile([*seat, workers * _UNIT, *colours], (players, 1)),
        "branch": np.full(players, sum(ruleset.branch.spaces) * _UNIT),
        "spaces_taken": np.array([len(ruleset.branch.spaces) * _UNIT]),
        "comb": np.ones((ruleset.comb.cells, players)),
        "bees": np.ones((places, players)),
        "yields": np.full(places, highest_yield(ruleset.numbers) * _UNIT),
        "season": np.ones((ruleset.season.face_up, len(ruleset.cards))),
        "shown": np.ones(len(ruleset.cards)),
    }
    # Libraries that rescale by the limits divide by them.
    return {name: np.maximum(limit, _UNIT).astype(np.float32) for name, limit in limits.items()}


def field_slices(limits: dict[str, NDArray[np.float32]]) -> tuple[FieldOffsets, dict[str, slice]]:
    slices, start = {}, 0
    for name, limit in limits.items():
        slices[name] = slice(start, start + limit.size)
        start += limit.size
    return FieldOffsets(*(slices[field.name].start for field in fields(FieldOffsets))), slices


@jitable
def own_group(state: State, seat: int, draft: int, fist: int) -> int:
    """All that a seat knows and the others do not: its draft, or the fist that it has closed."""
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
    if asks_for_group(step) and bitset.has(movers, seat):
        token = asked_token(group_bounds(state, seat), own)
        if token < TOKENS:
            out[_ASKED + token] = 1
    offered = step == RESPOND or step == CHOOSE
    own, sky, offer, played = group_of(own), state.sky, state.offer if offered else 0, state.played
    for token in range(TOKENS):
        out[_OWN + token] = _scaled(token_group.count(own, token))
        out[_SKY + token] = _scaled(token_group.count(sky, token))
        out[_OFFER + token] = _scaled(token_group.count(offer, token))
    if step != ROLL:
        out[_DICE], out[_DICE + 1] = _scaled(state.dice[0]), _scaled(state.dice[1])
    for colour in range(COLOURS):
        out[_PLAYED + colour] = _scaled(token_group.count(played, colour))
    out[_TIME] = _scaled(state.round)
    out[_TIME + 1] = _scaled(harvests_left(state))
    out[_TIME + 2] = is_last_round(config, state)

    players = state.players
    for row in range(players):
        other = row + seat if row + seat < players else row + seat - players
        at, hand, opened = _SEATS + _SEAT * row, state.hand[other], state.opened[other]
        out[at] = bitset.has(movers, other)
        out[at + 1] = other == state.starter
        out[at + 2] = other == state.queen
        out[at + 3] = offered and other == state.owner
        out[at + 4] = bitset.has(state.done, other)
        out[at + 5] = state.score[other] * _SCORE_UNIT
        out[at + 6] = _scaled(state.hive[other])
        out[at + 7] = _scaled(state.puddle[other])
        for token in range(HONEY + 1):
            out[at + 8 + token] = _scaled(token_group.count(hand, token))
        out[at + 12] = _scaled(state.workers[other])
        for colour in range(COLOURS):
            out[at + 13 + colour] = _scaled(token_group.count(opened, colour))
        flowers = state.flowers[other]
        while flowers:
            place = bitset.nth(flowers, 0)
            out[offsets.bees + place * players + row] = 1
            if step == LEAVE:
                out[offsets.yields + place] = _scaled(yield_at(config, state, place, played))
            flowers &= flowers - 1

    for space in range(state.on_branch):
        out[offsets.branch + _row(state, seat, state.branch[space])] += _scaled(config.space[space])
    out[offsets.spaces_taken] = _scaled(state.on_branch)
    for cell in range(state.in_comb):
        out[offsets.comb + cell * players + _row(state, seat, state.comb[cell])] = 1
    for place in range(config.face_up):
        if state.season[place] != NO_CARD:
            out[offsets.season + place * config.cards + state.season[place]] = 1
    # Asking `was_shown` of every card would slow a batch by a sixth.
    for odd in range(2):
        cards = state.shown[odd]
        while cards:
            out[offsets.shown + 2 * bitset.nth(cards, 0) + odd] = 1
            cards &= cards - 1


@jitable
def _scaled(count: int) -> float:
    return count * _UNIT


@jitable
def _row(state: State, observer: int, seat: int) -> int:
    """The observer is row 0, and the others follow in order of play."""
    return seat - observer if seat >= observer else seat - observer + state.players
