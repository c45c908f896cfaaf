"""Games between built-in bots."""

import ctypes
import time

import numpy as np

from bzzz import Move
from bzzz.bots.lineup import line_up
from bzzz.bots.making import level_of
from bzzz.game.convert import from_core
from bzzz.lab.loop import play_games
from bzzz.lab.metrics import WIDTH
from bzzz.lab.plan import Plan, Side
from bzzz.lab.played import Played, no_times
from bzzz.lab.tally import Notes, Tally
from bzzz.rules import Log, Rng, Secrets, State
from bzzz.rules.jit.compile import dtype_of, to_array
from bzzz.rules.rng import SEED_MASK

# This thread's own processor time, which other work on the machine does not lengthen.
_CLOCK = ctypes.CFUNCTYPE(ctypes.c_int64)(time.thread_time_ns)
_USUAL_MOVES = 4096


def play(plan: Plan, side: Side, deals: range, tallied: bool = True, room: int = _USUAL_MOVES) -> Played:
    """`tallied=False` is for measuring what the counting costs."""
    games = len(deals) * plan.turns
    tallies, times = np.zeros(games, dtype_of(Tally)), no_times(plan)
    moves = np.zeros((games, room if plan.keep_records else 0, 4), np.int64)
    play_games(
        to_array(side.ruleset.numbers),
        line_up([level for bot in plan.lineup if (level := level_of(bot))]),
        to_array(*plan.seatings),
        side.seed & SEED_MASK,
        deals.start,
        tallied,
        tallies,
        moves,
        times if plan.timed else times[:0],
        _CLOCK,
        np.zeros(1, dtype_of(State)),
        np.zeros(1, dtype_of(Secrets)),
        np.zeros(1, dtype_of(Log)),
        np.zeros(1, dtype_of(Notes)),
        np.zeros(plan.players, dtype_of(Rng)),
    )
    made: list[list[Move]] = []
    if plan.keep_records:
        lengths = tallies["decisions"] + tallies["rounds"]
        if lengths.max() > room:
            return play(plan, side, deals, room=int(lengths.max()))
        for game, length in zip(moves, lengths, strict=True):
            made.append([from_core(side.ruleset, move) for move in game[:length].tolist()])
    return Played(tallies.view(np.int64).reshape(games, WIDTH), times, made)
