"""Plays games that include a user's Python bot. They go through the public API, so every move is checked."""

import random
import time
import traceback
from dataclasses import astuple

import numpy as np
from numpy.typing import NDArray

from bzzz import Game, IllegalMove, MalformedMove, Roll
from bzzz.bots import Bot, make_bot
from bzzz.game.convert import to_core
from bzzz.game.moves import parse_move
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
from bzzz.lab.run.game_results import BotFailed, Failure, GameResults, record_of, zero_times
from bzzz.lab.run.plan import Plan, Side
from bzzz.locales import Phrase
from bzzz.rules import Log, Secrets, State, apply, deal
from bzzz.rules.rng import derive


def play(plan: Plan, side: Side, deals: range) -> GameResults:
    times = zero_times(plan)
    numbers = range(deals.start * plan.games_per_deal, deals.stop * plan.games_per_deal)
    games = [_play_game(plan, side, number, times) for number in numbers]
    counters_by_game = [_count_game(plan, side, number, game) for number, game in zip(numbers, games, strict=True)]
    return GameResults(np.array(counters_by_game), times, [game.moves for game in games])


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
                bots[seat] = make_bot(names[seat])
            view, began = game.view(seat), time.perf_counter_ns()
            answer = bots[seat].choose(view, rngs[seat])
            took = time.perf_counter_ns() - began
        except (Exception, SystemExit) as error:
            after: Game | Phrase = _raised(error)
        else:
            after = _after(game, seat, answer)
        if isinstance(after, Phrase):
            raise BotFailed(Failure(names[seat], number, seat, after, record_of(plan, side, number, game.moves)))
        game, clock = after, times[seating.bot[seat]]
        clock[MOVES] += 1
        clock[TOTAL] += took
        clock[LONGEST] = max(clock[LONGEST], took)
    return game


def _after(game: Game, seat: int, answer: object) -> Game | Phrase:
    """The game after a bot's answer, or what is wrong with it."""
    try:
        move = parse_move(answer)
        after = game.play(move)
        # Several seats may close a fist at once, so the rules alone would let a bot close another's.
        cause = None if isinstance(move, Roll) or move.seat == seat else Phrase("lab.failure.other_seat")
    except (IllegalMove, MalformedMove) as error:
        cause = error.phrase
    return Phrase("lab.failure.illegal", move=repr(answer)[:200], cause=cause) if cause else after


def _raised(error: BaseException) -> Phrase:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if "bzzz" not in frame.filename.replace("\\", "/").split("/")[-3:-1]]
    frame = (theirs or frames)[-1]
    said = traceback.format_exception_only(error)[-1].strip()
    return Phrase("lab.failure.raised", error=said, file=frame.filename, line=frame.lineno or 0)


def _count_game(plan: Plan, side: Side, number: int, game: Game) -> NDArray[np.int64]:
    config, state, secrets, log, counters, notes = (
        side.ruleset.numbers,
        State(),
        Secrets(),
        Log(),
        Counters(),
        GameNotes(),
    )
    deal(config, state, secrets, plan.players, side.seed_of(number // plan.games_per_deal))
    for move in game.moves:
        core = to_core(side.ruleset, move)
        count_before_move(state, core, counters, notes)
        apply(config, state, secrets, core, log)
        count_after_move(config, state, core, log, counters, notes)
    count_outcome(state, plan.seatings[number % plan.games_per_deal], counters, notes)
    return np.hstack(astuple(counters), dtype=np.int64)
