"""Where a move's points come from: the rest of the round, played many times by a quick bot."""

import threading
from typing import Final

import numpy as np

from bzzz.bots.levels import TRAINED, Level
from bzzz.bots.runtime.dispatch import Lineup, choose, line_up
from bzzz.bots.runtime.intrinsics import compiled
from bzzz.bots.runtime.records import copy_into
from bzzz.coach.analysis import Floats, Records
from bzzz.game.convert import SOURCES
from bzzz.rules import Log, Move, Rng, Secrets, State, apply, determinize
from bzzz.rules.constants import FIST, OVER, ROLL, SCORED
from bzzz.rules.jit.compile import blank, to_array
from bzzz.rules.rng import derive
from bzzz.rules.what_if import reopen_fists

# A little temperature, or every trial would follow one line.
_PLAYER: Final = Level(TRAINED, 1, None, 0.05)

_this_thread = threading.local()


def points_this_round(config: Records, state: Records, move: Move, trials: int, seed: int) -> Floats:
    """By trial, seat and source, from this move on. Any fists that are closed already are chosen afresh."""
    if not hasattr(_this_thread, "lineup"):
        _this_thread.lineup = line_up([_PLAYER])
    points = np.zeros((trials, state[0]["players"], len(SOURCES)))
    scratch = blank(State), blank(Secrets), blank(Log), to_array(Rng(seed))
    _play(_this_thread.lineup, config, state, *scratch, move, points)
    return points


@compiled
def _play(
    lineup: Lineup,
    configs: Records,
    starts: Records,
    states: Records,
    secrets: Records,
    logs: Records,
    rngs: Records,
    first: Move,
    points: Floats,
) -> None:
    config, state, log, rng, seed = configs[0], states[0], logs[0], rngs[0], rngs[0].seed
    for trial in range(len(points)):
        copy_into(state, starts[0])
        if state.step == FIST:
            reopen_fists(state)
        rng.seed, move = derive(seed, trial), first
        determinize(config, state, secrets[0], rng)
        while True:
            apply(config, state, secrets[0], move, log)
            for row in range(log.rows):
                if log.event[row] == SCORED:
                    points[trial, log.seat[row], log.second[row]] += log.first[row]
            if state.step == ROLL or state.step == OVER:
                break
            move = choose(lineup, 0, config, state, state.turn, rng)
