"""Playing out the round, with every seat following the fitted policy."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.easy import policy as easy
from bzzz.bots.easy.prices import set_prices
from bzzz.bots.hard.bee_policy import set_bee_context, target_value
from bzzz.bots.hard.fist_forecast import FistForecast, plan_fist, settle_fists, start_forecast
from bzzz.bots.hard.network import Net
from bzzz.bots.hard.share_policy import TRIES, ask_for, noise, pick_pile, respond
from bzzz.bots.hard.share_values import ShareValues, clear_cache, find_rows
from bzzz.bots.hard.value import Evaluation, evaluate, value_kept_tokens
from bzzz.bots.hard.yield_table import YieldTable, fill_table, pollen_at
from bzzz.bots.move_list import ScoredMoves, add, best_from, move_at
from bzzz.bots.runtime.records import nested
from bzzz.rules import Move, Rng, RuleConfig, Secrets, State, apply, bitset, jitable
from bzzz.rules.constants import (
    ASSIGN,
    CHOOSE,
    FIST,
    FLOWER_PLACES,
    HIVE,
    LEAVE,
    MAX_PLAYERS,
    NOWHERE,
    OVER,
    PASS,
    PLACE,
    PUDDLE,
    RESPOND,
    ROLL,
    WORK,
)
from bzzz.rules.legal import group_move
from bzzz.rules.places import open_places
from bzzz.rules.rng import bits, derive
from bzzz.rules.what_if import reopen_fists
from bzzz.rules.work import work_targets

UNFORCED: Final = -1
_NOISE: Final = 0.15  # in trips


@dataclass(slots=True)
class Playout:
    state: State = nested(State)
    secrets: Secrets = nested(Secrets)
    rng: Rng = nested(Rng)
    options: ScoredMoves = nested(ScoredMoves)
    forecast: FistForecast = nested(FistForecast)
    bees: Net = nested(Net)
    evaluation: Evaluation = nested(Evaluation)
    shares: ShareValues = nested(ShareValues)
    table: YieldTable = nested(YieldTable)
    easy_seats: int = 0  # the set of seats that follow rules of thumb instead
    heuristic: easy.Workspace = nested(easy.Workspace)


@jitable
def prepare(config: RuleConfig, state: State, playout: Playout) -> None:
    """For any number of playouts from this position."""
    fill_table(config, state, playout.table)
    value_kept_tokens(config, state, playout.table, playout.evaluation)
    clear_cache(playout.shares)
    set_prices(config, state, playout.heuristic.prices)


@jitable
def list_targets(config: RuleConfig, playout: Playout, seat: int, all_of_them: bool) -> None:
    """At work or at the end of the day. A bee in the puddle goes first, and so does one that found no pollen."""
    state, options = playout.state, playout.options
    options.size = 0
    if state.step == WORK:
        kind, origin = PLACE, PUDDLE if state.puddle[seat] else HIVE
        targets = work_targets(config, state, seat, origin) | work_targets(config, state, seat, HIVE)
        if not targets:
            add(options, PASS, 0, 0, 0.0)
            return
        targets |= bitset.only(NOWHERE)
        plan_fist(state, playout.table, playout.forecast, seat)
        if not all_of_them:
            targets &= ~_unreachable(state, playout, seat)
    else:
        dry = state.flowers[seat] & ~state.paying
        if not dry:
            add(options, LEAVE, bitset.nth(state.flowers[seat], 0), HIVE, 0.0)
            return
        kind, origin, targets = LEAVE, bitset.nth(dry, 0), open_places(config, state)
    set_bee_context(config, state, playout.table, playout.bees, seat)
    while targets:
        target = bitset.nth(targets, 0)
        targets &= targets - 1
        value = target_value(config, state, playout.table, playout.forecast, playout.bees, seat, target)
        if target == NOWHERE:
            add(options, PASS, 0, 0, value)
        else:
            add(options, kind, HIVE if kind == PLACE and target == PUDDLE else origin, target, value)


@jitable
def _unreachable(state: State, playout: Playout, seat: int) -> int:
    """The set of free flowers that the seat cannot make pay, but for the one that the others could make pay most."""
    unreachable = places = state.free & ~playout.forecast.reachable[seat]
    best, most = 0, -1.0
    while places:
        place = bitset.nth(places, 0)
        places &= places - 1
        pollen = pollen_at(playout.table, place, playout.table.outcomes - 1)
        if pollen > most:
            best, most = place, pollen
    return unreachable & ~bitset.only(best)


@jitable
def find_consolations(config: RuleConfig, playout: Playout) -> None:
    state, forecast = playout.state, playout.forecast
    for seat in range(state.players):
        if state.flowers[seat]:
            set_bee_context(config, state, playout.table, playout.bees, seat)
            targets, best, home = open_places(config, state) | bitset.only(HIVE), -1e9, 0.0
            while targets:
                target = bitset.nth(targets, 0)
                targets &= targets - 1
                value = target_value(config, state, playout.table, forecast, playout.bees, seat, target)
                if target == HIVE:
                    home = value
                else:
                    best = max(best, value)
            forecast.consolation[seat] = best - home


@jitable
def policy(config: RuleConfig, playout: Playout) -> Move:
    state, rng, options = playout.state, playout.rng, playout.options
    step, seat = state.step, state.turn
    if step == WORK or step == LEAVE:
        list_targets(config, playout, seat, False)
        for index in range(options.size if options.size > 1 else 0):
            options.value[index] += _NOISE * noise(rng)
        return move_at(options, best_from(options, 0), seat)
    if step == FIST:
        if state.done == 0:
            find_consolations(config, playout)
            settle_fists(state, playout.table, playout.forecast, rng)
        return Move(FIST, seat, playout.forecast.fist[seat], 0)
    if step == ASSIGN:
        die = bits(rng) & 1
        return Move(ASSIGN, seat, state.dice[die], state.dice[1 - die])
    find_rows(config, state, playout.table, playout.shares)
    if step == CHOOSE:
        return Move(CHOOSE, seat, pick_pile(state, playout.shares, rng), 0)
    if step == RESPOND:
        return group_move(state, seat, respond(config, state, playout.shares, rng))
    return group_move(state, seat, ask_for(config, state, playout.shares, 0.0, TRIES, rng))


@jitable
def make_move(config: RuleConfig, playout: Playout, move: Move) -> None:
    state, forecast = playout.state, playout.forecast
    if move.kind == PLACE and move.second < FLOWER_PLACES and bitset.has(forecast.reachable[move.seat], move.second):
        forecast.fist[move.seat] = forecast.fist_for[move.second]
    apply(config, state, playout.secrets, move, None)
    if move.kind == CHOOSE:
        start_forecast(state, playout.table, forecast)


@jitable
def play_out(config: RuleConfig, playout: Playout, first: Move, seed: int) -> None:
    """From `playout.state` to the end of the round, which is then evaluated. The first move may be UNFORCED."""
    state = playout.state
    if state.step == FIST:
        reopen_fists(state)  # the fists already closed are unknown, so they are imagined like the rest
    if state.step == WORK or state.step == FIST:
        start_forecast(state, playout.table, playout.forecast)
    forced = first.kind != UNFORCED
    while state.step != ROLL and state.step != OVER:
        # Common random numbers: the seed goes by the moment, so playouts that begin differently still share it.
        moment = (state.done * OVER + state.step) * MAX_PLAYERS + state.turn
        playout.rng.seed = derive(seed, moment + (state.hive[state.turn] << 12))
        move = first if forced and state.step < WORK else policy(config, playout)
        if forced and state.turn == first.seat:
            move, forced = first, False
        elif bitset.has(playout.easy_seats, state.turn):
            move = easy.heuristic_move(config, state, state.turn, playout.rng, playout.heuristic)
        make_move(config, playout, move)
    evaluate(config, state, playout.table, playout.evaluation)
