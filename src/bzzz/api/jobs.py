"""The slow work that routes ask for, as plain functions that a worker runs."""

import gzip
import io
import json
import random
import secrets
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, reduce
from itertools import islice
from typing import Any, NamedTuple

from pydantic_core import to_json

from bzzz import BzzzError, Game, Move, Ruleset, View, art, rules
from bzzz.bots import Bot, make_bot, warm_up
from bzzz.bots.levels import read_level
from bzzz.bots.registry import uncompiled
from bzzz.coach import hints
from bzzz.coach import review as reviews
from bzzz.coach.judge import judge as judge_move
from bzzz.game.base import state_of
from bzzz.game.errors import Refused
from bzzz.game.formats.decoding import MAX_RECORD_MEGABYTES, decode
from bzzz.game.formats.parsing import parse_json
from bzzz.game.formats.spelling import printable
from bzzz.game.options import options_for
from bzzz.game.record import RecordHeader, bots_in
from bzzz.game.replay import entries_of, public_record
from bzzz.game.ruleset.lint import warnings_for
from bzzz.game.ruleset.model import ruleset_from
from bzzz.game.text.describe import describe_flower
from bzzz.game.text.explanations import board_guide
from bzzz.locales import Phrase
from bzzz.tables import changes, keys
from bzzz.tables.clocks import LONGEST_CLOCK
from bzzz.tables.table import Seat, Terms

# A table makes them all in one step, while the server's other tables wait.
MOST_INHERITED_MOVES = 2000


class Decision(NamedTuple):
    """The public state, which is all that a built-in bot is told. Unlike a view, it does not grow with the game."""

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
    return make_bot(name) if compiled else uncompiled(read_level(name))


def prepare(bot: str) -> None:
    """Compiles or loads a bot."""
    warm_up(bot)


def choose(bot: str, decision: Decision, compiled: bool = True) -> Move:
    """Returns a built-in bot's move, which is the same whether or not it runs as machine code."""
    view = decision.view()
    move = _bot(bot, compiled).choose(view, random.Random())
    if refusal := view.refusal(move):
        raise RuntimeError(f"{bot} chose {move}: {refusal}")
    return move


def hint(decision: Decision) -> dict[str, Any]:
    """Returns a good `move`, and what the coach `says` of it."""
    move, says = hints.hint(decision.view(), secrets.randbits(32))
    return {"move": move.to_json(), "says": says.to_json()}


def compare(request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Compares two rulesets, and yields the results as they grow."""
    from bzzz.lab.workshop import updates

    return updates(request)


def study(upload: bytes, language: str, report: int | None) -> bytes:
    """Returns, as JSON, what some saved games show."""
    from bzzz.lab.workshop import study_upload

    return json.dumps(study_upload(upload, language, report)).encode()


def replay(record: bytes) -> bytes:
    """Returns a game's entries as JSON, compressed as it is made, since they could fill hundreds of megabytes."""
    game, packed = Game.from_bytes(record), io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=5, mtime=0) as file:
        file.write(to_json(public_record(game) | _who_played(record, len(game.players)))[:-1] + b',"entries":[')
        for entry in entries_of(game):
            file.write((b"," if entry["index"] >= 0 else b"") + to_json(entry))
        file.write(b"]}")
    return packed.getvalue()


def _who_played(record: bytes, players: int) -> dict[str, Any]:
    """Returns the `bots` and the seats of the `people`, as far as the record says. A stand-in's seat is a person's."""
    keys = parse_json(decode(record, MAX_RECORD_MEGABYTES))
    bots, counts = bots_in(keys, players), keys.get("stand_ins")
    covered = [seat for seat, moves in enumerate(counts[:players]) if moves] if isinstance(counts, list) else []
    people = [seat for seat, bot in enumerate(bots) if bot is None or seat in covered]
    return {"bots": [bot and printable(bot) for bot in bots], "people": people}


def origin(record: bytes, first_move: Move | None) -> tuple[str, int, dict[str, Any]]:
    """Returns the ruleset, the number of players and the fields of an `Origin`, for playing on from a record."""
    game = Game.from_record(public_record(Game.from_bytes(record)))
    if game.over:
        raise Refused("record_over")
    fields = _origin_of(game) | {"first_move": first_move and game.play(first_move).moves[-1].to_json()}
    return _text_of(game.ruleset), len(game.players), fields


