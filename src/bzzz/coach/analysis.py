"""Searches a recorded game for everyone's chances, for the coach's move, and for what another move loses."""

from functools import cached_property
from math import hypot, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from bzzz.bots import searching
from bzzz.bots.easy.heuristics import trip_value
from bzzz.bots.hard.query import EVALUATE, PLAY_OUT, SHORTFALL, SOURCES, Query, query_about, row_of
from bzzz.bots.levels import HARD, Level
from bzzz.coach.calibration import Errors, Evaluation, Inputs, calibrated, inputs_of
from bzzz.game import convert
from bzzz.game.base import state_of
from bzzz.game.game import Game
from bzzz.game.moves import Roll
from bzzz.game.text.describe import are_twins
from bzzz.rules import Move, State, bitset
from bzzz.rules.constants import CHOOSE, CUT, FIST, LEAVE, NOBODY, PLACE
from bzzz.rules.last_round import is_surely_last_round
from bzzz.rules.rng import derive

Chart = tuple[tuple[float, ...], ...]  # the chances of winning as the game began and after each move, by seat

POINT_SOURCES = ("honey", "flowers", "comb", "branch")
_BUDGET = 60  # simulations for a position, in a game of up to so many moves:
_USUAL_LENGTH = 400
_TRIAL_PLAYER = Level(HARD, 1, temperature=0.05)  # with no temperature, every trial would follow one line
# More searches never show the errors of the evaluation itself, so a margin is at least so much of the log odds.
_LEAST_MARGIN = 0.1
_FINEST = 0.001  # of the chance of winning, which is shown to a tenth of a point


class Loss(NamedTuple):
    chance: float  # of winning, on the chart's scale
    margin: float  # of that figure, at 95%
    trips: float  # of the final lead over the table's mean, which still matters in a game that is decided


