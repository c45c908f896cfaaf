"""Plays games through the public API, which checks every move. It serves users' own bots, and the browser."""

import random
import time

import numpy as np
from numpy.typing import NDArray

from bzzz import BzzzError, Game
from bzzz.bots import Bot, make_bot
from bzzz.bots.failures import checked_move
from bzzz.bots.registry import start
from bzzz.game.convert import to_core
from bzzz.lab.measure.counters import LONGEST, MOVES, TOTAL
from bzzz.lab.measure.tally import Tally
from bzzz.lab.run.game_results import BotFailed, Failure, GameResults, record_of, zero_times
from bzzz.lab.run.plan import Plan, Side
from bzzz.rules import Move, deal
from bzzz.rules.rng import derive


def play(plan: Plan, side: Side, deals: range) -> GameResults:
    times = zero_times(plan)
    numbers = range(deals.start * plan.games_per_deal, deals.stop * plan.games_per_deal)
    games = [_play_game(plan, side, number, times) for number in numbers]
    moves = [[to_core(side.ruleset, move) for move in game.moves] for game in games]
    counters_by_game = [_count_game(plan, side, number, made) for number, made in zip(numbers, moves, strict=True)]
    return GameResults(np.array(counters_by_game), times, [np.array(made) for made in moves])


def _play_game(plan: Plan, side: Side, number: int, times: NDArray[np.int64]) -> Game:
    seed, seating, names = (
        side.seed_of(number // plan.games_per_deal),
        plan.seatings[number % plan.games_per_deal],
        plan.seated(number),
    )
    game = Game.new(plan.players, side.ruleset, seed)
    rngs = [random.Random(derive(seed, place)) for place in seating.place]
    # New bots for each game, or what they remembered would depend on how the games were shared among workers.
    bots: dict[int, Bot] = {}
    while not game.over:
        if game.step == "roll":
            game = game.roll()
            continue
        seat = game.to_move[0]
        try:
            if seat not in bots:
                bots[seat] = make_bot(names[seat], plan.pool)
                start(bots[seat])
            view, began = game.view(seat), time.perf_counter_ns()
            move = checked_move(bots[seat], view, rngs[seat])
            took = time.perf_counter_ns() - began
        except BzzzError as error:
            record = record_of(plan, side, number, game.moves)
            raise BotFailed(Failure(names[seat], number, seat, error.phrase, record)) from None
        game, clock = game.play(move), times[seating.bot[seat]]
        clock[MOVES] += 1
        clock[TOTAL] += took
        clock[LONGEST] = max(clock[LONGEST], took)
    return game


def _count_game(plan: Plan, side: Side, number: int, moves: list[Move]) -> NDArray[np.int64]:
    tally = Tally(side.ruleset.numbers)
    deal(tally.config, tally.state, tally.secrets, plan.players, side.seed_of(number // plan.games_per_deal))
    for move in moves:
        tally.play(move)
    return tally.row(plan.seatings[number % plan.games_per_deal])
