"""Mixed strategies for the fists, by regret matching. Nothing here is random, so all seats work out the same ones."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.hard.survey import OUTCOMES
from bzzz.bots.memory import reals
from bzzz.rules import Rng, jitable
from bzzz.rules.constants import MAX_PLAYERS
from bzzz.rules.rng import uniform
from bzzz.rules.state import zeros

FISTS: Final = OUTCOMES + MAX_PLAYERS  # of all seats together, since they hold the same tokens between them
_RARE: Final = 0.002
_CLOSE_ENOUGH: Final = 0.002  # trips
_BETWEEN_CHECKS: Final = 24


@dataclass(slots=True)
class Contest:
    """A game in which each seat's payoff depends on the sum of all the fists, and on its own."""

    players: int = 0
    first: list[int] = zeros(MAX_PLAYERS + 1)  # where each seat's fists start in the lists below
    outcome: list[int] = zeros(FISTS)
    own: list[float] = reals(FISTS)
    payoff: list[float] = reals(MAX_PLAYERS * OUTCOMES)
    mix: list[float] = reals(FISTS)  # the answer
    expected: list[float] = reals(FISTS)
    regret: list[float] = reals(FISTS)
    current: list[float] = reals(FISTS)
    total: list[float] = reals(FISTS)
    mean: list[float] = reals(FISTS)
    # The sums that the others' fists can make, and how likely each is.
    sums: list[int] = zeros(OUTCOMES)
    odds: list[float] = reals(OUTCOMES)
    later_sums: list[int] = zeros(OUTCOMES)
    by_sum: list[float] = reals(OUTCOMES)
    effort: int = 0


@jitable
def _expect(contest: Contest, seat: int, mix: list[float]) -> float:
    """Sets what each of the seat's fists is worth against the others' mix, and gives the worth of its own mix."""
    size, contest.sums[0], contest.odds[0] = 1, 0, 1.0
    for other in range(contest.players):
        if other == seat:
            continue
        grown = 0
        for fist in range(contest.first[other], contest.first[other + 1]):
            for index in range(size if mix[fist] > 1e-9 else 0):
                outcome = contest.sums[index] + contest.outcome[fist]
                if contest.by_sum[outcome] == 0:
                    contest.later_sums[grown] = outcome
                    grown += 1
                contest.by_sum[outcome] += contest.odds[index] * mix[fist]
                contest.effort += 1
        for index in range(grown):
            outcome = contest.later_sums[index]
            contest.sums[index], contest.odds[index], contest.by_sum[outcome] = outcome, contest.by_sum[outcome], 0.0
        size = grown
    worth = 0.0
    for fist in range(contest.first[seat], contest.first[seat + 1]):
        expected, row = contest.own[fist], seat * OUTCOMES + contest.outcome[fist]
        for index in range(size):
            expected += contest.odds[index] * contest.payoff[(row + contest.sums[index]) & 0xFFFF]
        contest.expected[fist] = expected
        contest.effort += size
        worth += mix[fist] * expected
    return worth


@jitable
def _exploitability(contest: Contest, mix: list[float]) -> float:
    """The mean over the seats of what the best reply would gain."""
    gain = 0.0
    for seat in range(contest.players):
        best = worth = _expect(contest, seat, mix)
        for fist in range(contest.first[seat], contest.first[seat + 1]):
            best = max(best, contest.expected[fist])
        gain += best - worth
    return gain / contest.players


@jitable
def _normalise(contest: Contest, seat: int, mix: list[float]) -> None:
    """Makes the seat's weights into chances, dropping the rare, which cost time."""
    start, stop, greatest, total = contest.first[seat], contest.first[seat + 1], 0.0, 0.0
    for fist in range(start, stop):
        greatest = max(greatest, mix[fist])
    for fist in range(start, stop):
        mix[fist] *= mix[fist] >= _RARE * greatest
        total += mix[fist]
    for fist in range(start, stop):
        mix[fist] /= total


@jitable
def solve(contest: Contest, effort: int) -> None:
    """Predictive regret matching plus. With more than two it need not settle, so the best mean so far is kept."""
    fists, least, turn, contest.effort = contest.first[contest.players], 1e9, 0, 0
    for fist in range(fists):
        contest.regret[fist] = contest.total[fist] = contest.current[fist] = 0.0
    for seat in range(contest.players):
        contest.current[contest.first[seat]] = 1.0
    while least > _CLOSE_ENOUGH and (turn < _BETWEEN_CHECKS or contest.effort + 100 * turn < effort):
        for _ in range(_BETWEEN_CHECKS):
            turn += 1
            for seat in range(contest.players):
                worth = _expect(contest, seat, contest.current)
                for fist in range(contest.first[seat], contest.first[seat + 1]):
                    missed = contest.expected[fist] - worth
                    contest.regret[fist] = max(0.0, contest.regret[fist] + missed)
                    contest.current[fist] = max(1e-12 * contest.current[fist], contest.regret[fist] + missed)
                _normalise(contest, seat, contest.current)
                for fist in range(contest.first[seat], contest.first[seat + 1]):
                    contest.total[fist] += contest.current[fist] * (turn * turn)
        for fist in range(fists):
            contest.mean[fist] = contest.total[fist]
        for seat in range(contest.players):
            _normalise(contest, seat, contest.mean)
        gain = _exploitability(contest, contest.mean)
        if gain < least:
            least = gain
            for fist in range(fists):
                contest.mix[fist] = contest.mean[fist]


@jitable
def draw(contest: Contest, seat: int, rng: Rng) -> int:
    """The number of one of the seat's fists."""
    left, drawn = uniform(rng), 0
    for fist in range(contest.first[seat], contest.first[seat + 1]):
        if contest.mix[fist] > 0 and left >= 0:
            drawn, left = fist, left - contest.mix[fist]
    return drawn - contest.first[seat]
