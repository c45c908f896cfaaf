"""The messages that a command is sent. They are made from a seat's view alone, so they can hold no secret."""

from functools import lru_cache
from typing import Any

from pydantic_core import to_json

from bzzz.game.base import moves_since, state_of
from bzzz.game.game import View, beginning_of
from bzzz.game.moves import Move
from bzzz.game.position import position_of
from bzzz.game.ruleset.model import Ruleset

VERSION = 1
HELLO = to_json({"type": "hello", "protocol": VERSION}) + b"\n"


def request(view: View, earlier: View | None, seed: int, seconds: float) -> bytes:
    """Returns the lines that ask for a move, for a command that was last asked about `earlier`.

    After an undo, or in another game, they begin again with `game`.
    """
    (header, drawn), lines = beginning_of(view), []
    moves = None if earlier is None else _news(earlier, view)
    if moves is None:
        game = to_json({"type": "game", "seat": view.seat, "players": view.players, "start": header.start})
        lines.append(b'%b,"ruleset":%b}\n' % (game[:-1], _json_of(view.ruleset)))
        moves = view.moves
    cards = view.ruleset.cards
    turn: dict[str, Any] = {
        "type": "turn",
        "position": position_of(view.ruleset, state_of(view)).to_json(),
        "moves": [move.to_json() for move in moves],
        "drawn": [cards[card].id for card in drawn],
        "seed": seed,
        "seconds": seconds,
    }
    return b"".join([*lines, to_json(turn), b"\n"])


def _news(earlier: View, view: View) -> tuple[Move, ...] | None:
    """Returns the moves made since the earlier view, if it is the same seat of the same game."""
    (began, seen), (header, drawn) = beginning_of(earlier), beginning_of(view)
    return (
        moves_since(earlier, view) if (began, earlier.seat, seen) == (header, view.seat, drawn[: len(seen)]) else None
    )


@lru_cache(maxsize=16)
def _json_of(ruleset: Ruleset) -> bytes:
    return to_json(ruleset.to_json())
