"""What somebody who knew exactly how `hard` mixes its fists could gain by it. The best reply is found by brute force."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, islice, product
from math import prod
from statistics import fmean

from bench.report import figure
from bench.strength.playing import played
from bzzz import Game
from bzzz.bots.appraising import mixed_fists
from bzzz.bots.making import BUDGETS, level_of
from bzzz.game.core import members, state_of
from bzzz.rules import Numbers, State
from bzzz.rules.yields import yield_at

_TARGET = 0.25
_PLAYERS = ["hard:30"] * 4


def _margin(numbers: Numbers, state: State, seat: int, total: int) -> float:
    """The seat's points from flowers this round, less the mean of the others'."""
    pollen = [sum(yield_at(numbers, state, place, total) for place in members(places)) for places in state.flowers]
    return pollen[seat] - (sum(pollen) - pollen[seat]) / (state.players - 1)


def gains(game: Game, budget: int) -> list[float]:
    """For each seat whose margin depends on its fist, what the best reply gains over its own mix."""
    numbers, state = game.ruleset.numbers, state_of(game)
    mixes, found = mixed_fists(numbers, state, budget), []
    for seat, own in enumerate(mixes):
        totals: Counter[int] = Counter()
        others = [[pair for pair in mix.items() if pair[1]] for mix in mixes if mix is not own]
        for drawn in product(*others):
            totals[sum(fist for fist, _ in drawn)] += prod(chance for _, chance in drawn)  # type: ignore[assignment]
        worth = {
            fist: sum(chance * _margin(numbers, state, seat, total + fist) for total, chance in totals.items())
            for fist in own
        }
        if max(worth.values()) - min(worth.values()) > 1e-9:
            found.append(max(worth.values()) - sum(own[fist] * worth[fist] for fist in own))
    return found


def positions() -> Iterator[Game]:
    for seed in count():
        yield from (game for game in played(_PLAYERS, seed) if game.step == "fist" and not state_of(game).done)


def check(wanted: int, bot: str) -> None:
    level = level_of(bot)
    budget = level.budget if level else BUDGETS["hard"]
    matter = filter(None, (gains(game, budget) for game in positions()))
    gain = fmean(fmean(seats) for seats in islice(matter, wanted))
    figure(
        f"points that the best reply gains, over {wanted} positions", f"{gain:.3f}", f"under {_TARGET}", gain < _TARGET
    )