class Positions:
    """Holds a record's positions, in the forms that the coach works on. Position `at` is the one before move `at`."""

    def __init__(self, game: Game, seed: int) -> None:
        self.game, self.seed = game, seed
        self.moments = list(game.history())
        self.states = [state_of(moment) for moment in self.moments]
        self.moves = game.moves
        self.core_moves = [convert.to_core(game.ruleset, move) for move in self.moves]
        self.trip = trip_value(game.ruleset.numbers, len(game.players))
        self.budget = max(8, _BUDGET * _USUAL_LENGTH // max(_USUAL_LENGTH, len(self.moves)))

    @cached_property
    def errors(self) -> list[list[Errors]]:
        """Returns, by position and seat, how well the seat had played until then."""
        errors = [[Errors()] * len(self.game.players)]
        for at, move in enumerate(self.core_moves):
            query = self.ask(at, move.seat, Level(HARD, 1), at, query_about(SHORTFALL, move))
            errors.append(errors[-1].copy())
            if query.shortfall >= 0:
                errors[-1][move.seat] = errors[-1][move.seat].after(query.shortfall)
        return errors

    def ask(self, at: int, seat: int, level: Level, seed: int, query: Query) -> Query:
        """Puts a query about that position to the search, and returns it with its answer."""
        searching.run(level, self.game.ruleset.numbers, self.states[at], seat, seed, query)
        return query

    def is_decision(self, at: int) -> bool:
        """Says whether a player chose that move. A fist does not count until it opens, lest a word give it away."""
        if not 0 <= at < len(self.moves) or isinstance(self.moves[at], Roll):
            return False
        here, end = self.states[at], self.states[-1]
        return not (here.step == end.step == FIST and here.round == end.round)


def source_of(source: str) -> str:
    """Returns the coach's name for a source of points. Fixed and seasonal flowers count as one."""
    return "flowers" if source in ("fixed", "seasonal") else source


def chart_of(positions: Positions) -> Chart:
    return tuple(chances_at(positions, at) for at in range(len(positions.states)))


def chances_at(positions: Positions, at: int) -> tuple[float, ...]:
    moment = positions.moments[at]
    if moment.over:
        return tuple((seat in moment.winners) / len(moment.winners) for seat in range(len(moment.players)))
    return calibrated(inputs_at(positions, at))


def inputs_at(positions: Positions, at: int) -> Inputs:
    """Searches a position of a game that is not over, and returns what its chances are worked out from."""
    state = positions.states[at]
    if state.step == FIST:
        at -= bitset.size(state.done)  # a closed fist shows nothing
    level, seed = Level(HARD, positions.budget), derive(positions.seed, state.round)
    query = positions.ask(at, NOBODY, level, seed, query_about(EVALUATE))
    return _inputs(positions, at, _evaluation(query, row_of(0, 0), state.players))


def _evaluation(query: Query, row: int, players: int) -> Evaluation:
    chances = [max(0.0, chance) for chance in query.chance[row : row + players]]  # sums of differences stray a little
    return Evaluation([chance / sum(chances) for chance in chances], query.lead[row : row + players], query.sharpness)


def _inputs(positions: Positions, at: int, found: Evaluation) -> Inputs:
    return inputs_of(found, [score / positions.trip for score in positions.moments[at].scores], positions.errors[at])


def best_move(positions: Positions, at: int) -> Move:
    return best_reply(positions, at, positions.states[at], positions.core_moves[at].seat)


def best_reply(positions: Positions, at: int, state: State, seat: int) -> Move:
    """Returns the coach's move in a state that comes of that position."""
    level, seed = Level(HARD, 4 * positions.budget), derive(derive(positions.seed, -1), at)
    return searching.run(level, positions.game.ruleset.numbers, state, seat, seed)


def alike(positions: Positions, at: int, one: Move, other: Move) -> bool:
    """Says whether two moves come to the same."""
    state = positions.states[at]
    if one == other or one.kind != other.kind:
        return one == other
    if one.kind == PLACE:
        return one.origin == other.origin and are_twins(positions.game.ruleset.numbers, state, one.target, other.target)
    if one.kind == CUT:
        return one.group + other.group == state.sky
    if one.kind == CHOOSE:
        return 2 * state.offer == state.sky
    return one.kind == LEAVE and one.target == other.target


def rough_loss(positions: Positions, at: int, chance: float, best: Move, move: Move) -> Loss:
    """Estimates `loss_of` in a small part of its time."""
    return _loss(positions, at, chance, (best, move), 2, positions.budget)


def loss_of(positions: Positions, at: int, chance: float, best: Move, move: Move) -> Loss:
    """Measures what a move loses against the best. That is a part of `chance`, the mover's on the chart."""
    return _loss(positions, at, chance, (best, move), 5, 3 * positions.budget)


def _loss(positions: Positions, at: int, chance: float, moves: tuple[Move, Move], searches: int, budget: int) -> Loss:
    # Each measure has a seed of its own, or the moves that were picked for a lucky figure would keep it.
    seed, seat, players = derive(derive(positions.seed, -searches), at), moves[0].seat, len(positions.game.players)
    query = positions.ask(at, seat, Level(HARD, budget), seed, query_about(EVALUATE, *moves, searches=searches))
    found = [[_evaluation(query, row_of(search, move), players) for search in range(searches)] for move in range(2)]
    best, other = ([calibrated(_inputs(positions, at, each))[seat] for each in rows] for rows in found)
    losses = [chance * (a - b) / max(fmean(best), fmean(other)) for a, b in zip(best, other, strict=True)]
    margin = hypot(1.96 * stdev(losses) / sqrt(searches), _LEAST_MARGIN * chance * (1 - chance), _FINEST)
    best_lead, other_lead = (fmean(each.leads[seat] for each in rows) for rows in found)
    return Loss(max(0.0, fmean(losses)), margin, best_lead - other_lead)


def points_this_round(positions: Positions, at: int, move: Move, seed: int) -> list[dict[str, int]]:
    """Has a quick bot play the rest of the round, and returns the points from this move on, by seat and source."""
    query = positions.ask(at, move.seat, _TRIAL_PLAYER, seed, query_about(PLAY_OUT, move))
    # Otherwise a move that only ends the game sooner would seem to gain what the branch was going to pay anyway.
    last = is_surely_last_round(positions.game.ruleset.numbers, positions.states[at])
    points = [dict.fromkeys(POINT_SOURCES, 0) for _ in positions.game.players]
    for seat, own in enumerate(points):
        for number, source in enumerate(convert.SOURCES):
            own[source_of(source)] += query.points[seat * SOURCES + number]
            own[source_of(source)] += query.final_points[seat * SOURCES + number] if last else 0
    return points
