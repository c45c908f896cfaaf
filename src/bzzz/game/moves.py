"""Defines the moves, and how a record writes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias, get_args, get_type_hints

from bzzz.game.errors import MalformedMove
from bzzz.game.formats.spelling import REPEATED, canonical_keys, quoted, shortened
from bzzz.game.formats.validation import FieldError, is_whole, read_list, read_word, unknown_key
from bzzz.game.group import Group
from bzzz.locales import Phrase

# `from` is a keyword of Python.
_KEYS = {"origin": "from", "target": "to"}


@dataclass(frozen=True, slots=True)
class _Move:
    __match_args__: ClassVar[tuple[str, ...]]

    def __post_init__(self) -> None:
        for field in self.__match_args__:
            try:
                object.__setattr__(self, field, _READERS.get(field, _read_whole)(getattr(self, field)))
            except FieldError as error:
                raise _malformed(_KEYS.get(field, field), error.phrase) from None

    def to_json(self) -> dict[str, Any]:
        """Returns the move as a record writes it."""
        written: dict[str, Any] = {"move": type(self).__name__.lower()}
        for field in self.__match_args__:
            value = getattr(self, field)
            if isinstance(value, Group):
                value = {token: count for token, count in value.to_json().items() if count}
            written[_KEYS.get(field, field)] = list(value) if isinstance(value, tuple) else value
        return written


@dataclass(frozen=True, slots=True)
class Roll(_Move):
    dice: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Assign(_Move):
    seat: int
    honey: int
    workers: int


@dataclass(frozen=True, slots=True)
class Propose(_Move):
    seat: int
    group: Group


@dataclass(frozen=True, slots=True)
class Trim(_Move):
    """A seat takes something out of the proposal, and `group` is what remains."""

    seat: int
    group: Group


@dataclass(frozen=True, slots=True)
class Pass(_Move):
    seat: int


@dataclass(frozen=True, slots=True)
class Cut(_Move):
    """A seat cuts the sky in two: `group` is pile 0, and the rest is pile 1."""

    seat: int
    group: Group


@dataclass(frozen=True, slots=True)
class Choose(_Move):
    seat: int
    pile: int


@dataclass(frozen=True, slots=True)
class Place(_Move):
    seat: int
    origin: str
    target: str


@dataclass(frozen=True, slots=True)
class Fist(_Move):
    seat: int
    group: Group


@dataclass(frozen=True, slots=True)
class Leave(_Move):
    seat: int
    origin: str
    target: str


Move: TypeAlias = Roll | Assign | Propose | Trim | Pass | Cut | Choose | Place | Fist | Leave
MOVES: dict[str, type[Move]] = {kind.__name__.lower(): kind for kind in get_args(Move)}
_ALL_KEYS = {"move", *(_KEYS.get(field, field) for kind in get_args(Move) for field in kind.__match_args__)}


def parse_move(data: object) -> Move:
    """Reads a move as a record writes it. A `Move` is returned as it is."""
    if isinstance(data, Move):
        return data
    if not isinstance(data, Mapping):
        raise MalformedMove("malformed_move", Phrase("fault.move", found=quoted(data)))
    given = data if data.keys() <= _ALL_KEYS else canonical_keys(data)
    if "move" not in given:
        raise _malformed("move", Phrase("fault.missing_key"))
    try:
        kind = MOVES[read_word(given["move"], list(MOVES))]
    except FieldError as error:
        raise _malformed("move", error.phrase) from None
    keys = [_KEYS.get(field, field) for field in kind.__match_args__]
    _only_keys(given, ["move", *keys], "")
    for key in keys:
        if key not in given:
            raise _malformed(key, Phrase("fault.missing_key"))
    return kind(*(given[key] for key in keys))


def key_types(kind: type[Move]) -> dict[str, Any]:
    """Returns the type of each key with which a record writes such a move, besides `move`."""
    hints = get_type_hints(kind)
    return {_KEYS.get(field, field): hints[field] for field in kind.__match_args__}


def _malformed(key: str, fault: Phrase) -> MalformedMove:
    return MalformedMove("malformed_move", Phrase("fault.at", key=shortened(key.rstrip(REPEATED)), fault=fault))


def _only_keys(given: Mapping[str, Any], known: Sequence[str], prefix: str) -> None:
    for key in given:
        if key not in known:
            raise _malformed(prefix + key, unknown_key(key, known))


def _read_whole(value: Any) -> int:
    if not is_whole(value) or value < 0:
        raise FieldError(Phrase("fault.count", found=quoted(value)))
    return int(value)


def _read_dice(value: object) -> tuple[int, ...]:
    return tuple(map(_read_whole, read_list(value, 2, 2)))


def _read_group(value: object) -> Group:
    if isinstance(value, Mapping):
        given = canonical_keys(value)
        _only_keys(given, Group._fields, "group.")
        value = Group(**given)
    if not isinstance(value, Group):
        raise FieldError(Phrase("fault.group", found=quoted(value)))
    return Group(*map(_read_whole, value))


def _read_place(value: object) -> str:
    if not isinstance(value, str):
        raise FieldError(Phrase("fault.text", found=quoted(value)))
    return value


_READERS = {"dice": _read_dice, "group": _read_group, "origin": _read_place, "target": _read_place}
