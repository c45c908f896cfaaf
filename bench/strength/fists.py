"""Measures what somebody who knew how a bot mixes its fists could gain.

Only the rules and the bot's own moves are asked.

The positions are last rounds with no comb and no branch, so that the fists alone settle who wins.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, islice
from statistics import fmean

from bench.report import figure
from bench.strength.playing import played
from bzzz import Fist, Game, Ruleset
from bzzz.bots import make_bot
from bzzz.game.base import state_of
from bzzz.game.convert import members, pack
from bzzz.rules.yields import yield_at

_TARGET = 0.02
_DRAWS = 30  # of each seat's fist to find a reply, and as many again to score it
_CHANGES = {"comb": {"cells": 20, "prizes": []}, "branch": {"spaces": []}, "game": {"max_rounds": 2}}


def _wins(game: Game) -> Callable[[int], list[float]]:
    """Returns each seat's share of the win, for the tokens played."""
    config, state = game.ruleset.numbers, state_of(game)

    @cache
    def wins(played: int) -> list[float]:
        scores = [
            score + sum(yield_at(config, state, place, played) for place in members(places))
            for score, places in zip(game.scores, state.flowers, strict=False)
        ]
        return [(score == max(scores)) / scores.count(max(scores)) for score in scores]

    return wins


def _fists(game: Game, seat: int) -> list[int]:
    return [pack(move.group) for move in game.view(seat).legal_moves() if isinstance(move, Fist)]


def _sums(hands: list[list[int]]) -> Counter[int]:
    """Counts the ways in which one fist from each list makes each total."""
    sums = Counter([0])
    for fists in hands:
        before, sums = sums, Counter()
        for fist, times in Counter(fists).items():
            sums.update({total + fist: ways * times for total, ways in before.items()})
    return sums


def positions() -> Iterator[Game]:
    """Yields positions in which the fists can change who wins."""
    ruleset = Ruleset.from_json(Ruleset.load("classic").to_json() | _CHANGES)
    for seed in count():
        *_, game = (each for each in played(["hard:8"] * 4, seed, ruleset) if len(each.to_move) == 4)
        wins = _wins(game)
        if len({tuple(wins(total)) for total in _sums([_fists(game, seat) for seat in game.to_move])}) > 1:
            yield game


def gain(game: Game, spec: str) -> float:
    """Returns the chance of winning that the best reply gains, as a mean over the seats.

    New draws score each reply, so its luck adds nothing.
    """
    bot, rng, wins, gains = make_bot(spec), random.Random(0), _wins(game), []

    def draws(seat: int) -> list[int]:
        moves = [bot.choose(game.view(seat), rng) for _ in range(_DRAWS)]
        return [pack(move.group) for move in moves if isinstance(move, Fist)]

    def chances(seat: int, drawn: list[list[int]]) -> dict[int, float]:
        others = _sums(drawn[:seat] + drawn[seat + 1 :])
        return {
            fist: sum(ways * wins(total + fist)[seat] for total, ways in others.items()) / others.total()
            for fist in _fists(game, seat)
        }

    first, second = ([draws(seat) for seat in game.to_move] for _ in range(2))
    for seat in game.to_move:
        finding, scoring = chances(seat, first), chances(seat, second)
        gains.append(scoring[max(finding, key=finding.__getitem__)] - fmean(scoring[fist] for fist in second[seat]))
    return fmean(gains)


def check(wanted: int, bot: str) -> None:
    games = list(islice(positions(), wanted))
    for spec in (bot, "easy"):
        mean = fmean(gain(game, spec) for game in games)
        aim = (f"under {_TARGET:.0%}", mean < _TARGET) if spec == bot else ()
        figure(f"the best reply to {spec} gains, in chance of winning", f"{mean:.1%}", *aim)
