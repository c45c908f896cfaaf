"""Self-play by the policy alone, with experiments on the side that show what else each move could have been worth."""

from dataclasses import dataclass
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.hard.bargaining import TRIES, ask_for, whim
from bzzz.bots.hard.bees import target_worth
from bzzz.bots.hard.net import INPUTS, Net
from bzzz.bots.hard.plans import Plans
from bzzz.bots.hard.playout import UNFORCED, Playout, list_targets, make_move, play_out, policy, prepare
from bzzz.bots.hard.shares import find_rows, prime_share, tokens_worth
from bzzz.bots.hard.standing import banked, future_of, weigh
from bzzz.bots.machine import compiled
from bzzz.bots.memory import overwrite, part
from bzzz.bots.shortlist import Shortlist, add, keep_best, move_at
from bzzz.rules import Move, Rng, RuleConfig, State, bitset, deal, jitable, leaders, roll, token_group
from bzzz.rules.constants import (
    CHOOSE,
    CUT,
    HIVE,
    LEAVE,
    MAX_PLAYERS,
    NOWHERE,
    OVER,
    PASS,
    PROPOSE,
    RESPOND,
    ROLL,
    TOKENS,
    WORK,
)
from bzzz.rules.rng import below, bits, random_part, uniform
from bzzz.rules.turn_order import first_from, not_done

Floats: TypeAlias = NDArray[np.float32]
Records: TypeAlias = NDArray[np.void]

OPTIONS: Final = MAX_PLAYERS  # in one lesson
_HORIZON: Final = 0.6  # the lambda of TD(lambda)
# The chances of an experiment at a decision, and of then playing one of its moves, so that odd positions are met too.
_BEE_CURIOSITY: Final = 0.11
_SHARE_CURIOSITY: Final = 0.25
_STRAYING: Final = 0.2


@dataclass(slots=True)
class Bench:
    """Keeps the game during an experiment."""

    state: State = part(State)
    plans: Plans = part(Plans)
    moves: Shortlist = part(Shortlist)
    rng: Rng = part(Rng)


class Lessons(NamedTuple):
    """A lesson compares some options. An option is worth what is `known`, plus what a net says of each of its rows."""

    rows: Floats  # by lesson, option, row and input; a row of zeros is absent
    known: Floats  # by lesson and option
    worth: Floats  # as it turned out; NaN where there is no such option
    filled: NDArray[np.int64]  # one number


def blank_lessons(count: int, options: int, rows: int) -> Lessons:
    inputs, known = np.zeros((count, options, rows, INPUTS), np.float32), np.zeros((count, OPTIONS), np.float32)
    return Lessons(inputs, known, np.full_like(known, np.nan), np.zeros(1, np.int64))


@jitable
def _write(net: Net, row: Floats) -> None:
    for index in range(net.stop):
        if index < net.situation or index >= net.start:
            row[index] = net.inputs[index]


@jitable
def _next(lessons: Lessons) -> int:
    """The lesson to fill now, or -1 if there is no room."""
    if lessons.filled[0] == len(lessons.worth):
        return -1
    lessons.filled[0] += 1
    return int(lessons.filled[0]) - 1


@jitable
def _try_bees(config: RuleConfig, playout: Playout, bench: Bench, out: Lessons) -> None:
    state, seat, moves, rng = playout.state, playout.state.turn, bench.moves, bench.rng
    list_targets(config, playout, seat, True)
    lesson = _next(out) if playout.options.size > 1 else -1
    if lesson < 0:
        return
    overwrite(moves, playout.options)
    if state.step == LEAVE:
        add(moves, LEAVE, moves.first[0], HIVE, 0.0)
    for index in range(moves.size):
        moves.worth[index] += whim(rng) + 10.0 * (below(rng, moves.size) == 0)
    keep_best(moves, OPTIONS)
    for index in range(moves.size):
        target = NOWHERE if moves.kind[index] == PASS else moves.second[index]
        target_worth(config, state, playout.survey, playout.plans, playout.bees, seat, target)
        _write(playout.bees, out.rows[lesson, index, 0])
    overwrite(bench.state, state)
    overwrite(bench.plans, playout.plans)
    luck = bits(rng)
    for index in range(moves.size):
        play_out(config, playout, move_at(moves, index, seat), luck)
        out.worth[lesson, index] = playout.standing.lead[seat]
        overwrite(state, bench.state)
    overwrite(playout.plans, bench.plans)
    move = move_at(moves, below(rng, moves.size), seat)
    if move.second != HIVE and uniform(rng) < _STRAYING:
        make_move(config, playout, move)


