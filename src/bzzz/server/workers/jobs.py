"""What the workers do. What is compiled is imported only when it is asked for."""

import gzip
import io
import json
import random
import secrets
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from pydantic_core import to_json

from bzzz import BzzzError, Game, Move, Ruleset, View, art, rules
from bzzz.bots import Bot, make_bot, warm_up
from bzzz.bots.levels import read_level
from bzzz.bots.registry import UNCOMPILED_MOVE, uncompiled
from bzzz.game.base import state_of
from bzzz.game.record import RecordHeader
from bzzz.game.replay import entries_of, public_record
from bzzz.game.ruleset.lint import warnings_for
from bzzz.game.ruleset.model import ruleset_from
from bzzz.game.text.describe import describe_flower
from bzzz.game.text.explanations import board_guide
from bzzz.locales import Phrase

# A table makes them all in one step, while the server's other tables wait.
MOST_INHERITED_MOVES = 2000


class Decision(NamedTuple):
    """All that a bot is told: the public state. Unlike a view, it does not grow with the game."""

    ruleset: str
    players: tuple[str, ...]
    state: rules.State
    seat: int

    @classmethod
    def of(cls, game: Game, seat: int) -> "Decision":
        return cls(_text_of(game.ruleset), game.players, state_of(game), seat)

    def view(self) -> View:
        header = RecordHeader(ruleset_from(self.ruleset), self.players, self.state.starter)
        return View(header, self.state, None, self.seat, (), ())


@lru_cache(maxsize=64)
def _text_of(ruleset: Ruleset) -> str:
    return json.dumps(ruleset.to_json())


@cache
def _bot(name: str, compiled: bool) -> Bot:
    return make_bot(name) if compiled else uncompiled(read_level(name), UNCOMPILED_MOVE)


def prepare(bot: str) -> None:
    warm_up(bot)


def choose(bot: str, decision: Decision, compiled: bool = True) -> Move:
    view = decision.view()
    move = _bot(bot, compiled).choose(view, random.Random())
    if refusal := view.refusal(move):
        raise RuntimeError(f"{bot} chose {move}: {refusal}")
    return move


def hint(decision: Decision, compiled: bool = True) -> dict[str, Any]:
    from bzzz.coach.hints import hint

    move, says = hint(decision.view(), secrets.randbits(32), compiled)
    return {"move": move.to_json(), "says": says.to_json()}


def compare(request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    from bzzz.lab.live_comparison import updates

    return updates(request)


def study(upload: bytes, language: str, report: int | None) -> bytes:
    from bzzz.lab.uploaded_games import study_upload

    return json.dumps(study_upload(upload, language, report)).encode()


def replay(record: bytes) -> bytes:
    """JSON, compressed as it is made: a long game's positions would fill hundreds of megabytes."""
    game, packed = Game.from_bytes(record), io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=5, mtime=0) as file:
        file.write(to_json(public_record(game))[:-1] + b',"entries":[')
        for entry in entries_of(game):
            file.write((b"," if entry["index"] >= 0 else b"") + to_json(entry))
        file.write(b"]}")
    return packed.getvalue()


def origin(record: bytes, first_move: Move | None) -> tuple[str, int, dict[str, Any]]:
    """For a table that plays on from a record: its ruleset, its number of players, and the fields of an `Origin`."""
    public = public_record(Game.from_bytes(record))
    game = Game.from_record(public)
    if game.over:
        raise BzzzError("record_over", Phrase("error.record_over"))
    if len(public["moves"]) > MOST_INHERITED_MOVES:
        raise BzzzError("record_too_long", Phrase("error.record_too_long", most=MOST_INHERITED_MOVES))
    fields = {
        "start": public["start"],
        "round": game.round,
        "cards": public["deck"][: len(public["deck"]) - game.position.deck],
        "moves": public["moves"],
        "first_move": first_move and game.play(first_move).moves[-1].to_json(),
    }
    return _text_of(game.ruleset), len(game.players), fields


def canonical_ruleset(content: bytes) -> str:
    return _text_of(Ruleset.from_bytes(content))


def sprite(content: bytes) -> str:
    return art.ruleset_sprite(Ruleset.from_bytes(content))


def conditions(content: bytes) -> dict[str, Any]:
    ruleset = Ruleset.from_bytes(content)
    return {flower.id: describe_flower(flower, "table").to_json() for flower in (*ruleset.flowers, *ruleset.cards)}


def guide(content: bytes) -> dict[str, Any]:
    return board_guide(Ruleset.from_bytes(content))


def check_ruleset(content: bytes) -> dict[str, Any]:
    ruleset = Ruleset.from_bytes(content)
    warnings = [warning.to_json() for warning in warnings_for(ruleset)]
    return {"ruleset": ruleset.to_json(), "toml": ruleset.to_toml(), "warnings": warnings}
