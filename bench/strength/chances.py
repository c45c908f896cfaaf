"""The review's chances, against how games that it never saw really ended."""

import numpy as np
from numpy.typing import NDArray

from bench.report import figure
from bench.strength.playing import played
from bzzz.bots.coach.review import BUDGET, chances_at
from bzzz.game.base import state_of

_EVERY = 30  # moves
_FIRST_SEED = 20_000  # lower seeds were used to fit the chances
_BANDS = 10
_TARGET = 0.05


def _from_scores(scores: NDArray[np.float64], rounds: NDArray[np.int64], won: NDArray[np.float64]) -> float:
    """The Brier score of a softmax of the scores, given the best sharpness for each round of these very games."""
    total = 0.0
    for number in np.unique(rounds):
        behind, real = (scores - scores.max(1, keepdims=True))[rounds == number], won[rounds == number]
        odds = [np.exp(behind * sharpness) for sharpness in np.geomspace(0.005, 2, 60)]
        total += min(((each / each.sum(1, keepdims=True) - real) ** 2).sum() for each in odds)
    return total / won.size


def check(games: int, bot: str) -> None:
    rows = []
    for seed in range(_FIRST_SEED, _FIRST_SEED + games):
        *moments, end = played([bot] * 4, seed)
        result = [(seat in end.winners) / len(end.winners) for seat in range(len(end.players))]
        for game in moments[seed % _EVERY :: _EVERY]:
            rows.append(
                (chances_at(game.ruleset.numbers, state_of(game), BUDGET, seed), result, game.scores, game.round)
            )
    said, won, scores, rounds = map(np.array, zip(*rows, strict=True))
    bands = np.minimum((said * _BANDS).astype(int), _BANDS - 1)
    for band in np.unique(bands):
        mean, real = said[bands == band].mean(), won[bands == band].mean()
        name = f"won, of {(bands == band).sum()} chances given as about {mean:.1%}"
        figure(name, f"{real:.1%}", f"within {_TARGET:.0%}", abs(real - mean) <= _TARGET)
    brier, guess = ((said - won) ** 2).mean(), _from_scores(scores, rounds, won)
    figure(
        "Brier score, and that of a guess from scores and round", f"{brier:.4f} and {guess:.4f}", "lower", brier < guess
    )
