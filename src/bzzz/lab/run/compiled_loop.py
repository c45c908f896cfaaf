"""The compiled loop that plays whole games. It imports little, since a change to any import recompiles it."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.runtime.dispatch import Lineup, choose
from bzzz.lab.measure.counters import LONGEST, MOVES, TOTAL, count_after_move, count_before_move, count_outcome
from bzzz.rules import apply, constants, deal, roll
from bzzz.rules.jit.compile import compiled
from bzzz.rules.rng import derive

Records: TypeAlias = NDArray[Any]


@compiled
def play_games(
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
            count_outcome(state, seating, counters, notes)
