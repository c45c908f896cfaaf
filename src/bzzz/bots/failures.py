"""Asks a bot that may be faulty for its move."""

import random
import traceback
from typing import Any

from bzzz.game.errors import BzzzError, MalformedMove
from bzzz.game.game import View
from bzzz.game.moves import Move, Roll, parse_move
from bzzz.locales import Phrase


class NoMove(BzzzError):
    """A bot gave no legal move. The phrase says why, and leaves it to the caller to say which bot."""


def no_move(cause: Phrase) -> NoMove:
    return NoMove("bot_failed", cause)


def checked_move(bot: Any, view: View, rng: random.Random) -> Move:
    """Returns the bot's move if it is legal, and raises `NoMove` whatever goes wrong."""
    try:
        answer = bot.choose(view, rng)
    except NoMove:
        raise
    except (Exception, SystemExit) as error:
        raise no_move(_raised(error)) from error
    return legal_move(answer, view)


def legal_move(answer: object, view: View) -> Move:
    """Returns an answer as a move of the view's seat, or raises `NoMove`."""
    try:
        move = parse_move(answer)
        cause = refusal.phrase if (refusal := view.refusal(move)) else None
        # Several seats may close a fist at once, so the rules alone would let a bot close another's.
        if not cause and (isinstance(move, Roll) or move.seat != view.seat):
            cause = Phrase("lab.failure.other_seat")
    except MalformedMove as error:
        cause = error.phrase
    if cause:
        raise no_move(Phrase("lab.failure.illegal", move=repr(answer)[:200], cause=cause))
    return move


def _raised(error: BaseException) -> Phrase:
    """Says what a bot raised, and at which line of its own code."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if "bzzz" not in frame.filename.replace("\\", "/").split("/")[-3:-1]]
    frame = (theirs or frames)[-1]
    said = traceback.format_exception_only(error)[-1].strip()
    return Phrase("lab.failure.raised", error=said, file=frame.filename, line=frame.lineno or 0)
