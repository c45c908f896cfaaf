"""The training loop: play, learn, and play again with what was learnt."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bzzz.bots.hard.playout import Playout
from bzzz.bots.hard.weights import Weights, install
from bzzz.bots.training.optimizer import Adam, centred_squared_error, cross_entropy
from bzzz.bots.training.self_play import OPTIONS, Snapshot, blank_samples, play_game
from bzzz.bots.training.variants import variant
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
    rng, generator = random.Random(seed), np.random.default_rng(derive(seed, 0))
    losses = {
        "bees": centred_squared_error,
        "shares": centred_squared_error,
        "future": centred_squared_error,
        "certainty": cross_entropy,
    }
    optimizers = {name: Adam(loss, generator) for name, loss in losses.items()}
    playouts, snapshots = np.zeros(1, dtype_of(Playout)), np.zeros(1, dtype_of(Snapshot))
    snapshots["rng"]["seed"] = derive(seed, 1)
    for generation in range(count):
        install(_weights(optimizers), playouts.view(np.recarray)[0])
        # While the play is still poor, a few games teach as much as many.
        played = max(1, min(games, 2 * games * (generation + 1) // count))
        room = played * _ROUNDS
        samples = (
            blank_samples(3 * room // 2, OPTIONS, 1),
            blank_samples(2 * room // 3, OPTIONS, TOKENS),
            blank_samples(room, OPTIONS, 1),
            blank_samples(room, 1, 1),
        )
        for game in range(played):
            if game % _GAMES_A_RULESET == 0:
                ruleset, players = variant(rng)
                config = to_array(ruleset.numbers)
            play_game(config, players, playouts, snapshots, samples)
        rate = 0.012 * (1 - generation / count) + 0.001
        pairs = zip(optimizers.items(), samples, strict=True)
        found = {name: optimizer.learn(collected, rate) for (name, optimizer), collected in pairs}
        yield Generation(_weights(optimizers), found)


def _weights(optimizers: dict[str, Adam]) -> Weights:
    return {name: [round(value, 4) for value in optimizer.values.tolist()] for name, optimizer in optimizers.items()}
