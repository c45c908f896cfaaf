"""Measures whole moves a second, with observations and masks, against a peer's Connect Four in the same run.

The AEC environment's peer is PettingZoo, and the batch's is Pgx. Every player acts at random. On Linux the process is
held to one core. Time is its CPU time, and the environments take turns, so that all meet the same load.
"""

import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pettingzoo

from bench.report import figure
from bzzz.envs import bzzz_v0

GAMES = 2048
TURNS = 8
SECONDS = 0.4


def aec_moves(env: Any, count: Callable[[], int] | None = None) -> Iterator[int]:
    """Runs PettingZoo's usual loop, and yields each game's number of actions, or what `count` returns."""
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


def pgx_moves() -> Iterator[int]:
    """Choosing, stepping and resetting are one jitted call, which reuses its arrays."""
    import jax  # only now, so that its threads start on this process's one core
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make("connect_four")
    step = jax.vmap(auto_reset(env.step, env.init))

    def play(state: Any, key: Any) -> Any:
        key, choosing, stepping = jax.random.split(key, 3)
        # One draw for each game is faster than Pgx's own `act_randomly`, which makes one for each action.
        below = state.legal_action_mask.cumsum(1)
        actions = (below > jax.random.uniform(choosing, (GAMES, 1)) * below[:, -1:]).argmax(1)
        return step(state, actions, jax.random.split(stepping, GAMES)), key

    jax.config.update("jax_platforms", "cpu")
    jitted, key = jax.jit(play, donate_argnums=0), jax.random.key(0)
    state = jax.jit(jax.vmap(env.init))(jax.random.split(key, GAMES))
    while True:
        state, key = jax.block_until_ready(jitted(state, key))
        yield GAMES


class Batch:
    def __init__(self, bots: dict[int, str]) -> None:
        self.env = bzzz_v0.batch_env(GAMES, bots=bots)
        self.actions, self.picking = 0, 0.0

    def moves(self) -> Iterator[int]:
        rng, step = np.random.default_rng(0), self.env.reset(seed=0)
        while True:
            before, start = self.env.moves, time.process_time()
            actions = bzzz_v0.sample_actions(step.action_mask, rng)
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
        step, actions = env.step(bzzz_v0.sample_actions(step.action_mask, rng)), actions + 1
        if env.moves > before:
            longest, actions = max(longest, actions), 0
    return longest


def main() -> None:
    if sys.platform == "linux":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    aec, batch, against_easy = bzzz_v0.env(), Batch({}), Batch(dict.fromkeys((1, 2, 3), "easy"))
    loops = [
        aec_moves(pettingzoo.make("aec", "classic/connect_four-v3")),
        aec_moves(pettingzoo.make("aec", "classic/connect_four-v3").unwrapped),
        aec_moves(aec, lambda: aec._arrays.moves),
        pgx_moves(),
        batch.moves(),
        against_easy.moves(),
    ]
    for loop in loops:
        next(loop)  # compiles
        timed(loop)  # leaves the opening, where all games are in step
    batch.picking = 0.0
    made, spent = np.sum([[timed(loop) for loop in loops] for _ in range(TURNS)], axis=0).T
    four, bare, single, peer, batched, learner = made / spent
    alone = made[4] / (spent[4] - batch.picking)
    longest = longest_move()
    figure("PettingZoo's Connect Four, moves a second", f"{four:,.0f}")
    figure("the same without its wrappers, moves a second", f"{bare:,.0f} ({bare / four:.1f}×)")
    figure("AEC, whole moves a second", f"{single:,.0f} ({single / four:.1f}×)", "over 1×", single > four)
    figure(f"Pgx's Connect Four, batch of {GAMES}, moves a second", f"{peer:,.0f}")
    value = f"{batched:,.0f} ({batched / peer:.2f}×)"
    figure(f"batch of {GAMES}, whole moves a second, choosing actions too", value, "over 1×", batched > peer)
    figure("the same, `step` alone", f"{alone:,.0f}")
    figure("batch against three easy bots, the learner's moves a second", f"{learner:,.0f}")
    figure("actions a move, mean", f"{batch.actions / batch.env.moves:.2f}")
    figure("actions a move, most in 20,000 moves", str(longest), "6 or fewer", longest <= 6)


if __name__ == "__main__":
    main()
