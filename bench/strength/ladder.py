"""Plays one of each level against three of the level below."""

from itertools import pairwise

from bench.report import figure
from bench.strength.playing import one_against_the_rest
from bzzz.bots.levels import LADDER

_LEAST, _MOST = 0.4, 0.65


def check(games: int, _bot: str) -> None:
    for below, above in pairwise(LADDER):
        rate = one_against_the_rest(above, below, games)
        figure(f"{above} against {below}", str(rate), f"{_LEAST:.0%} to {_MOST:.0%}", _LEAST <= rate.mean <= _MOST)
