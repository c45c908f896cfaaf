"""The messages that a command is sent. They are made from a seat's view alone, so they can hold no secret."""

from functools import lru_cache
from typing import Any, NamedTuple

from pydantic_core import to_json

from bzzz.game.base import state_of
from bzzz.game.game import View, beginning_of
from bzzz.game.moves import Move
from bzzz.game.position import position_of
from bzzz.game.record import RecordHeader
from bzzz.game.ruleset.model import Ruleset

VERSION = 1
HELLO = to_json({"type": "hello", "protocol": VERSION}) + b"\n"


class Told(NamedTuple):
    """What a command knows of its game."""

    header: RecordHeader
    seat: int
    moves: tuple[Move, ...]
    cards: tuple[int, ...]

    @classmethod
    def of(cls, view: View) -> "Told":
        header, cards = beginning_of(view)
        return cls(header, view.seat, view.moves, cards)

    def leads_to(self, later: "Told") -> bool:
        return self == (later.header, later.seat, later.moves[: len(self.moves)], later.cards[: len(self.cards)])


def request(view: View, before: Told | None, seed: int, seconds: float) -> tuple[bytes, Told]:
    """The lines that ask for a move. After an undo, or in another game, they begin again with `game`."""
    now, lines = Told.of(view), []
    if before is None or not before.leads_to(now):
        game = to_json({"type": "game", "seat": view.seat, "players": view.players, "start": now.header.start})
        lines.append(b'%b,"ruleset":%b}\n' % (game[:-1], _json_of(view.ruleset)))
        before = now._replace(moves=())
    cards = view.ruleset.cards
    turn: dict[str, Any] = {
        "type": "turn",
        "position": position_of(view.ruleset, state_of(view)).to_json(),
        "moves": [move.to_json() for move in now.moves[len(before.moves) :]],
        "drawn": [cards[card].id for card in now.cards],
        "seed": seed,
        "seconds": seconds,
    }
    return b"".join([*lines, to_json(turn), b"\n"]), now


@lru_cache(maxsize=16)
def _json_of(ruleset: Ruleset) -> bytes:
    return to_json(ruleset.to_json())
