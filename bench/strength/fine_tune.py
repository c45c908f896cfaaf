"""Trains the bundled weights further, as a change to the offered rulesets calls for. The set for large games is kept.

Self-play alone drifts, on `classic`, to a way of playing that loses to the last release's weights. So those weights
play that ruleset's games throughout.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np

from bench.strength.playing import ROOT, released_source
from bzzz import Ruleset
from bzzz.bots.hard.weights import BUNDLED as WEIGHTS
from bzzz.bots.hard.weights import as_text, read_weights
from bzzz.bots.training.loop import learn, play_games
from bzzz.bots.training.optimizer import Optimizer
from bzzz.bots.training.variants import variant
from bzzz.game.ruleset.model import BUNDLED

_GAMES, _CLASSIC_GAMES = 240, 100  # in a generation
_CHANGES = (0.0, 0.0, 0.0, 0.3, 1.0, 1.0, 1.0)  # with fewer all-new rulesets, rare readings are forgotten
_FIRST_RATE, _LAST_RATE = 2e-4, 5e-5


def fine_tune(generations: int, out: Path) -> None:
    usual, large = read_weights(WEIGHTS)
    released, _ = read_weights(released_source() / WEIGHTS.relative_to(ROOT / "src"))
    optimizer, classic = Optimizer.of(usual), Ruleset.load("classic")
    offered = partial(variant, originals=(*BUNDLED, "standard"), changes=_CHANGES)
    for number, rate in enumerate(np.geomspace(_FIRST_RATE, _LAST_RATE, generations), 1):
        rulesets, samples = play_games(optimizer.layers("average"), _GAMES, number, offered)
        classics, earlier = play_games(
            released, _CLASSIC_GAMES, -number, lambda rng: (classic, rng.choice((3, 4, 4, 5)))
        )
        earlier["ruleset"] += len(rulesets)
        both = np.concatenate([rulesets, classics]), np.concatenate([samples, earlier])
        losses = learn(optimizer, *both, rate, np.random.default_rng(number))
        out.write_text(as_text(optimizer.layers("average"), large), encoding="utf-8")
        print(f"generation {number}: {', '.join(f'{name} {loss:.3f}' for name, loss in losses.items())}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m bench.strength.fine_tune", description=__doc__)
    parser.add_argument("out", type=Path, help="written after each generation")
    parser.add_argument("--generations", type=int, default=60)
    asked = parser.parse_args()
    fine_tune(asked.generations, asked.out)
