"""The plain functions that the workers run for the review's pages. Each takes the bytes of a record."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from pydantic_core import to_json

from bzzz import BzzzError, Game, Move
from bzzz.game.options import options_for
from bzzz.locales import Phrase


def check(record: bytes) -> None:
    """Raises `BadFile` if the record is faulty. It needs no compiled code."""
    Game.from_bytes(record)


def chart(record: bytes) -> bytes:
    """Returns, as JSON, each seat's chance of winning after each move."""
    game = Game.from_bytes(record)
    from bzzz.coach.review import Review, chances

    return to_json({"chances": Review(chances(game), (), ()).to_json()["chances"]})


def review(record: bytes) -> bytes:
    """Returns the review as JSON. Each decision comes with its seat's options, so that it can be tried again."""
    game = Game.from_bytes(record)
    from bzzz.coach.review import review

    found, history = review(game).to_json(), list(game.history())
    for seat, decisions in enumerate(found["decisions"]):
        for decision in decisions:
            decision["guide"] = options_for(history[decision["move"]], [seat])
    return to_json(found)


def judge(record: bytes, at: int, move: Move) -> bytes:
    """Returns, as JSON, how good a move would have been in place of the one numbered `at`."""
    game = Game.from_bytes(record)
    from bzzz.coach.judge import judge

    return to_json(judge(game, at, move).to_json())


def ask(record: bytes, question: Callable[[Game, Move], dict[str, Any]], at: int, move: Move) -> dict[str, Any]:
    """Returns the answer to a question about a move, just before the record's move numbered `at`."""
    game = Game.from_bytes(record)
    if at >= len(game.moves):
        raise BzzzError("no_legal_move", Phrase("judge.no_decision", index=at))
    return question(next(islice(game.history(), at, None)), move)
