"""A record's positions, in the forms that the coach works on."""

from functools import cached_property

from bzzz.bots.heuristics import trip_value
from bzzz.coach.analysis import Floats, Records, shortfalls
from bzzz.coach.calibration import error_rates
from bzzz.game.base import state_of
from bzzz.game.convert import to_core
from bzzz.game.game import Game
from bzzz.game.moves import Roll
from bzzz.rules.constants import FIST
from bzzz.rules.jit.compile import to_array

BUDGET = 60  # simulations for a position, in a game of up to so many moves:
_USUAL_LENGTH = 400


class Positions:
    """Position `at` is the one before the record's move `at`."""

    def __init__(self, game: Game, seed: int) -> None:
        self.game, self.seed = game, seed
        self.moments = list(game.history())
        self.states = [state_of(moment) for moment in self.moments]
        self.moves = game.moves
        self.core_moves = [to_core(game.ruleset, move) for move in self.moves]
        self.config = to_array(game.ruleset.numbers)
        self.trip = trip_value(game.ruleset.numbers, len(game.players))
        self.budget = max(8, BUDGET * _USUAL_LENGTH // max(_USUAL_LENGTH, len(self.moves)))
        self._records = to_array(*self.states)

    def record(self, at: int) -> Records:
        return self._records[at : at + 1]

    @cached_property
    def error_rates(self) -> Floats:
        seats = [move.seat for move in self.core_moves]
        return error_rates(shortfalls(self.config, self._records, self.core_moves), seats, len(self.game.players))

    def is_decision(self, at: int) -> bool:
        """A fist is none until it opens, since any word on it would give it away."""
        if not 0 <= at < len(self.moves) or isinstance(self.moves[at], Roll):
            return False
        here, end = self.states[at], self.states[-1]
        return not (here.step == end.step == FIST and here.round == end.round)