@jitable
def _try_shares(config: RuleConfig, playout: Playout, bench: Bench, out: Lessons) -> None:
    """Hands a waiting seat one group or another. The first option is to let the share-out run its course."""
    state, shares, rng, lesson = playout.state, playout.shares, bench.rng, _next(out)
    if lesson < 0:
        return
    waiting, luck, group = not_done(state), bits(rng), 0
    seat = bitset.nth(waiting, below(rng, bitset.size(waiting)))
    overwrite(bench.state, state)
    for index in range(OPTIONS):
        move = Move(UNFORCED, seat, 0, 0)
        if index:
            find_rows(config, state, playout.survey, shares)
            prime_share(config, state, playout.survey, shares.net, seat)
            group, anyhow = ask_for(state, shares, whim(rng), TRIES, rng), random_part(rng, state.sky)
            if state.step == CUT and seat != state.turn and below(rng, 2):
                group = state.sky - group
            for token in range(TOKENS):
                if uniform(rng) < _STRAYING / 2:
                    group += token_group.of(token, token_group.count(anyhow, token) - token_group.count(group, token))
                count = token_group.count(group, token)
                worth = tokens_worth(config, state, playout.survey, shares.net, seat, token, count)
                out.known[lesson, index] += worth - shares.net.latest
                _write(shares.net, out.rows[lesson, index, token])
            move = _handing(state, seat, group)
        play_out(config, playout, move, luck)
        out.worth[lesson, index] = playout.standing.lead[seat]
        overwrite(state, bench.state)
    if uniform(rng) < _STRAYING:
        make_move(config, playout, _handing(state, seat, group))


@jitable
def _handing(state: State, seat: int, group: int) -> Move:
    """Arranges the share-out so that the move returned gives the seat this group."""
    waiting = not_done(state)
    state.offer = group
    if state.step == CUT:
        state.step, state.turn, state.owner = CHOOSE, seat, first_from(seat + 1, waiting)
        return Move(CHOOSE, seat, 0, 0)
    state.step, state.owner = RESPOND, seat
    for _ in range(bitset.size(waiting) - 1):
        state.turn = first_from(state.turn + 1, waiting)
    return Move(PASS, state.turn, 0, 0)


@jitable
def _note_round(config: RuleConfig, playout: Playout, future: Lessons, certainty: Lessons) -> None:
    state, standing, lesson = playout.state, playout.standing, _next(future)
    if lesson < 0:
        return
    _next(certainty)
    weigh(config, state, playout.survey, standing)
    _write(standing.certainty, certainty.rows[lesson, 0, 0])
    for seat in range(state.players):
        certainty.known[lesson, seat] = standing.lead[seat]
        future.known[lesson, seat] = banked(config, state, playout.survey, seat)
        future_of(config, state, playout.survey, standing, seat)
        _write(standing.future, future.rows[lesson, seat, 0])


@jitable
def _note_end(config: RuleConfig, playout: Playout, first: int, future: Lessons, certainty: Lessons) -> None:
    state, winners = playout.state, leaders(playout.state)
    weigh(config, state, playout.survey, playout.standing)
    for seat in range(state.players):
        lead = playout.standing.lead[seat]
        for lesson in range(future.filled[0] - 1, first - 1, -1):
            future.worth[lesson, seat] = lead * (state.players - 1) / state.players
            certainty.worth[lesson, seat] = bitset.has(winners, seat) / bitset.size(winners)
            lead = _HORIZON * lead + (1 - _HORIZON) * certainty.known[lesson, seat]


@compiled
def play_game(
    rulesets: Records, players: int, playouts: Records, benches: Records, lessons: tuple[Lessons, ...]
) -> None:
    config, playout, bench = rulesets[0], playouts[0], benches[0]
    bees, shares, future, certainty = lessons
    state, seed, first = playout.state, bits(bench.rng), future.filled[0]
    deal(config, state, playout.secrets, players, seed)
    while state.step != OVER:
        step, curious = state.step, uniform(bench.rng)
        playout.luck.seed = bits(bench.rng)
        if step == ROLL:
            prepare(config, state, playout)
            _note_round(config, playout, future, certainty)
            make_move(config, playout, roll(config, state, seed))
        elif (step == WORK or step == LEAVE) and curious < _BEE_CURIOSITY:
            _try_bees(config, playout, bench, bees)
        elif (step == PROPOSE or step == CUT) and curious < _SHARE_CURIOSITY:
            _try_shares(config, playout, bench, shares)
        else:
            make_move(config, playout, policy(config, playout))
    _note_end(config, playout, first, future, certainty)
