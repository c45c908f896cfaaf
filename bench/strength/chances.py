"""The review's chances, against how games really ended.

`python -m bench.strength.chances fit` writes the calibration's weights again, as new weights of `hard` call for.
`check` then tries them on other games, and `release-1` compares them with that release's.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd import value_and_grad
from autograd.misc import flatten
from numpy.random import default_rng
from scipy.optimize import minimize

from bench.report import figure
from bench.strength.gate import release_1
from bench.strength.quick_games import QuickGame, quick_games
from bzzz import Game, Ruleset
from bzzz.bots.heuristics import trip_value
from bzzz.bots.training.model import log_softmax
from bzzz.coach.analysis import Floats, analyse, shortfalls
from bzzz.coach.calibration import WEIGHTS, Inputs, calibrated, error_rates, inputs_of, log_odds
from bzzz.coach.positions import BUDGET
from bzzz.game.convert import from_core
from bzzz.rules.jit.compile import to_array

_TABLES = ("easy", "level:1", "level:3", "medium", "level:6", "hard:16")
_MIXED = "mixed"
_DUEL = "duel"
_ANYONE = ("random", "easy", "medium", "hard:4", *(f"level:{number}" for number in range(1, 7)))
_RULESETS = ("standard", "classic")
_SAME_TABLE = 5  # games
_EVERY = 20  # moves
_FIRST_SEED = 20_000  # of the checks. Lower seeds are for the fit
_BANDS = 10
_TARGET = 0.05
_UNITS = 10
_DECAY = 4e-5
_STEPS = 200


class Sample(NamedTuple):
    """Some positions of one game."""

    game: QuickGame
    ats: range
    found: Floats
    scores: Floats
    rates: Floats
    won: Floats

    @property
    def chances(self) -> Floats:
        return calibrated(self.found, self.scores, self.rates)


def samples(table: str, seeds: range, rulesets: Sequence[str] = _RULESETS) -> Iterator[Sample]:
    rng, step = random.Random(seeds.start), -(-len(seeds) // len(rulesets))
    step = _SAME_TABLE if table in (_MIXED, _DUEL) else step
    for turn, start in enumerate(range(0, len(seeds), step)):
        ruleset, specs = Ruleset.load(_DUEL if table == _DUEL else rulesets[turn % len(rulesets)]), _bots(table, rng)
        config, players, trip = to_array(ruleset.numbers), len(specs), trip_value(ruleset.numbers, len(specs))
        for game in quick_games(ruleset, specs, seeds[start : start + step]):
            ats, scores = range(game.seed % _EVERY, len(game.moves), _EVERY), game.states["score"][:, :players]
            found = np.array([analyse(config, game.states[at : at + 1], [], 1, BUDGET, game.seed)[0, 0] for at in ats])
            rates = error_rates(shortfalls(config, game.states, game.moves), game.moves[:, 1], players)
            winners = scores[-1] == scores[-1].max()
            yield Sample(
                game._replace(states=game.states[:0].copy()),
                ats,
                found,
                scores[ats] / trip,
                rates[ats],
                winners / winners.sum(),
            )


def _bots(table: str, rng: random.Random) -> list[str]:
    """Four of one bot; three to five of any; or, for a duel, two that are equals half the time."""
    if table == _MIXED:
        return rng.choices(_ANYONE, k=rng.choice((3, 4, 4, 5)))
    if table == _DUEL:
        return rng.choice(([rng.choice(_TABLES)] * 2, rng.choices(_ANYONE, k=2)))
    return [table] * 4


def fitted(games: Sequence[Sample]) -> dict[str, Floats]:
    """By maximum likelihood, with the weights held back a little."""
    batches = [_batch(list(alike)) for _, alike in groupby(sorted(games, key=_players), _players)]
    positions = sum(len(won) for _, won in batches)
    terms, table = (each.shape[-1] for each in batches[0][0])
    shapes, generator = {"hidden": (table, _UNITS), "output": (_UNITS, terms), "bias": (terms,)}, default_rng(0)
    start, unflatten = flatten({name: generator.normal(0, 0.3, shape) for name, shape in shapes.items()})

    def loss(flat: Floats) -> Any:
        weights = unflatten(flat)
        total = -sum(anp.sum(won * log_softmax(log_odds(weights, inputs, anp))) for inputs, won in batches)
        return total / positions + _DECAY * anp.sum(flat**2)

    best = minimize(value_and_grad(loss), start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    weights: dict[str, Floats] = unflatten(best.x)
    return weights


def _players(game: Sample) -> int:
    return len(game.won)


def _batch(games: Sequence[Sample]) -> tuple[Inputs, Floats]:
    """The inputs at all their positions, and who won."""
    parts = zip(*((each.found, each.scores, each.rates) for each in games), strict=True)
    won = np.repeat([each.won for each in games], [len(each.ats) for each in games], 0)
    return inputs_of(*map(np.concatenate, parts)), won


def fit(games: int, bot: str = "") -> None:
    """Mixed tables come in the most kinds, so they get twice the games."""
    if bot:
        sys.exit("The fit needs weak tables and strong ones, so it takes no --bot.")
    played = [each for table in (*_TABLES, _DUEL) for each in samples(table, range(games))]
    weights = fitted([*played, *samples(_MIXED, range(2 * games))])
    layers = (f'"{name}": {json.dumps(layer.round(4).tolist())}' for name, layer in weights.items())
    WEIGHTS.write_text("{\n" + ",\n".join(layers) + "\n}\n", encoding="utf-8")


def check(games: int, bot: str = "") -> None:
    for table in (bot,) if bot else (*_TABLES, _MIXED, _DUEL):
        report(table, list(samples(table, range(_FIRST_SEED, _FIRST_SEED + games))))


def report(table: str, games: Sequence[Sample]) -> None:
    """A game's positions stand or fall together, so the standard errors are over games."""
    counts, excess, squares = np.zeros((len(games), _BANDS)), np.zeros((len(games), _BANDS)), 0.0
    for index, game in enumerate(games):
        said = game.chances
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


