"""Finds mixed strategies for the fists, by regret matching."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.hard.scales import COUNTS
from bzzz.bots.runtime.structs import floats
from bzzz.rules import Rng, jitable
from bzzz.rules.constants import COLOURS, MAX_PLAYERS
from bzzz.rules.rng import uniform
from bzzz.rules.state import zeros

OUTCOMES: Final = COUNTS**COLOURS
FISTS: Final = OUTCOMES + MAX_PLAYERS  # of all seats together, since they hold the same tokens between them
_RARE: Final = 0.002
_CLOSE_ENOUGH: Final = 0.002  # trips
_BETWEEN_CHECKS: Final = 24


@dataclass(slots=True)
class FistGame:
    """Describes a game in which each seat's payoff depends on the sum of all the fists, and on its own."""

    players: int = 0
    first: list[int] = zeros(MAX_PLAYERS + 1)  # where each seat's fists start in the lists below
    outcome: list[int] = zeros(FISTS)
    own: list[float] = floats(FISTS)
    payoff: list[float] = floats(MAX_PLAYERS * OUTCOMES)
    # A seat may be bound to some fists for part of the time, which makes the others' answer a restricted Nash response.
    bound: list[float] = floats(FISTS)
    free: list[float] = floats(MAX_PLAYERS)
    mix: list[float] = floats(FISTS)  # the answer, for when a seat is free
    expected: list[float] = floats(FISTS)
    regret: list[float] = floats(FISTS)
    current: list[float] = floats(FISTS)
    total: list[float] = floats(FISTS)
    mean: list[float] = floats(FISTS)
    # The sums that the others' fists can make, and how likely each is.
    sums: list[int] = zeros(OUTCOMES)
    odds: list[float] = floats(OUTCOMES)
    later_sums: list[int] = zeros(OUTCOMES)
    by_sum: list[float] = floats(OUTCOMES)
    effort: int = 0


@jitable
def expect(game: FistGame, seat: int, mix: list[float]) -> float:
    """Sets what each of the seat's fists is worth against the others' mix, and gives the worth of its own mix."""
    size, game.sums[0], game.odds[0] = 1, 0, 1.0
    for other in range(game.players):
        if other == seat:
            continue
        grown = 0
        for fist in range(game.first[other], game.first[other + 1]):
            chance = game.bound[fist] + game.free[other] * mix[fist]
            for index in range(size if chance > 1e-9 else 0):
                outcome = game.sums[index] + game.outcome[fist]
                if game.by_sum[outcome] == 0:
                    game.later_sums[grown] = outcome
                    grown += 1
                game.by_sum[outcome] += game.odds[index] * chance
                game.effort += 1
        for index in range(grown):
            outcome = game.later_sums[index]
            game.sums[index], game.odds[index], game.by_sum[outcome] = outcome, game.by_sum[outcome], 0.0
        size = grown
    value = 0.0
    for fist in range(game.first[seat], game.first[seat + 1]):
        expected, row = game.own[fist], seat * OUTCOMES + game.outcome[fist]
        for index in range(size):
            expected += game.odds[index] * game.payoff[(row + game.sums[index]) & 0xFFFF]
        game.expected[fist] = expected
        game.effort += size
        value += mix[fist] * expected
    return value


@jitable
def _exploitability(game: FistGame, mix: list[float]) -> float:
    """Returns the mean over the seats of what the best reply would gain."""
    gain = 0.0
    for seat in range(game.players):
        best = value = expect(game, seat, mix)
        for fist in range(game.first[seat], game.first[seat + 1]):
            best = max(best, game.expected[fist])
        gain += best - value
    return gain / game.players


@jitable
def _normalise(game: FistGame, seat: int, mix: list[float]) -> None:
    """Makes the seat's weights into chances, dropping the rare, which cost time."""
    start, stop, greatest, total = game.first[seat], game.first[seat + 1], 0.0, 0.0
    for fist in range(start, stop):
        greatest = max(greatest, mix[fist])
    for fist in range(start, stop):
        mix[fist] *= mix[fist] >= _RARE * greatest
        total += mix[fist]
    for fist in range(start, stop):
        mix[fist] /= total


@jitable
def solve(game: FistGame, effort: int) -> None:
    """Solves the game by predictive regret matching plus.

    With more than two it need not settle, so the best mean so far is kept.
    """
    fists, least, turn, game.effort = game.first[game.players], 1e9, 0, 0
    for fist in range(fists):
        game.regret[fist] = game.total[fist] = game.current[fist] = 0.0
    for seat in range(game.players):
        game.current[game.first[seat]] = 1.0
    while least > _CLOSE_ENOUGH and (turn < _BETWEEN_CHECKS or game.effort + 100 * turn < effort):
        for _ in range(_BETWEEN_CHECKS):
            turn += 1
            for seat in range(game.players):
                value = expect(game, seat, game.current)
                for fist in range(game.first[seat], game.first[seat + 1]):
                    missed = game.expected[fist] - value
                    game.regret[fist] = max(0.0, game.regret[fist] + missed)
                    game.current[fist] = max(1e-12 * game.current[fist], game.regret[fist] + missed)
                _normalise(game, seat, game.current)
                for fist in range(game.first[seat], game.first[seat + 1]):
                    game.total[fist] += game.current[fist] * (turn * turn)
        for fist in range(fists):
            game.mean[fist] = game.total[fist]
        for seat in range(game.players):
            _normalise(game, seat, game.mean)
        gain = _exploitability(game, game.mean)
        if gain < least:
            least = gain
            for fist in range(fists):
                game.mix[fist] = game.mean[fist]


@jitable
def draw(game: FistGame, seat: int, rng: Rng) -> int:
    """Returns the number of one of the seat's fists."""
    left, drawn = uniform(rng), 0
    for fist in range(game.first[seat], game.first[seat + 1]):
        chance = game.bound[fist] + game.free[seat] * game.mix[fist]
        if chance > 0 and left >= 0:
            drawn, left = fist, left - chance
    return drawn - game.first[seat]
