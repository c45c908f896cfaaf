"""Trains an agent from nothing against three `easy` bots, with PPO in NumPy, and lets it play as a bot.

    OMP_NUM_THREADS=1 python examples/train.py
    bzzz arena --rules classic --bots examples.train:Agent,easy,easy,easy

The weights are kept in agent.npz, in the current folder.
"""

import argparse
import random
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bzzz import Move, View
from bzzz.envs import bzzz_v0

Array = NDArray[np.float32]
Actions = NDArray[np.int64]

WEIGHTS = "agent.npz"
RULESET = "classic"
GAMES, STEPS, MINIBATCH, HIDDEN = 512, 32, 1024, 128
RATE, CLIP, ENTROPY, TRACE = 2e-3, 0.2, 0.01, 0.85
POINT = 1 / 16  # what a point of lead over the others is worth, beside the win


def forward(weights: list[Array], observations: Array) -> list[Array]:
    """Returns every layer's output. The last holds a logit for each action, and then the value."""
    layers = [observations]
    for matrix, bias in zip(weights[::2], weights[1::2], strict=True):
        layers.append(layers[-1] @ matrix + bias)
        if matrix is not weights[-2]:
            np.maximum(layers[-1], 0, out=layers[-1])
    return layers


def backward(weights: list[Array], layers: list[Array], slope: Array) -> list[Array]:
    gradients: list[Array] = []
    for index in reversed(range(len(layers) - 1)):
        gradients[:0] = layers[index].T @ slope, slope.sum(0)
        if index:
            slope = slope @ weights[2 * index].T * (layers[index] > 0)
    return gradients


def chances(output: Array, masks: NDArray[np.int8]) -> Array:
    """Returns the softmax over the legal actions."""
    logits = output[:, :-1] + (masks - 1) * np.float32(1e9)
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return np.asarray(odds / odds.sum(1, keepdims=True))


def ppo_slope(output: Array, masks: NDArray[np.int8], actions: Actions, old: Array, gain: Array, worth: Array) -> Array:
    """Returns the gradient, at the network's output, of the clipped objective, the entropy and the value's error."""
    chance, rows = chances(output, masks), np.arange(len(actions))
    gain = (gain - gain.mean()) / (gain.std() + 1e-8)
    ratio = chance[rows, actions] / old
    push = gain * ratio * np.where(gain > 0, ratio < 1 + CLIP, ratio > 1 - CLIP)
    logs = np.log(chance + 1e-20)
    slope = np.empty_like(output)
    slope[:, :-1] = chance * (push[:, None] + ENTROPY * (logs - (chance * logs).sum(1, keepdims=True)))
    slope[rows, actions] -= push
    slope[:, -1] = output[:, -1] - worth
    slope /= len(actions)
    return slope


class Adam:
    def __init__(self, weights: list[Array]) -> None:
        self.weights, self.steps = weights, 0
        self.means, self.squares = ([np.zeros_like(weight) for weight in weights] for _ in range(2))

    def descend(self, gradients: list[Array], rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for weight, gradient, mean, square in zip(self.weights, gradients, self.means, self.squares, strict=True):
            # The tiny terms keep idle weights' moments out of the denormal range, where arithmetic is slow.
            mean += 0.1 * (gradient - mean) + 1e-20
            square += 0.001 * (gradient**2 - square) + 1e-20
            weight -= rate * mean / (np.sqrt(square) + 1e-6)


def train(updates: int, seed: int, rival: str = "easy") -> list[Array]:
    rng, rows = np.random.default_rng(seed), np.arange(GAMES)
    env = bzzz_v0.batch_env(GAMES, players=4, ruleset=RULESET, bots=dict.fromkeys((1, 2, 3), rival))
    weights: list[Array] = []
    for inputs, outputs in pairwise([len(env.encoding.high), HIDDEN, HIDDEN, len(env.encoding.actions) + 1]):
        weights += rng.standard_normal((inputs, outputs), np.float32) * (2 / inputs) ** 0.5, np.zeros(outputs, "f")
    weights[-2] *= 0.01
    adam, step, lead, wins = Adam(weights), env.reset(seed), np.zeros(GAMES), []

    for update in range(updates):
        taken, outcomes = [], []
        for _ in range(STEPS):
            output = forward(weights, step.observation)[-1]
            chance = chances(output, step.action_mask)
            below = chance.cumsum(1)
            actions = (below > rng.random((GAMES, 1), np.float32) * 0.99999 * below[:, -1:]).argmax(1)
            taken.append((step.observation, step.action_mask, actions, chance[rows, actions]))
            step = env.step(actions)
            # A win comes too seldom to learn from alone, so each change in the lead counts too.
            now = step.scores[:, 0] - step.scores[:, 1:].mean(1)
            outcomes.append((step.rewards[:, 0] + POINT * (now - lead), ~step.terminated, output[:, -1]))
            lead = np.where(step.terminated, 0, now)
            wins += list((3 * step.rewards[step.terminated, 0] + 1) / 4)

        # Generalised advantage estimation, without discount.
        gains, worths = np.zeros((2, STEPS, GAMES), np.float32)
        gain, later = 0.0, forward(weights, step.observation)[-1][:, -1]
        for index, (reward, goes_on, value) in reversed(list(enumerate(outcomes))):
            gain = reward + goes_on * (later + TRACE * gain) - value
            gains[index], worths[index], later = gain, gain + value, value

        observations, *others = [np.concatenate(column) for column in zip(*taken, strict=True)]
        others += gains.ravel(), worths.ravel()
        for part in rng.permutation(len(observations)).reshape(-1, MINIBATCH):
            layers = forward(weights, observations[part])
            slope = ppo_slope(layers[-1], *(column[part] for column in others))
            adam.descend(backward(weights, layers, slope), RATE * (1 - update / updates))

        if (update + 1) % 50 == 0:
            print(f"update {update + 1}: won {np.mean(wins):.1%} of {len(wins)} games, {time.process_time():.0f} s")
            wins = []
    return weights


class Agent:
    """Plays the trained network as a bot, which takes its likeliest action."""

    def __init__(self) -> None:
        with np.load(WEIGHTS) as file:
            self.weights = list(file.values())
        self.encoding = bzzz_v0.Encoding(players=4, ruleset=RULESET)

    def choose(self, view: View, rng: random.Random) -> Move:
        return self.encoding.choose(view, self.act)

    def act(self, observation: Array, mask: NDArray[np.int8]) -> int:
        return int(chances(forward(self.weights, observation[None])[-1], mask[None]).argmax())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train an agent, and keep it in agent.npz.")
    parser.add_argument("--updates", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--against", default="easy", help="the built-in bot in the other seats")
    parser.add_argument("--overwrite", action="store_true", help=f"replace {WEIGHTS}")
    arguments = parser.parse_args()
    if Path(WEIGHTS).exists() and not arguments.overwrite:
        parser.error(f"{WEIGHTS} already exists: add --overwrite to replace it")
    np.savez(WEIGHTS, *train(arguments.updates, arguments.seed, arguments.against))
