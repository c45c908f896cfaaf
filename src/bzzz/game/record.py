"""Writes a record, and reads all of it but the moves, which only the rules can judge."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from bzzz.game.errors import BadFile, Fault
from bzzz.game.formats.spelling import (
    REPEATED,
    canonical_keys,
    composed,
    likely,
    printable_document,
    quoted,
    suggesting,
)
from bzzz.game.formats.validation import MAX_FAULTS, FieldError, fault_at, is_whole, read_format, read_list, read_text
from bzzz.game.ruleset.model import Ruleset
from bzzz.locales import Phrase
from bzzz.rules import constants

FORMAT = 1
LONGEST_NAME = 40
_KEYS = ("format", "ruleset", "players", "start", "deck", "moves")

T = TypeVar("T")


class RecordHeader(NamedTuple):
    """A header is what is public of how a game began."""

    ruleset: Ruleset
    players: tuple[str, ...]
    start: int


def check_players(ruleset: Ruleset, players: int) -> None:
    if players not in ruleset.bees:
        allowed = ", ".join(map(str, sorted(ruleset.bees)))
        raise FieldError(Phrase("fault.players", ruleset=quoted(ruleset.name), allowed=allowed, found=quoted(players)))


def read_record(data: object) -> tuple[RecordHeader, list[int], Sequence[object]]:
    """Returns the header, the deck as numbers of cards, and the moves still unread."""
    if not isinstance(data, Mapping):
        raise BadFile([Fault(Phrase("fault.not_a_record"))])
    record = canonical_keys(data)
    if "cards" in record and "ruleset" not in record:
        raise BadFile([Fault(Phrase("fault.ruleset_for_record"))])
    reader = _HeaderReader(record)
    reader.key("format", _read_format)
    if reader.faults and reader.faults[0].phrase.key == "fault.newer_format":
        raise BadFile(reader.faults)
    ruleset = reader.key("ruleset", Ruleset.from_json)
    players = reader.key("players", lambda value: reader.players(value, ruleset))
    start = reader.key("start", lambda value: _read_start(value, len(players or range(constants.MAX_PLAYERS))))
    deck = reader.key("deck", lambda value: reader.deck(value, ruleset))
    moves = reader.key("moves", lambda value: read_list(value, 0, 10**9))
    if reader.faults or ruleset is None or players is None or start is None or deck is None or moves is None:
        raise BadFile(reader.faults)
    return RecordHeader(ruleset, players, start), deck, moves


def bots_in(record: Mapping[str, Any], players: int) -> list[str | None]:
    """Returns each seat's bot or None, or an empty list if the record lacks `bots` or has put it to another use."""
    bots = record.get("bots")
    if not isinstance(bots, list) or len(bots) != players:
        return []
    return bots if all(bot is None or (isinstance(bot, str) and bot) for bot in bots) else []


def record_text(record: Mapping[str, Any]) -> str:
    """Writes a record as JSON, with a move on each line."""

    def dumped(value: object) -> str:
        return printable_document(json.dumps(value, ensure_ascii=False))

    head = [f"  {dumped(key)}: {dumped(value)}," for key, value in record.items() if key != "moves"]
    moves = ",\n".join(f"    {dumped(move)}" for move in record["moves"])
    return "\n".join(["{", *head, '  "moves": [', *filter(None, [moves]), "  ]", "}", ""])


def _read_format(value: Any) -> int:
    if not is_whole(value):
        raise FieldError(Phrase("fault.format", newest=FORMAT, found=quoted(value)))
    return read_format(value, FORMAT)


def _read_start(value: Any, players: int) -> int:
    if not is_whole(value) or not 0 <= value < players:
        raise FieldError(Phrase("fault.whole", low=0, high=players - 1, found=quoted(value)))
    return int(value)


class _HeaderReader:
    """This reader goes on after a fault, so that all the faults are reported together."""

    def __init__(self, record: dict[str, Any]) -> None:
        self.record = record
        self.faults: list[Fault] = []

    def fault(self, phrase: Phrase, *path: str | int) -> None:
        self.faults.append(fault_at(self.record, path, phrase))

    def key(self, key: str, read: Callable[[Any], T]) -> T | None:
        if key + REPEATED in self.record:
            self.fault(Phrase("fault.repeated_key"), key)
        if key not in self.record:
            others = [other for other in list(self.record)[:MAX_FAULTS] if other not in _KEYS]
            self.fault(_missing(key, others), key)
            return None
        try:
            return read(self.record[key])
        except FieldError as error:
            self.fault(error.phrase, key)
        except BadFile as error:
            self.faults += [
                replace(fault, path=(key, *fault.path), where=f"{key}.{fault.where}".removesuffix("."))
                for fault in error.faults
            ]
        return None

    def players(self, value: object, ruleset: Ruleset | None) -> tuple[str, ...]:
        names = list(read_list(value, 2, constants.MAX_PLAYERS))
        for seat, name in enumerate(names):
            try:
                names[seat] = read_text(name, LONGEST_NAME)
            except FieldError as error:
                self.fault(error.phrase, "players", seat)
        if ruleset:
            check_players(ruleset, len(names))
        return tuple(names)

    def deck(self, value: object, ruleset: Ruleset | None) -> list[int]:
        if ruleset is None:
            read_list(value, 1, constants.MAX_CARDS)
            return []
        cards = {composed(card.id): number for number, card in enumerate(ruleset.cards)}
        deck: list[int] = []
        for index, card in enumerate(read_list(value, ruleset.season.in_play, ruleset.season.in_play)):
            number = cards.get(composed(card)) if isinstance(card, str) else None
            if number is None:
                self.fault(suggesting(Phrase("fault.no_such_card", found=quoted(card)), card, cards), "deck", index)
            elif number in deck:
                self.fault(Phrase("fault.repeated_card", found=quoted(card)), "deck", index)
            else:
                deck.append(number)
        return deck


def _missing(key: str, others: Sequence[str]) -> Phrase:
    """Reports a missing key, and names any other key of the record that looks like a misspelling of it."""
    typed = likely(key, others)
    return Phrase("fault.missing_like", found=quoted(typed)) if typed else Phrase("fault.missing_key")
