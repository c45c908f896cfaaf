"""Self-play by the policy alone, with probes on the side that show what else each move could have been worth."""

from dataclasses import dataclass
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.hard.bee_policy import target_value
from bzzz.bots.hard.fist_forecast import FistForecast
from bzzz.bots.hard.network import INPUTS, Net
from bzzz.bots.hard.playout import UNFORCED, Playout, list_targets, make_move, play_out, policy, prepare
from bzzz.bots.hard.share_policy import TRIES, ask_for, noise
from bzzz.bots.hard.share_values import find_rows, set_share_context, tokens_value
from bzzz.bots.hard.value import banked, evaluate, future_value
from bzzz.bots.move_list import ScoredMoves, add, keep_best, move_at
from bzzz.bots.runtime.intrinsics import compiled
from bzzz.bots.runtime.records import copy_into, nested
from bzzz.rules import Move, Rng, RuleConfig, State, bitset, deal, jitable, leaders, roll, token_group
from bzzz.rules.constants import (
    CUT,
    HIVE,
    LEAVE,
    MAX_PLAYERS,
    NOWHERE,
    OVER,
    PASS,
    PROPOSE,
    ROLL,
    TOKENS,
    WORK,
)
from bzzz.rules.rng import below, bits, random_part, uniform
from bzzz.rules.turn_order import not_done
from bzzz.rules.what_if import suppose_taken

Floats: TypeAlias = NDArray[np.float32]
Records: TypeAlias = NDArray[np.void]

OPTIONS: Final = MAX_PLAYERS  # in one sample
_TD_LAMBDA: Final = 0.6  # the lambda of TD(lambda)
# The chances of a probe at a decision, and of then playing one of its moves, so that odd positions are met too.
_BEE_PROBE_RATE: Final = 0.11
_SHARE_PROBE_RATE: Final = 0.25
_EXPLORE_RATE: Final = 0.2


@dataclass(slots=True)
class Snapshot:
    """Keeps the game during a probe."""

    state: State = nested(State)
    forecast: FistForecast = nested(FistForecast)
    moves: ScoredMoves = nested(ScoredMoves)
    rng: Rng = nested(Rng)


class Samples(NamedTuple):
    """A sample compares some options. An option is worth what is `known`, plus what a net says of each of its rows."""

    rows: Floats  # by sample, option, row and input; a row of zeros is absent
    known: Floats  # by sample and option
    value: Floats  # as it turned out; NaN where there is no such option
    filled: NDArray[np.int64]  # one number


def blank_samples(count: int, options: int, rows: int) -> Samples:
    inputs, known = np.zeros((count, options, rows, INPUTS), np.float32), np.zeros((count, OPTIONS), np.float32)
    return Samples(inputs, known, np.full_like(known, np.nan), np.zeros(1, np.int64))


@jitable
def _write(net: Net, row: Floats) -> None:
    for index in range(net.stop):
        if index < net.context or index >= net.start:
            row[index] = net.inputs[index]


@jitable
def _next(samples: Samples) -> int:
    """The sample to fill now, or -1 if there is no room."""
    if samples.filled[0] == len(samples.value):
        return -1
    samples.filled[0] += 1
    return int(samples.filled[0]) - 1


@jitable
def _probe_bees(config: RuleConfig, playout: Playout, snapshot: Snapshot, out: Samples) -> None:
    state, seat, moves, rng = playout.state, playout.state.turn, snapshot.moves, snapshot.rng
    list_targets(config, playout, seat, True)
    sample = _next(out) if playout.options.size > 1 else -1
    if sample < 0:
        return
    copy_into(moves, playout.options)
    if state.step == LEAVE:
        add(moves, LEAVE, moves.first[0], HIVE, 0.0)
    for index in range(moves.size):
        moves.value[index] += noise(rng) + 10.0 * (below(rng, moves.size) == 0)
    keep_best(moves, OPTIONS)
    for index in range(moves.size):
        target = NOWHERE if moves.kind[index] == PASS else moves.second[index]
        target_value(config, state, playout.table, playout.forecast, playout.bees, seat, target)
        _write(playout.bees, out.rows[sample, index, 0])
    copy_into(snapshot.state, state)
    copy_into(snapshot.forecast, playout.forecast)
    seed = bits(rng)
    for index in range(moves.size):
        play_out(config, playout, move_at(moves, index, seat), seed)
        out.value[sample, index] = playout.evaluation.lead[seat]
        copy_into(state, snapshot.state)
    copy_into(playout.forecast, snapshot.forecast)
    move = move_at(moves, below(rng, moves.size), seat)
    if move.second != HIVE and uniform(rng) < _EXPLORE_RATE:
        make_move(config, playout, move)


