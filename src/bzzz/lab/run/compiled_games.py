"""Plays games between built-in bots in one compiled loop."""

import ctypes
import time
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.registry import level_of
from bzzz.bots.runtime.dispatch import Lineup, choose, line_up
from bzzz.bots.searching import load
from bzzz.lab.measure.counters import (
    LONGEST,
    MOVES,
    TOTAL,
    Counters,
    GameNotes,
    count_after_move,
    count_before_move,
    count_outcome,
)
from bzzz.lab.measure.metrics import COUNTER_COLUMNS
from bzzz.lab.run.game_results import GameResults, zero_times
from bzzz.lab.run.plan import Plan, Side
from bzzz.rules import Log, Rng, Secrets, State, apply, constants, deal, roll
from bzzz.rules.jit.compile import compiled, dtype_of, to_array
from bzzz.rules.rng import SEED_MASK, derive

# This thread's own processor time, which other work on the machine does not lengthen.
_CLOCK = ctypes.CFUNCTYPE(ctypes.c_int64)(time.thread_time_ns)
_DEFAULT_MOVE_CAPACITY = 4096
Records: TypeAlias = NDArray[Any]


def play(
    plan: Plan, side: Side, deals: range, counting: bool = True, capacity: int = _DEFAULT_MOVE_CAPACITY
) -> GameResults:
    """Plays these deals on one side. The benchmark turns `counting` off to measure what it costs."""
    games = len(deals) * plan.games_per_deal
    counters_by_game, times = np.zeros(games, dtype_of(Counters)), zero_times(plan)
    keeps_moves = plan.keep_records or deals.start < plan.sample_size
    moves = np.zeros((games, capacity if keeps_moves else 0, 4), np.int64)
    _play_games(
        to_array(side.ruleset.numbers),
        line_up([load(level) for bot in plan.lineup if (level := level_of(bot, plan.pool))]),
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
    made = []
    if keeps_moves:
        lengths = counters_by_game["decisions"] + counters_by_game["rounds"]
        if lengths.max() > capacity:
            return play(plan, side, deals, capacity=int(lengths.max()))
        made = [game[:length].copy() for game, length in zip(moves, lengths, strict=True)]
    return GameResults(counters_by_game.view(np.int64).reshape(games, COUNTER_COLUMNS), times, made)


@compiled
def _play_games(
    configs: Records,
    lineup: Lineup,
    seatings: Records,
    study_seed: int,
    first_deal: int,
    counting: bool,
    counters_by_game: Records,
    moves: NDArray[np.int64],
    times: NDArray[np.int64],
    clock: Callable[[], int],
    states: Records,
    all_secrets: Records,
    logs: Records,
    all_notes: Records,
    rngs: Records,
) -> None:
    config, state, secrets, log, notes = configs[0], states[0], all_secrets[0], logs[0], all_notes[0]
    timed, capacity = len(times) > 0, moves.shape[1]
    for game in range(len(counters_by_game)):
        counters, seating = counters_by_game[game], seatings[game % len(seatings)]
        seed = derive(study_seed, first_deal + game // len(seatings))
        deal(config, state, secrets, len(rngs), seed)
        for place in range(len(rngs)):
            rngs[place].seed = derive(seed, place)
        made = 0
        while state.step != constants.OVER:
            if state.step == constants.ROLL:
                move = roll(config, state, seed)
            else:
                seat = state.turn
                place = seating.place[seat]
                began = clock() if timed else 0
                move = choose(lineup, place, config, state, seat, rngs[place])
                if timed:
                    took, bot = clock() - began, seating.bot[seat]
                    times[bot, MOVES] += 1
                    times[bot, TOTAL] += took
                    if took > times[bot, LONGEST]:
                        times[bot, LONGEST] = took
            if counting:
                count_before_move(state, move, counters, notes)
            apply(config, state, secrets, move, log)
            if counting:
                count_after_move(config, state, move, log, counters, notes)
            if made < capacity:
                moves[game, made, 0], moves[game, made, 1], moves[game, made, 2], moves[game, made, 3] = move
                made += 1
        if counting:
            count_outcome(config, state, seating, counters, notes)
