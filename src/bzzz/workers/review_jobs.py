"""What the workers do for the review's pages. Each job is given a record's file."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

from pydantic_core import to_json

from bzzz import BzzzError, Game, Move, Roll
from bzzz.game.prompts import prompts_for
from bzzz.game.replay import public_record
from bzzz.locales import Phrase


def prepare() -> None:
    from bzzz.bots.coach.review import warm_up_review

    warm_up_review()


def chart(record: bytes) -> bytes:
    game, closed = _public(record)
    from bzzz.bots.coach.review import chances

    return to_json({"chances": _chart(chances(game), closed)})


def review(record: bytes) -> bytes:
    """Each decision comes with what its seat could do then, so that it can be tried again."""
    game, closed = _public(record)
    from bzzz.bots.coach.review import review

    found, history = review(game).to_json(), list(game.history())
    for seat, decisions in enumerate(found["decisions"]):
        for decision in decisions:
            decision["guide"] = prompts_for(history[decision["move"]], [seat])
    return to_json(found | {"chances": _chart(found["chances"], closed)})


def judge(record: bytes, at: int, move: Move) -> bytes:
    game, _ = _public(record)
    if refusal := _before(game, at).refusal(move):
        raise refusal
    played = game.moves[at]
    if isinstance(move, Roll) or isinstance(played, Roll) or move.seat != played.seat:
        raise BzzzError("no_decision", Phrase("error.no_decision"))
    from bzzz.bots.coach.judge import judge

    return to_json(judge(game, at, move).to_json())


def ask(record: bytes, question: Callable[[Game, Move], dict[str, Any]], at: int, move: Move) -> dict[str, Any]:
    return question(_before(_public(record)[0], at), move)


def _public(record: bytes) -> tuple[Game, int]:
    """The game without the fists that are still closed, so that no advice tells of them, and how many those are."""
    whole = Game.from_bytes(record)
    game = whole if whole.step != "fist" else Game.from_record(public_record(whole))
    return game, len(whole.moves) - len(game.moves)


def _before(game: Game, at: int) -> Game:
    if at >= len(game.moves):
        raise BzzzError("no_decision", Phrase("error.no_decision"))
    return next(islice(game.history(), at, None))


def _chart(chances: Sequence[Sequence[float]], closed: int) -> list[list[float]]:
    return [[round(chance, 4) for chance in row] for row in (*chances, *[chances[-1]] * closed)]
