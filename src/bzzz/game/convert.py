"""Converts between the API's values and the integers that the rules work on."""

from functools import lru_cache
from typing import Any

from bzzz import rules
from bzzz.game.formats.spelling import canonical, composed
from bzzz.game.group import Group
from bzzz.game.moves import Assign, Choose, Cut, Fist, Leave, Move, Pass, Place, Propose, Roll, Trim
from bzzz.game.ruleset.flowers import PLACES
from bzzz.game.ruleset.model import Ruleset
from bzzz.rules import bitset, constants, token_group

STEPS = ("roll", "assign", "propose", "respond", "cut", "choose", "work", "fist", "leave", "over")
SOURCES = ("honey", "fixed", "seasonal", "comb", "branch")

_KINDS: dict[type, int] = {
    Roll: constants.ROLL,
    Assign: constants.ASSIGN,
    Propose: constants.PROPOSE,
    Trim: constants.TRIM,
    Pass: constants.PASS,
    Cut: constants.CUT,
    Choose: constants.CHOOSE,
    Place: constants.PLACE,
    Fist: constants.FIST,
    Leave: constants.LEAVE,
}
_CLASSES: dict[int, Any] = {kind: cls for cls, kind in _KINDS.items()}
_PLACE_NAMES = {place: name for name, place in PLACES.items()}


@lru_cache(maxsize=1024)
def members(of: int) -> tuple[int, ...]:
    return tuple(member for member in range(of.bit_length()) if bitset.has(of, member))


def pack(group: Group) -> int:
    # No sky or hand holds as many as the limit, so a count cut down to it is refused all the same.
    return sum(token_group.of(token, min(count, token_group.MAX_COUNT)) for token, count in enumerate(group))


@lru_cache(maxsize=1024)
def unpack(group: int) -> Group:
    return Group(*int(group).to_bytes(constants.TOKENS, "little"))


def place_number(ruleset: Ruleset, name: str) -> int:
    places = ruleset.flower_places
    for spelling in (name, composed(name)):
        if spelling in places:
            return places.index(spelling)
    if canonical(name) in places[len(ruleset.flowers) :]:
        return places.index(canonical(name))
    return PLACES.get(canonical(name), constants.NOWHERE)


def place_name(ruleset: Ruleset, place: int) -> str:
    return _PLACE_NAMES.get(place) or ruleset.flower_places[place]


def to_core(ruleset: Ruleset, move: Move) -> rules.Move:
    kind = _KINDS[type(move)]
    match move:
        case Roll(dice):
            return rules.Move(kind, constants.NOBODY, *dice)
        case Assign(seat, honey, workers):
            return rules.Move(kind, seat, honey, workers)
        case Pass(seat):
            return rules.Move(kind, seat, 0, 0)
        case Choose(seat, pile):
            return rules.Move(kind, seat, pile, 0)
        case Place(seat, origin, target) | Leave(seat, origin, target):
            return rules.Move(kind, seat, place_number(ruleset, origin), place_number(ruleset, target))
    return rules.Move(kind, move.seat, pack(move.group), 0)


def from_core(ruleset: Ruleset, move: tuple[int, int, int, int]) -> Move:
    kind, seat, first, second = move
    match kind:
        case constants.ROLL:
            return Roll((first, second))
        case constants.ASSIGN:
            return Assign(seat, first, second)
        case constants.PASS:
            return Pass(seat)
        case constants.CHOOSE:
            return Choose(seat, first)
        case constants.PLACE | constants.LEAVE:
            made: Move = _CLASSES[kind](seat, place_name(ruleset, first), place_name(ruleset, second))
        case _:
            made = _CLASSES[kind](seat, unpack(first))
    return made
