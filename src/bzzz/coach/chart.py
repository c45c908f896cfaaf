"""Everyone's chance of winning, move by move."""

from bzzz.coach.analysis import Floats, analyse
from bzzz.coach.calibration import calibrated
from bzzz.coach.positions import Positions
from bzzz.rules import bitset
from bzzz.rules.constants import FIST
from bzzz.rules.rng import derive

Chart = tuple[tuple[float, ...], ...]  # as the game began and after each move, by seat


def chart_of(positions: Positions) -> Chart:
    return tuple(chances_at(positions, at) for at in range(len(positions.states)))


def chances_at(positions: Positions, at: int) -> tuple[float, ...]:
    moment, state = positions.moments[at], positions.states[at]
    if moment.over:
        return tuple((seat in moment.winners) / len(moment.winners) for seat in range(state.players))
    if state.step == FIST:
        at -= bitset.size(state.done)  # a closed fist tells nothing
    found = analyse(
        positions.config, positions.record(at), [], 1, positions.budget, derive(positions.seed, state.round)
    )
    return tuple(on_the_chart(positions, at, found)[0, 0].tolist())


def on_the_chart(positions: Positions, at: int, found: Floats) -> Floats:
    """The search's findings at that position, as chances for these players."""
    scores = [score / positions.trip for score in positions.moments[at].scores]
    return calibrated(found, scores, positions.error_rates[at])
