"""What somebody who knew exactly how `hard` mixes its fists could gain. The best reply is found by brute force."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, islice, product
from math import prod
from statistics import fmean
from typing import NamedTuple

from bench.report import figure
from bench.strength.playing import played
from bzzz import Game
from bzzz.bots.coach.analysis import MixedFists
from bzzz.bots.registry import level_of
from bzzz.game.base import state_of
from bzzz.game.convert import members
from bzzz.rules.yields import yield_at

_TARGET = 0.25
_PLAYERS = ["hard:30"] * 4


class Gain(NamedTuple):
    """In points of margin over the mean of the others."""

    in_pollen: float  # as if nothing else counted
    in_all: float  # with the comb, the branch and what is kept, as `hard` values them


def gains(game: Game, budget: int) -> list[Gain]:
    """Of the best reply over the seat's own mix, for each seat whose fist can change the pollen."""
    config, state = game.ruleset.numbers, state_of(game)
    mixed = MixedFists(config, state, budget)

    @cache
    def pollen(total: int) -> list[int]:
        return [sum(yield_at(config, state, place, total) for place in members(places)) for places in state.flowers]

    def margin(seat: int, _fist: int, total: int) -> float:
        return pollen(total)[seat] - (sum(pollen(total)) - pollen(total)[seat]) / (state.players - 1)

    found = []
    for seat, own in enumerate(mixed.mixes):
        in_pollen, in_all = (_expected(mixed.mixes, seat, value) for value in (margin, mixed.value))
        if max(in_pollen.values()) - min(in_pollen.values()) > 1e-9:
            best = (max(each.values()) - sum(own[fist] * each[fist] for fist in own) for each in (in_pollen, in_all))
            found.append(Gain(*best))
    return found


def _expected(mixes: list[dict[int, float]], seat: int, value: Callable[[int, int, int], float]) -> dict[int, float]:
    others = [[pair for pair in mix.items() if pair[1]] for other, mix in enumerate(mixes) if other != seat]
    totals: dict[int, float] = defaultdict(float)
    for drawn in product(*others):
        totals[sum(fist for fist, _ in drawn)] += prod(chance for _, chance in drawn)
    return {
        fist: sum(chance * value(seat, fist, total + fist) for total, chance in totals.items()) for fist in mixes[seat]
    }


def _positions() -> Iterator[Game]:
    for seed in count():
        yield from (game for game in played(_PLAYERS, seed) if game.step == "fist" and not state_of(game).done)


def check(wanted: int, bot: str) -> None:
    level = level_of(bot)
    if level is None or level.name != "hard":
        raise SystemExit("Only the mixed fists of `hard` can be read.")
    found = list(islice(filter(None, (gains(game, level.budget) for game in _positions())), wanted))
    for index, name in enumerate(("in that round's pollen alone", "in all that the round leaves")):
        gain = fmean(fmean(each[index] for each in seats) for seats in found)
        figure(f"the best reply gains, {name}", f"{gain:.3f} points", f"under {_TARGET}", gain < _TARGET)
