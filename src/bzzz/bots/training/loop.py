"""Trains the network: it plays, learns, and plays again with what it has learnt."""

import random
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias

import numpy as np

from bzzz.bots.hard.search import Workspace
from bzzz.bots.hard.weights import Layers, install
from bzzz.bots.training.batches import batches
from bzzz.bots.training.model import first_weights, gradients
from bzzz.bots.training.optimizer import Optimizer
from bzzz.bots.training.self_play import Sample, Structs, Table, play_game
from bzzz.bots.training.variants import large_variant, variant
from bzzz.cores import usable_cores
from bzzz.game.ruleset.model import Ruleset
from bzzz.rules.jit.compile import blank, dtype_of, to_array
from bzzz.rules.rng import derive

DrawTable: TypeAlias = Callable[[random.Random], tuple[Ruleset, int]]

_BUDGET = 16
_GAMES_A_RULESET = 2
_LONGEST_GAME = 2000  # samples
_EPOCHS = 2
_RATE = 0.003
_GROWING = 16  # generations. While the play is still poor, a few games teach as much as many


def first_optimizer(seed: int) -> Optimizer:
    return Optimizer.of(first_weights(np.random.default_rng(derive(seed, 0))))


def train_generation(optimizer: Optimizer, generation: int, games: int, seed: int) -> dict[str, float]:
    """Trains a generation, counted from 1, and returns the losses.

    It depends only on its arguments, so a run can resume.
    """
    games = min(games, games * generation // _GROWING)
    return _train(optimizer, generation, games, derive(seed, generation), variant)


def train_large(large: Optimizer, generation: int, games: int, seed: int) -> None:
    """Trains a generation of the weights for large games, which are longer and so fewer."""
    _train(large, generation, games // 4, derive(derive(seed, generation), 1), large_variant)


def _train(optimizer: Optimizer, generation: int, games: int, seed: int, draw_table: DrawTable) -> dict[str, float]:
    rulesets, samples = play_games(optimizer.layers("average"), max(1, games), seed, draw_table)
    rate = _RATE / max(1, generation / _GROWING) ** 0.9
    return learn(optimizer, rulesets, samples, rate, np.random.default_rng(seed))


def play_games(weights: Layers, games: int, seed: int, draw_table: DrawTable = variant) -> tuple[Structs, Structs]:
    """Plays games on every core, and returns the rulesets and the samples."""
    rng, this_thread = random.Random(seed), threading.local()
    tables = [draw_table(rng) for _ in range(0, games, _GAMES_A_RULESET)]
    rulesets = to_array(*(ruleset.numbers for ruleset, _ in tables))

    def begin() -> None:
        this_thread.memory = blank(Table), blank(Workspace)
        this_thread.samples = np.zeros(_LONGEST_GAME, dtype_of(Sample))
        install(weights, weights, this_thread.memory[1].view(np.recarray)[0].search.net)

    def play(game: int) -> Structs:
        (table, workspace), samples, ruleset = this_thread.memory, this_thread.samples, game // _GAMES_A_RULESET
        table["rng"]["seed"] = derive(seed, game)
        size = play_game(rulesets[ruleset:], tables[ruleset][1], _BUDGET, table, workspace, samples)
        kept: Structs = samples.take(np.flatnonzero(samples["evaluated"][:size]))
        kept["ruleset"] = ruleset
        return kept

    with ThreadPoolExecutor(usable_cores(), initializer=begin) as threads:
        return rulesets, np.concatenate(list(threads.map(play, range(games))))


def learn(
    optimizer: Optimizer, rulesets: Structs, samples: Structs, rate: float, generator: np.random.Generator
) -> dict[str, float]:
    """Learns from the samples, and returns the mean losses on those that it had not yet learnt from."""
    weights, sums, steps = optimizer.layers("weights"), Counter[str](), 0
    for epoch in range(_EPOCHS):
        for batch in batches(rulesets, samples, generator):
            found, losses = gradients(weights, batch)
            optimizer.step(found, rate)
            if epoch == 0:
                sums.update(losses)
                steps += 1
    return {name: total / steps for name, total in sums.items()}
