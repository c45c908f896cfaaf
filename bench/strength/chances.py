"""Compares the review's chances with how games really ended.

`python -m bench.strength.chances fit` writes the calibration's weights again, as new weights of `hard` call for.
`check` then tries them on other games.
"""

import argparse
import json
import random
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd import value_and_grad
from autograd.misc import flatten
from numpy.random import default_rng
from numpy.typing import NDArray
from scipy.optimize import minimize

from bench.report import figure
from bench.strength.playing import played
from bzzz.bots.training.model import log_softmax
from bzzz.coach.analysis import Positions, inputs_at
from bzzz.coach.calibration import WEIGHTS, Inputs, calibrated
from bzzz.cores import usable_cores

Floats = NDArray[np.float64]

_TABLES = ("easy", "level:1", "level:3", "level:4", "level:6", "hard:16")
_MIXED = "mixed"
_DUEL = "duel"
_ANYONE = ("random", "easy", "hard:4", *(f"level:{number}" for number in range(1, 7)))
_RULESETS = ("standard", "standard", "majorities")
_EVERY = 20  # moves
_FIRST_SEED = 20_000  # of the checks. Lower seeds are for the fit
_BANDS = 10
_TARGET = 0.05
_UNITS = 10
_DECAY = 4e-5
_STEPS = 200


class Sample(NamedTuple):
    """Holds some positions of one game."""

    inputs: list[Inputs]
    won: Floats


def samples(table: str, seeds: range) -> list[Sample]:
    with ProcessPoolExecutor(usable_cores()) as processes:
        return list(processes.map(partial(_sample, table), seeds, chunksize=10))


def _sample(table: str, seed: int) -> Sample:
    ruleset = _DUEL if table == _DUEL else _RULESETS[seed % len(_RULESETS)]
    game = played(_bots(table, random.Random(f"bots {seed}")), seed, ruleset)[-1]
    positions = Positions(game, seed)
    won = np.array([seat in game.winners for seat in range(len(game.players))]) / len(game.winners)
    return Sample([inputs_at(positions, at) for at in range(seed % _EVERY, len(game.moves), _EVERY)], won)


def _bots(table: str, rng: random.Random) -> list[str]:
    """Draws a table: four of one bot, three to five of any, or two for a duel, who are equals half the time."""
    if table == _MIXED:
        return rng.choices(_ANYONE, k=rng.choice((3, 4, 4, 5)))
    if table == _DUEL:
        return rng.choice(([rng.choice(_TABLES)] * 2, rng.choices(_ANYONE, k=2)))
    return [table] * 4


def fitted(games: Sequence[Sample]) -> dict[str, Floats]:
    """Fits the weights by maximum likelihood, holding them back a little."""
    batches = [_batch(list(alike)) for _, alike in groupby(sorted(games, key=_players), _players)]
    positions = sum(len(won) for *_, won in batches)
    terms, table = (each.shape[-1] for each in batches[0][:2])
    shapes, generator = {"hidden": (table, _UNITS), "output": (_UNITS, terms), "bias": (terms,)}, default_rng(0)
    start, unflatten = flatten({name: generator.normal(0, 0.3, shape) for name, shape in shapes.items()})

    def loss(flat: Floats) -> Any:
        weights = unflatten(flat)
        total = -sum(anp.sum(won * log_softmax(batch_log_odds(weights, *inputs))) for *inputs, won in batches)
        return total / positions + _DECAY * anp.sum(flat**2)

    best = minimize(value_and_grad(loss), start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    weights: dict[str, Floats] = unflatten(best.x)
    return weights


def _players(game: Sample) -> int:
    return len(game.won)


def _batch(games: Sequence[Sample]) -> tuple[Floats, Floats, Floats]:
    """Returns the terms and the table's inputs at all the games' positions, and who won."""
    terms, table = zip(*(inputs for each in games for inputs in each.inputs), strict=True)
    return np.array(terms), np.array(table), np.array([each.won for each in games for _ in each.inputs])


def batch_log_odds(weights: dict[str, Floats], terms: Floats, table: Floats) -> Any:
    """Works out `calibration.log_odds` for many positions at once, in a form that Autograd can differentiate."""
    hidden = anp.tanh(anp.dot(table, weights["hidden"]))
    parts = anp.logaddexp(0.0, anp.dot(hidden, weights["output"]) + weights["bias"])
    return anp.sum(terms * anp.expand_dims(parts, -2), -1)


def fit(games: int, bot: str = "") -> None:
    """Writes the calibration's weights. Mixed tables come in the most kinds, so they get twice the games."""
    if bot:
        sys.exit("The fit needs weak tables and strong ones, so it takes no --bot.")
    equals = [each for table in (*_TABLES, _DUEL) for each in samples(table, range(games))]
    weights = fitted([*equals, *samples(_MIXED, range(2 * games))])
    layers = (f'"{name}": {json.dumps(layer.round(4).tolist())}' for name, layer in weights.items())
    WEIGHTS.write_text("{\n" + ",\n".join(layers) + "\n}\n", encoding="utf-8")


def check(games: int, bot: str = "") -> None:
    for table in (bot,) if bot else (*_TABLES, _MIXED, _DUEL):
        report(table, samples(table, range(_FIRST_SEED, _FIRST_SEED + games)))


def report(table: str, games: Sequence[Sample]) -> None:
    """Prints how far each band of chances is out.

    A game's positions stand or fall together, so the standard errors are over games.
    """
    counts, excess, squares = np.zeros((len(games), _BANDS)), np.zeros((len(games), _BANDS)), 0.0
    for index, game in enumerate(games):
        said = np.array(list(map(calibrated, game.inputs)))
        bands, errors = np.minimum((said * _BANDS).astype(int), _BANDS - 1).ravel(), (game.won - said).ravel()
        counts[index], excess[index] = np.bincount(bands, None, _BANDS), np.bincount(bands, errors, _BANDS)
        squares += float(errors @ errors)
    sizes = counts.sum(0).clip(1)
    misses = excess.sum(0) / sizes
    worst, noise = abs(misses).argmax(), np.sqrt(((excess - misses * counts) ** 2).sum(0)) / sizes
    print(f"{table}: won less said, by band: {' '.join(f'{100 * miss:+.1f}' for miss in misses)}")
    name = f"the worst band, from {worst / _BANDS:.0%}, and its standard error"
    value = f"{100 * misses[worst]:+.1f} ± {100 * noise[worst]:.1f} points"
    figure(name, value, f"within {100 * _TARGET:.0f}", abs(misses[worst]) <= _TARGET)
    figure("Brier score", f"{squares / counts.sum():.4f}")


def main() -> None:
    tasks = {"fit": (fit, 2000), "check": (check, 2000)}
    parser = argparse.ArgumentParser(prog="python -m bench.strength.chances", description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--games", type=int, help="for each table")
    parser.add_argument("--bot", default="", help=f"one table alone: a bot, {_MIXED} or {_DUEL}")
    asked = parser.parse_args()
    task, games = tasks[asked.task]
    task(asked.games or games, asked.bot)


if __name__ == "__main__":
    main()
