"""Plays the environments at random."""

import numpy as np
import pytest

SETTINGS = pytest.mark.parametrize(
    "setting", [{"players": 3}, {"players": 4}, {"players": 5}, {"ruleset": "duel"}], ids=["3", "4", "5", "duel"]
)


def any_legal(mask, rng):
    legal = np.flatnonzero(mask)
    return int(legal[rng.randrange(len(legal))])


def turns(env, rng):
    """Plays an AEC game to its end, giving each observation and the action about to answer it."""
    while not env.terminations[env.agent_selection]:
        seen = env.last()[0]
        action = any_legal(seen["action_mask"], rng)
        yield seen, action
        env.step(action)


def play_until(env, rng, reached):
    for _ in turns(env, rng):
        if reached(env.game):
            return
    raise AssertionError("the game ended first")


def batch_actions(step, rng):
    return (rng.random(step.action_mask.shape) + step.action_mask).argmax(1)


def same(first, second):
    """Says whether two batched steps are alike."""
    return all(map(np.array_equal, first, second))
