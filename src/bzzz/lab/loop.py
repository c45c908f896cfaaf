"""Whole games as machine code. It imports little, since a change to anything that it imports compiles it again."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.lineup import Lineup, choose
from bzzz.lab.outcome import count_outcome
from bzzz.lab.tally import LONGEST, MOVES, TOTAL, count_move
from bzzz.rules import apply, constants, deal, roll
from bzzz.rules.jit.compile import compiled
from bzzz.rules.rng import derive

Records: TypeAlias = NDArray[Any]


@compiled
def play_games(
    rulesets: Records,
    lineup: Lineup,
    seatings: Records,
    study_seed: int,
    first_deal: int,
    tallied: bool,
    tallies: Records,
    moves: NDArray[np.int64],
    times: NDArray[np.int64],
    clock: Callable[[], int],
    states: Records,
    all_secrets: Records,
    logs: Records,
    all_notes: Records,
    streams: Records,
) -> None:
    numbers, state, secrets, log, notes = rulesets[0], states[0], all_secrets[0], logs[0], all_notes[0]
    timed, room = len(times) > 0, moves.shape[1]
    for game in range(len(tallies)):
        tally, seating = tallies[game], seatings[game % len(seatings)]
        seed = derive(study_seed, first_deal + game // len(seatings))
        deal(numbers, state, secrets, len(streams), seed)
        for place in range(len(streams)):
            streams[place].seed = derive(seed, place)
        made = 0
        while state.step != constants.OVER:
            if state.step == constants.ROLL:
                move = roll(numbers, state, seed)
            else:
                seat = state.turn
                place = seating.place[seat]
                began = clock() if timed else 0
                move = choose(lineup, place, numbers, state, seat, streams[place])
                if timed:
                    took, bot = clock() - began, seating.bot[seat]
                    times[bot, MOVES] += 1
                    times[bot, TOTAL] += took
                    if took > times[bot, LONGEST]:
                        times[bot, LONGEST] = took
            apply(numbers, state, secrets, move, log)
            if tallied:
                count_move(numbers, state, move, log, tally, notes)
            if made < room:
                moves[game, made, 0], moves[game, made, 1], moves[game, made, 2], moves[game, made, 3] = move
                made += 1
        if tallied:
            count_outcome(state, seating, tally, notes)