@jitable
def _probe_shares(config: RuleConfig, playout: Playout, snapshot: Snapshot, out: Samples) -> None:
    """Hands a waiting seat one group or another. The first option is to let the share-out run its course."""
    state, shares, rng, sample = playout.state, playout.shares, snapshot.rng, _next(out)
    if sample < 0:
        return
    waiting, seed, group = not_done(state), bits(rng), 0
    seat = bitset.nth(waiting, below(rng, bitset.size(waiting)))
    copy_into(snapshot.state, state)
    for index in range(OPTIONS):
        move = Move(UNFORCED, seat, 0, 0)
        if index:
            find_rows(config, state, playout.table, shares)
            set_share_context(config, state, playout.table, shares.net, seat)
            group, anyhow = ask_for(config, state, shares, noise(rng), TRIES, rng), random_part(rng, state.sky)
            if state.step == CUT and seat != state.turn and below(rng, 2):
                group = state.sky - group
            for token in range(TOKENS):
                if uniform(rng) < _EXPLORE_RATE / 2:
                    group += token_group.of(token, token_group.count(anyhow, token) - token_group.count(group, token))
                count = token_group.count(group, token)
                value = tokens_value(config, state, playout.table, shares.net, seat, token, count)
                out.known[sample, index] += value - shares.net.latest
                _write(shares.net, out.rows[sample, index, token])
            move = suppose_taken(config, state, seat, group)
        play_out(config, playout, move, seed)
        out.value[sample, index] = playout.evaluation.lead[seat]
        copy_into(state, snapshot.state)
    if uniform(rng) < _EXPLORE_RATE:
        make_move(config, playout, suppose_taken(config, state, seat, group))


@jitable
def _record_round(config: RuleConfig, playout: Playout, values: Samples, temperatures: Samples) -> None:
    state, evaluation, sample = playout.state, playout.evaluation, _next(values)
    if sample < 0:
        return
    _next(temperatures)
    evaluate(config, state, playout.table, evaluation)
    _write(evaluation.temperature_net, temperatures.rows[sample, 0, 0])
    for seat in range(state.players):
        temperatures.known[sample, seat] = evaluation.lead[seat]
        values.known[sample, seat] = banked(config, state, playout.table, seat)
        future_value(config, state, playout.table, evaluation, seat)
        _write(evaluation.value_net, values.rows[sample, seat, 0])


@jitable
def _record_targets(config: RuleConfig, playout: Playout, first: int, values: Samples, temperatures: Samples) -> None:
    state, winners = playout.state, leaders(playout.state)
    evaluate(config, state, playout.table, playout.evaluation)
    for seat in range(state.players):
        lead = playout.evaluation.lead[seat]
        for sample in range(values.filled[0] - 1, first - 1, -1):
            values.value[sample, seat] = lead * (state.players - 1) / state.players
            temperatures.value[sample, seat] = bitset.has(winners, seat) / bitset.size(winners)
            lead = _TD_LAMBDA * lead + (1 - _TD_LAMBDA) * temperatures.known[sample, seat]


@compiled
def play_game(
    rulesets: Records, players: int, playouts: Records, snapshots: Records, samples: tuple[Samples, ...]
) -> None:
    config, playout, snapshot = rulesets[0], playouts[0], snapshots[0]
    bees, shares, values, temperatures = samples
    state, seed, first = playout.state, bits(snapshot.rng), values.filled[0]
    deal(config, state, playout.secrets, players, seed)
    while state.step != OVER:
        step, draw = state.step, uniform(snapshot.rng)
        playout.rng.seed = bits(snapshot.rng)
        if step == ROLL:
            prepare(config, state, playout)
            _record_round(config, playout, values, temperatures)
            make_move(config, playout, roll(config, state, seed))
        elif (step == WORK or step == LEAVE) and draw < _BEE_PROBE_RATE:
            _probe_bees(config, playout, snapshot, bees)
        elif (step == PROPOSE or step == CUT) and draw < _SHARE_PROBE_RATE:
            _probe_shares(config, playout, snapshot, shares)
        else:
            make_move(config, playout, policy(config, playout))
    _record_targets(config, playout, first, values, temperatures)