def against_release_1(games: int, bot: str = "") -> None:
    """On `classic`, which that release was made for."""
    ruleset = Ruleset.load("classic")
    for table in (bot,) if bot else (*_TABLES, _MIXED):
        played = list(samples(table, range(_FIRST_SEED, _FIRST_SEED + games), ["classic"]))
        asked = [{"record": _record(ruleset, each), "ats": list(each.ats)} for each in played]
        answer = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("release_1_chances.py")],
            input=json.dumps(asked).encode(),
            env=os.environ | {"PYTHONPATH": str(release_1())},
            stdout=subprocess.PIPE,
            check=True,
        )
        ours, theirs = (
            np.array([((chances - each.won) ** 2).mean() for chances, each in zip(said, played, strict=True)])
            for said in ([each.chances for each in played], json.loads(answer.stdout))
        )
        error = (ours - theirs).std(ddof=1) / np.sqrt(games)
        name, value = (
            f"{table}: Brier score, and release 1's (± {error:.4f} between them)",
            f"{ours.mean():.4f} and {theirs.mean():.4f}",
        )
        figure(name, value, "lower", ours.mean() < theirs.mean())


def _record(ruleset: Ruleset, sample: Sample) -> dict[str, object]:
    moves = [from_core(ruleset, move).to_json() for move in sample.game.moves.tolist()]
    return Game.new(len(sample.won), ruleset, sample.game.seed).record() | {"moves": moves}


def main() -> None:
    tasks = {"fit": (fit, 2000), "check": (check, 2000), "release-1": (against_release_1, 100)}
    parser = argparse.ArgumentParser(prog="python -m bench.strength.chances", description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--games", type=int, help="for each table")
    parser.add_argument("--bot", default="", help=f"one table alone: a bot, {_MIXED} or {_DUEL}")
    asked = parser.parse_args()
    task, games = tasks[asked.task]
    task(asked.games or games, asked.bot)


if __name__ == "__main__":
    main()