def _origin_of(game: Game) -> dict[str, Any]:
    public = public_record(game)
    if len(public["moves"]) > MOST_INHERITED_MOVES:
        raise Refused("record_too_long", most=MOST_INHERITED_MOVES)
    seen = public["deck"][: len(public["deck"]) - game.position.deck]
    return {"start": public["start"], "round": game.round, "cards": seen, "moves": public["moves"]}


def canonical_ruleset(content: bytes) -> str:
    """Returns a ruleset as the JSON that a table stores."""
    return _text_of(Ruleset.from_bytes(content))


def sprite(content: bytes) -> str:
    """Returns the SVG of a ruleset's flowers, cards, comb and branch."""
    return art.ruleset_sprite(Ruleset.from_bytes(content))


def conditions(content: bytes) -> dict[str, Any]:
    """Returns what each flower and card pays and when, by its id."""
    ruleset = Ruleset.from_bytes(content)
    return {flower.id: describe_flower(flower, "table").to_json() for flower in (*ruleset.flowers, *ruleset.cards)}


def guide(content: bytes) -> dict[str, Any]:
    """Returns the phrases that explain a ruleset's board."""
    return board_guide(Ruleset.from_bytes(content))


def check_ruleset(content: bytes) -> dict[str, Any]:
    """Reads a ruleset's file, and returns it as JSON and as TOML, with its warnings."""
    ruleset = Ruleset.from_bytes(content)
    warnings = [warning.to_json() for warning in warnings_for(ruleset)]
    return {"ruleset": ruleset.to_json(), "toml": ruleset.to_toml(), "warnings": warnings}


def check_record(record: bytes) -> None:
    """Raises `BadFile` if the record is faulty. It needs no compiled code."""
    Game.from_bytes(record)


def chart(record: bytes) -> bytes:
    """Returns, as JSON, each seat's chance of winning after each move."""
    game = Game.from_bytes(record)
    return to_json({"chances": reviews.Review(reviews.chances(game), (), ()).to_json()["chances"]})


def review(record: bytes) -> bytes:
    """Returns the review as JSON. Each decision comes with its seat's options, so that it can be tried again."""
    game = Game.from_bytes(record)
    found, history = reviews.review(game).to_json(), list(game.history())
    for seat, decisions in enumerate(found["decisions"]):
        for decision in decisions:
            decision["guide"] = options_for(history[decision["move"]], [seat])
    return to_json(found)


def judge(record: bytes, at: int, move: Move) -> bytes:
    """Returns, as JSON, how good a move would have been in place of the one numbered `at`."""
    game = Game.from_bytes(record)
    return to_json(judge_move(game, at, move).to_json())


def ask(record: bytes, question: Callable[[Game, Move], dict[str, Any]], at: int, move: Move) -> dict[str, Any]:
    """Returns the answer to a question about a move, just before the record's move numbered `at`."""
    game = Game.from_bytes(record)
    if at >= len(game.moves):
        raise BzzzError("no_legal_move", Phrase("judge.no_decision", index=at))
    return question(next(islice(game.history(), at, None)), move)


def restored(content: bytes) -> tuple[str, list[Seat], Terms, dict[str, Any], str]:
    """Reads a table that a browser stored, and returns its ruleset, seats, terms and `Origin`, and a secret."""
    try:
        saved = json.loads(content)
        first, *later = saved["changes"]
        table = reduce(changes.apply, later[: 2 * MOST_INHERITED_MOVES], changes.opened("", first))
        whole, key = len(later) + 1 == table.version, keys.derived("restored", saved["key"].strip())
        seats = [Seat(None if seat.bot else str(seat.name), seat.bot and str(seat.bot)) for seat in table.seats]
        clock, hints_allowed, days = table.terms
        terms = Terms(min(max(int(clock), 1), LONGEST_CLOCK) if clock else None, bool(hints_allowed), bool(days))
        game = table.started()
    except (BzzzError, AttributeError, LookupError, TypeError, ValueError, RecursionError, OverflowError):
        raise Refused("table_damaged") from None
    if not whole:
        raise Refused("record_too_long", most=MOST_INHERITED_MOVES)
    return _text_of(game.ruleset), seats, terms, _origin_of(game) | {"ended": table.ended}, key
