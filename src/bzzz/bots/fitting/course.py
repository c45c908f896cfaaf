"""Play, learn, and play again with what was learnt."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bzzz.bots.fitting.games import OPTIONS, Bench, blank_lessons, play_game
from bzzz.bots.fitting.learning import Learner, differences, surprise
from bzzz.bots.fitting.variants import variant
from bzzz.bots.hard.playout import Playout
from bzzz.bots.hard.weights import Weights, install
from bzzz.rules.constants import TOKENS
from bzzz.rules.jit.compile import dtype_of, to_array
from bzzz.rules.rng import derive

_GAMES_A_RULESET = 4
_ROUNDS = 12  # for which there is room, in a mean game


class Generation(NamedTuple):
    weights: Weights
    losses: dict[str, float]


def generations(count: int, games: int, seed: int) -> Iterator[Generation]:
    """It starts from nets that know nothing."""
    rng, noise = random.Random(seed), np.random.default_rng(derive(seed, 0))
    losses = {"bees": differences, "shares": differences, "future": differences, "certainty": surprise}
    learners = {name: Learner(loss, noise) for name, loss in losses.items()}
    playouts, benches = np.zeros(1, dtype_of(Playout)), np.zeros(1, dtype_of(Bench))
    benches["stream"]["seed"] = derive(seed, 1)
    for generation in range(count):
        install(_weights(learners), playouts.view(np.recarray)[0])
        # While the play is still poor, a few games teach as much as many.
        played = max(1, min(games, 2 * games * (generation + 1) // count))
        room = played * _ROUNDS
        lessons = (
            blank_lessons(3 * room // 2, OPTIONS, 1),
            blank_lessons(2 * room // 3, OPTIONS, TOKENS),
            blank_lessons(room, OPTIONS, 1),
            blank_lessons(room, 1, 1),
        )
        for game in range(played):
            if game % _GAMES_A_RULESET == 0:
                ruleset, players = variant(rng)
                config = to_array(ruleset.numbers)
            play_game(config, players, playouts, benches, lessons)
        rate = 0.012 * (1 - generation / count) + 0.001
        pairs = zip(learners.items(), lessons, strict=True)
        found = {name: learner.learn(taught, rate) for (name, learner), taught in pairs}
        yield Generation(_weights(learners), found)


def _weights(learners: dict[str, Learner]) -> Weights:
    return {name: [round(value, 4) for value in learner.values.tolist()] for name, learner in learners.items()}
