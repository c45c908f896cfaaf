"""Holds what played games give, whether compiled or not: their counters, times and moves, or a bot's failure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bzzz import BzzzError, Game, Move
from bzzz.game.record import LONGEST_NAME
from bzzz.lab.measure.counters import LONGEST
from bzzz.lab.run.plan import Plan, Side
from bzzz.locales import Phrase


class GameResults(NamedTuple):
    counters_by_game: NDArray[np.int64]  # a row for each game
    times: NDArray[np.int64]  # a row for each different bot
    moves: Sequence[NDArray[np.int64]]  # of each game in the rules' form, if the plan keeps records or a sample


class SampleGame(NamedTuple):
    """A study keeps a few of its games whole, to show as examples."""

    name: str
    counters: NDArray[np.int64]
    opening: dict[str, Any]  # its record, without the ruleset and the moves
    moves: NDArray[np.int64]


def zero_times(plan: Plan) -> NDArray[np.int64]:
    return np.zeros((len(plan.bots), LONGEST + 1), np.int64)


@dataclass(frozen=True)
class Failure:
    """A user's bot gave no legal move. The record stops where it was asked to move."""

    bot: str
    game: int
    seat: int
    cause: Phrase
    record: dict[str, Any]


class BotFailed(BzzzError):
    def __init__(self, failure: Failure) -> None:
        super().__init__("bot_failed", failure.cause)
        self.failure = failure


def record_of(plan: Plan, side: Side, game: int, moves: Sequence[Move]) -> dict[str, Any]:
    bots, seed = plan.seated(game), side.seed_of(game // plan.games_per_deal)
    begun = Game.new([f"{bot} {seat + 1}"[-LONGEST_NAME:] for seat, bot in enumerate(bots)], side.ruleset, seed)
    # The number tells `study` that two games which went alike are not copies of one.
    return begun.record() | {"bots": bots, "number": game + 1, "moves": [move.to_json() for move in moves]}
