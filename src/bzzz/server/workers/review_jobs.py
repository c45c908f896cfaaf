"""What the workers do for the review's pages. Each job reads its record before it imports what is compiled."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from pydantic_core import to_json

from bzzz import BzzzError, Game, Move
from bzzz.game.prompts import prompts_for
from bzzz.locales import Phrase


def prepare() -> None:
    from bzzz.coach.review import warm_up_review

    warm_up_review()


def chart(record: bytes) -> bytes:
    game = Game.from_bytes(record)
    from bzzz.coach.review import Review, chances

    return to_json({"chances": Review(chances(game), (), ()).to_json()["chances"]})


def review(record: bytes) -> bytes:
    """Each decision comes with what its seat could do then, so that it can be tried again."""
    game = Game.from_bytes(record)
    from bzzz.coach.review import review

    found, history = review(game).to_json(), list(game.history())
    for seat, decisions in enumerate(found["decisions"]):
        for decision in decisions:
            decision["guide"] = prompts_for(history[decision["move"]], [seat])
    return to_json(found)


def judge(record: bytes, at: int, move: Move) -> bytes:
    game = Game.from_bytes(record)
    from bzzz.coach.judge import judge

    return to_json(judge(game, at, move).to_json())


def ask(record: bytes, question: Callable[[Game, Move], dict[str, Any]], at: int, move: Move) -> dict[str, Any]:
    game = Game.from_bytes(record)
    if at >= len(game.moves):
        raise BzzzError("no_legal_move", Phrase("judge.no_decision", index=at))
    return question(next(islice(game.history(), at, None)), move)
