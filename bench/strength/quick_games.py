"""Whole games in compiled code, with every position kept."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bzzz import Ruleset
from bzzz.bots.levels import read_level
from bzzz.bots.runtime.dispatch import Lineup, choose, line_up
from bzzz.bots.runtime.intrinsics import compiled
from bzzz.coach.analysis import Records
from bzzz.rules import Move, Rng, Secrets, State, apply, deal, roll
from bzzz.rules.constants import OVER, ROLL
from bzzz.rules.jit.compile import blank, dtype_of, to_array

_LONGEST = 5_000  # moves


class QuickGame(NamedTuple):
    seed: int  # `Game.new` deals the same game from it
    states: Records  # before each move, and at the end
    moves: NDArray[np.int64]


def quick_games(ruleset: Ruleset, specs: Sequence[str], seeds: range) -> Iterator[QuickGame]:
    lineup, config = line_up([read_level(spec) for spec in specs]), to_array(ruleset.numbers)
    states, moves = np.zeros(_LONGEST + 1, dtype_of(State)), np.zeros((_LONGEST, len(Move._fields)), np.int64)
    for seed in seeds:
        length = _play(lineup, config, blank(Secrets), to_array(Rng(seed)), seed, states, moves)
        yield QuickGame(seed, states[: length + 1].copy(), moves[:length].copy())


@compiled
def _play(
    lineup: Lineup,
    configs: Records,
    secrets: Records,
    rngs: Records,
    seed: int,
    states: Records,
    moves: NDArray[np.int64],
) -> int:
    config = configs[0]
    deal(config, states[0], secrets[0], len(lineup), seed)
    for at in range(len(moves)):
        state = states[at]
        if state.step == OVER:
            return at
        if state.step == ROLL:
            move = roll(config, state, seed)
        else:
            move = choose(lineup, state.turn, config, state, state.turn, rngs[0])
        moves[at, 0], moves[at, 1], moves[at, 2], moves[at, 3] = move
        states[at + 1] = state
        apply(config, states[at + 1], secrets[0], move, None)
    raise ValueError("the game is too long")
