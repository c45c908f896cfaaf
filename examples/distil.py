"""Distils the search of `hard` into a small network, and rates that against the ladder.

    OMP_NUM_THREADS=1 python examples/distil.py

It shares the network of train.py, and keeps its weights in agent.npz too.
"""

import argparse
import random
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from train import HIDDEN, RATE, RULESET, WEIGHTS, Adam, Agent, Array, backward, chances, forward

from bzzz import Game, Move, View
from bzzz.bots import Analysis, analyse, make_bot
from bzzz.envs import bzzz_v0

PLAYERS, MINIBATCH = 4, 256
ENCODING = bzzz_v0.Encoding(PLAYERS, RULESET)
Row = tuple[Array, np.ndarray, Array, float]  # an observation, its mask, the actions' probabilities and the value


def rows_for(view: View, found: Analysis, played: Move) -> Iterator[Row]:
    """Yields a row for each action of the move played. Its target is the policy of the moves that begin alike."""
    actions = {move: ENCODING.actions_for(view, move) for move in found.policy}
    for depth in range(len(actions[played])):
        begun, target = actions[played][:depth], np.zeros(len(ENCODING.actions), np.float32)
        for move, probability in found.policy.items():
            if actions[move][:depth] == begun:
                target[actions[move][depth]] += probability
        yield *ENCODING.observe(view, begun), target / target.sum(), found.chances[view.seat]


def data_set(games: int, teacher: str, rng: random.Random) -> Iterator[Row]:
    """Yields the rows of games in which every seat draws its moves from the teacher's policy."""
    for _ in range(games):
        game = Game.new(PLAYERS, RULESET, rng.getrandbits(32))
        while not game.over:
            if game.step == "roll":
                game = game.roll()
            view = game.view(game.to_move[0])
            found = analyse(view, teacher, rng.getrandbits(32))
            [move] = rng.choices(list(found.policy), list(found.policy.values()))
            if view.count_moves() > 1:
                yield from rows_for(view, found, move)
            game = game.play(move)


def train(rows: list[Row], epochs: int, rng: np.random.Generator) -> list[Array]:
    """Fits the actions' probabilities by cross-entropy, and the value by its squared error."""
    observations, masks, targets, values = map(np.array, zip(*rows, strict=True))
    weights: list[Array] = []
    for inputs, outputs in pairwise([len(ENCODING.high), HIDDEN, HIDDEN, len(ENCODING.actions) + 1]):
        weights += rng.standard_normal((inputs, outputs), np.float32) * (2 / inputs) ** 0.5, np.zeros(outputs, "f")
    adam = Adam(weights)
    for epoch in range(epochs):
        loss = 0.0
        for part in np.array_split(rng.permutation(len(rows)), 1 + len(rows) // MINIBATCH):
            layers = forward(weights, observations[part])
            chance = chances(layers[-1], masks[part])
            slope = np.column_stack([chance - targets[part], layers[-1][:, -1] - values[part]]) / len(part)
            adam.descend(backward(weights, layers, slope.astype(np.float32)), RATE * (1 - epoch / epochs))
            loss -= (targets[part] * np.log(chance + 1e-20)).sum() / len(rows)
        print(f"epoch {epoch + 1}: cross-entropy {loss:.3f} on {len(rows)} actions")
    return weights


def win_rate(rival: str, games: int, rng: random.Random) -> float:
    """Returns the agent's share of the wins against three of that bot."""
    bots, wins = [Agent(), *[make_bot(rival)] * (PLAYERS - 1)], 0.0
    for _ in range(games):
        game = Game.new(PLAYERS, RULESET, rng.getrandbits(32))
        while not game.over:
            seats = game.to_move
            game = game.play(bots[seats[0]].choose(game.view(seats[0]), rng)) if seats else game.roll()
        wins += (0 in game.winners) / len(game.winners)
    return wins / games


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Distil the search into agent.npz, and rate it.")
    parser.add_argument("--games", type=int, default=600, help="for the data set")
    parser.add_argument("--teacher", default="hard:30")
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--rated-games", type=int, default=100, help="against each rival")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--overwrite", action="store_true", help=f"replace {WEIGHTS}")
    arguments = parser.parse_args()
    if Path(WEIGHTS).exists() and not arguments.overwrite:
        parser.error(f"{WEIGHTS} already exists: add --overwrite to replace it")
    generator = random.Random(arguments.seed)
    data = list(data_set(arguments.games, arguments.teacher, generator))
    np.savez(WEIGHTS, *train(data, arguments.epochs, np.random.default_rng(arguments.seed)))
    for name in ("random", *(f"level:{number}" for number in range(1, 8))):
        rate = win_rate(name, arguments.rated_games, generator)
        print(f"against three {name}: it wins {rate:.0%}, where an equal would win {1 / PLAYERS:.0%}")
        if rate < 1 / PLAYERS:
            break
