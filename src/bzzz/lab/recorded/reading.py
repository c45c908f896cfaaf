"""Reads one record: checks and counts its moves, and finds out who played."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

from bzzz import BadFile, Game, MalformedMove, Ruleset, rules
from bzzz.game.convert import to_core
from bzzz.game.errors import Fault
from bzzz.game.formats.decoding import MAX_RECORD_MEGABYTES, decode
from bzzz.game.formats.parsing import parse_json
from bzzz.game.formats.spelling import canonical_keys, composed
from bzzz.game.moves import parse_move
from bzzz.game.record import FORMAT, read_record
from bzzz.game.ruleset.model import ruleset_from
from bzzz.lab.measure.tally import Tally
from bzzz.locales import Phrase
from bzzz.rules import constants


class ReadGame(NamedTuple):
    ruleset: Ruleset
    values: str  # the same for rulesets that differ in name alone
    tally: Tally
    bots: Sequence[str | None] | None  # by seat, with None for a person; or None if the record does not say
    stand_in: bool  # a bot made some of a person's moves
    decisions: Sequence[int]  # by seat
    opening: dict[str, Any]  # its record, without the ruleset, the moves and the players' names
    moves: Sequence[tuple[int, ...]]
    digest: bytes  # the same for copies of a game, however they are written and whatever the players are called


def read_game(content: bytes | Mapping[str, Any] | Game) -> ReadGame:
    """Replays and counts a record. Raises `BadFile` if it is faulty, unfinished, or continued another game."""
    data = _parsed(content)
    record, values = canonical_keys(data), None
    # Most records have the same ruleset, and checking it would take a good part of their time.
    with suppress(BadFile, KeyError, TypeError):
        record["ruleset"], values = _ruleset_and_values(json.dumps(record["ruleset"]))
    (ruleset, players, start), deck, moves = read_record(record if values else data)
    tally, made, decisions = Tally.begun(ruleset.numbers, len(players), start, deck), [], [0] * len(players)
    # On the rules themselves, since a `Game` copies its state for each move.
    for move in moves:
        try:
            core = to_core(ruleset, parse_move(move))
        except MalformedMove:
            _explain(data)
        if rules.check(tally.config, tally.state, core):
            _explain(data)
        tally.play(core)
        made.append(tuple(core))
        if core.kind != constants.ROLL:
            decisions[core.seat] += 1
    if tally.state.step != constants.OVER:
        raise BadFile([Fault(Phrase("study.unused.unfinished", round=tally.state.round))])
    if _is_count(record.get("inherited")):
        raise BadFile([Fault(Phrase("study.unused.retried"))])
    stand_in = isinstance(counts := record.get("stand_ins"), list) and any(map(_is_count, counts))
    values = values or values_of(ruleset)
    digest = hashlib.blake2b(ascii((values, start, deck, made, record.get("number"))).encode(), digest_size=16)
    bots = _bots(record.get("bots"), len(players))
    names, cards = [chr(ord("A") + seat) for seat in range(len(players))], [ruleset.cards[card].id for card in deck]
    opening = {"format": FORMAT, "players": names, "start": start, "deck": cards}
    return ReadGame(ruleset, values, tally, bots, stand_in, decisions, opening, made, digest.digest())


def values_of(ruleset: Ruleset) -> str:
    return json.dumps(ruleset.to_json() | {"name": ""}, sort_keys=True)


@lru_cache(maxsize=64)
def _ruleset_and_values(text: str) -> tuple[Ruleset, str]:
    ruleset = ruleset_from(text)
    return ruleset, values_of(ruleset)


def _parsed(content: bytes | Mapping[str, Any] | Game) -> Mapping[str, Any]:
    data: object = content.record() if isinstance(content, Game) else content
    if isinstance(content, bytes):
        text = decode(content, MAX_RECORD_MEGABYTES)
        data = parse_json(text) if text.lstrip().startswith("{") else None
    if not isinstance(data, Mapping):
        raise BadFile([Fault(Phrase("fault.not_a_record"))])
    return data


def _explain(record: Mapping[str, Any]) -> NoReturn:
    """Raises the error that `bzzz replay` gives for this record's bad move."""
    Game.from_record(record)
    raise AssertionError("the rules refused a move that a Game accepts")


def _is_count(value: object) -> bool:
    return type(value) is int and value > 0


def _bots(said: object, players: int) -> list[str | None] | None:
    """Reads the key `bots`, or returns None if the record lacks it or has put it to another use."""
    if isinstance(said, list) and len(said) == players and all(isinstance(bot, str | None) for bot in said):
        return [composed(bot or "").strip() or None for bot in said]
    return None
