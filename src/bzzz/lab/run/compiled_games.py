"""Plays games between built-in bots: prepares the arrays for the compiled loop, and reads its results."""

import ctypes
import time

import numpy as np

from bzzz import Move
from bzzz.bots.registry import level_of
from bzzz.bots.runtime.dispatch import line_up
from bzzz.game.convert import from_core
from bzzz.lab.measure.counters import Counters, GameNotes
from bzzz.lab.measure.metrics import COUNTER_COLUMNS
from bzzz.lab.run.compiled_loop import play_games
from bzzz.lab.run.game_results import GameResults, zero_times
from bzzz.lab.run.plan import Plan, Side
from bzzz.rules import Log, Rng, Secrets, State
from bzzz.rules.jit.compile import dtype_of, to_array
from bzzz.rules.rng import SEED_MASK

# This thread's own processor time, which other work on the machine does not lengthen.
_CLOCK = ctypes.CFUNCTYPE(ctypes.c_int64)(time.thread_time_ns)
_DEFAULT_MOVE_CAPACITY = 4096


def play(
    plan: Plan, side: Side, deals: range, counting: bool = True, capacity: int = _DEFAULT_MOVE_CAPACITY
) -> GameResults:
    """`counting=False` is for measuring what the counting costs."""
    games = len(deals) * plan.games_per_deal
    counters_by_game, times = np.zeros(games, dtype_of(Counters)), zero_times(plan)
    moves = np.zeros((games, capacity if plan.keep_records else 0, 4), np.int64)
    play_games(
        to_array(side.ruleset.numbers),
        line_up([level for bot in plan.lineup if (level := level_of(bot, plan.pool))]),
        to_array(*plan.seatings),
        side.seed & SEED_MASK,
        deals.start,
        counting,
        counters_by_game,
        moves,
        times if plan.timed else times[:0],
        _CLOCK,
        np.zeros(1, dtype_of(State)),
        np.zeros(1, dtype_of(Secrets)),
        np.zeros(1, dtype_of(Log)),
        np.zeros(1, dtype_of(GameNotes)),
        np.zeros(plan.players, dtype_of(Rng)),
    )
    made: list[list[Move]] = []
    if plan.keep_records:
        lengths = counters_by_game["decisions"] + counters_by_game["rounds"]
        if lengths.max() > capacity:
            return play(plan, side, deals, capacity=int(lengths.max()))
        for game, length in zip(moves, lengths, strict=True):
            made.append([from_core(side.ruleset, move) for move in game[:length].tolist()])
    return GameResults(counters_by_game.view(np.int64).reshape(games, COUNTER_COLUMNS), times, made)
