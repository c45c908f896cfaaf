"""The coach's move at a position, and what another loses against it."""

from math import hypot, sqrt
from typing import NamedTuple

from bzzz import rules
from bzzz.bots.levels import TRAINED, Level
from bzzz.bots.runtime.dispatch import ask
from bzzz.coach.analysis import LEAD, analyse
from bzzz.coach.chart import on_the_chart
from bzzz.coach.positions import Positions
from bzzz.game.text.describe import are_twins
from bzzz.rules.constants import CHOOSE, CUT, LEAVE, PLACE
from bzzz.rules.rng import derive

# More searches never show the errors of the evaluation itself, so a margin is at least so much of the log odds.
_LEAST_MARGIN = 0.1
_FINEST = 0.001  # of the chance of winning, which is shown to a tenth of a point


class Loss(NamedTuple):
    chance: float  # of winning, on the chart's scale
    margin: float  # of that figure, at 95%
    trips: float  # of the final lead over the table's mean, which still tells in a game that is decided


def best_move(positions: Positions, at: int) -> rules.Move:
    return best_reply(positions, at, positions.states[at], positions.core_moves[at].seat)


def best_reply(positions: Positions, at: int, state: rules.State, seat: int) -> rules.Move:
    """In a state that comes of that position."""
    level, rng = Level(TRAINED, 4 * positions.budget), rules.Rng(derive(derive(positions.seed, -1), at))
    return ask(level, positions.game.ruleset.numbers, state, seat, rng)


def alike(positions: Positions, at: int, one: rules.Move, other: rules.Move) -> bool:
    """Whether they come to the same."""
    state = positions.states[at]
    if one == other or one.kind != other.kind:
        return one == other
    if one.kind == PLACE:
        return one.first == other.first and are_twins(positions.game.ruleset.numbers, state, one.second, other.second)
    if one.kind == CUT:
        return one.first + other.first == state.sky
    if one.kind == CHOOSE:
        return 2 * state.offer == state.sky
    return one.kind == LEAVE and one.second == other.second


def rough_loss(positions: Positions, at: int, chance: float, best: rules.Move, move: rules.Move) -> Loss:
    return _loss(positions, at, chance, [best, move], 2, positions.budget)


def loss_of(positions: Positions, at: int, chance: float, best: rules.Move, move: rules.Move) -> Loss:
    """`chance` is the mover's on the chart. A move loses a part of it, and so never more."""
    return _loss(positions, at, chance, [best, move], 5, 3 * positions.budget)


def _loss(positions: Positions, at: int, chance: float, moves: list[rules.Move], searches: int, budget: int) -> Loss:
    # Each measure has a seed of its own, or the moves that were picked for a lucky figure would keep it.
    seed, seat = derive(derive(positions.seed, -searches), at), moves[0].seat
    found = analyse(positions.config, positions.record(at), moves, searches, budget, seed)
    best, other = on_the_chart(positions, at, found)[..., seat].T
    losses = chance * (best - other) / max(best.mean(), other.mean())
    margin = hypot(1.96 * losses.std(ddof=1) / sqrt(searches), _LEAST_MARGIN * chance * (1 - chance), _FINEST)
    lead = found[..., seat, LEAD].mean(0)
    return Loss(max(0.0, float(losses.mean())), margin, float(lead[0] - lead[1]))
