"""Whole moves a second, observations and masks included, against PettingZoo's Connect Four in the same run.

Every player acts at random. Time is this process's CPU time, and the environments take turns, so that all meet
the same load.
"""

import random
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pettingzoo
from numpy.typing import NDArray

from bench.report import figure
from bzzz.envs import bzzz_v0
from bzzz.rules.jit.compile import compiled

GAMES = 2048
TURNS = 8
SECONDS = 0.4


def aec_moves(env: Any, count: Callable[[], int] | None = None) -> Iterator[int]:
    """PettingZoo's usual loop. Gives the moves of each game, which are its actions unless `count` says otherwise."""
    rng = random.Random(0)
    env.reset(seed=0)
    while True:
        actions = 0
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(rng.choice(seen["action_mask"].nonzero()[0].tolist()))
                actions += 1
        yield count() if count else actions
        env.reset()


@compiled
def pick(masks: NDArray[np.int8], draws: NDArray[np.float64]) -> NDArray[np.int64]:
    """A legal action for each game, each as likely as another."""
    actions, legal = np.empty(len(masks), np.int64), np.empty(masks.shape[1] + 1, np.int64)
    for game in range(len(masks)):
        count = np.uint64(0)
        for action in range(masks.shape[1]):
            legal[count] = action
            count += np.uint64(masks[game, action])
        actions[game] = legal[int(draws[game] * count)]
    return actions


class Batch:
    def __init__(self, bots: dict[int, str]) -> None:
        self.env = bzzz_v0.batch_env(GAMES, bots=bots)
        self.actions, self.picking = 0, 0.0

    def moves(self) -> Iterator[int]:
        rng, step = np.random.default_rng(0), self.env.reset(seed=0)
        while True:
            before, start = self.env.moves, time.process_time()
            actions = pick(step.action_mask, rng.random(GAMES))
            self.picking += time.process_time() - start
            step = self.env.step(actions)
            self.actions += GAMES
            yield self.env.moves - before


def timed(moves: Iterator[int]) -> tuple[int, float]:
    made, start = 0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS:
        made += next(moves)
    return made, spent


def longest_move() -> int:
    env, longest = bzzz_v0.batch_env(1), 0
    rng, step, actions = np.random.default_rng(0), env.reset(seed=0), 0
    while env.moves < 20_000:
        before = env.moves
        step, actions = env.step(pick(step.action_mask, rng.random(1))), actions + 1
        if env.moves > before:
            longest, actions = max(longest, actions), 0
    return longest


def main() -> None:
    aec, batch, against_easy = bzzz_v0.env(), Batch({}), Batch(dict.fromkeys((1, 2, 3), "easy"))
    loops = [
        aec_moves(pettingzoo.make("aec", "classic/connect_four-v3")),
        aec_moves(pettingzoo.make("aec", "classic/connect_four-v3").unwrapped),
        aec_moves(aec, lambda: aec._tables.moves),
        batch.moves(),
        against_easy.moves(),
    ]
    for loop in loops:
        next(loop)  # compiles
        timed(loop)  # leaves the opening, where all games are in step
    batch.picking = 0.0
    made, spent = np.sum([[timed(loop) for loop in loops] for _ in range(TURNS)], axis=0).T
    four, bare, single, batched, learner = made / spent
    alone = made[3] / (spent[3] - batch.picking)
    longest = longest_move()
    figure("Connect Four, moves a second", f"{four:,.0f}")
    figure("Connect Four without its wrappers, moves a second", f"{bare:,.0f} ({bare / four:.1f}×)")
    figure("AEC, whole moves a second", f"{single:,.0f} ({single / four:.1f}×)", "over 1×", single > four)
    for name, rate in (("choosing actions too", batched), ("`step` alone", alone)):
        value = f"{rate:,.0f} ({rate / four:.0f}×)"
        figure(f"batch of {GAMES}, whole moves a second, {name}", value, "100× or more", rate >= 100 * four)
    figure("batch against three easy bots, the learner's moves a second", f"{learner:,.0f}")
    figure("actions a move, mean", f"{batch.actions / batch.env.moves:.2f}")
    figure("actions a move, most in 20,000 moves", str(longest), "6 or fewer", longest <= 6)


if __name__ == "__main__":
    main()
