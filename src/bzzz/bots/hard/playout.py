"""Playing out the round, with every seat following the fitted policy."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.easy import bot as easy
from bzzz.bots.easy.prices import set_prices
from bzzz.bots.hard.bargaining import TRIES, ask_for, pick_pile, respond, whim
from bzzz.bots.hard.bees import prime_bees, target_worth
from bzzz.bots.hard.net import Net
from bzzz.bots.hard.plans import Plans, plan, settle_fists, start_plans
from bzzz.bots.hard.shares import Shares, find_rows, forget
from bzzz.bots.hard.standing import Standing, price_keeping, weigh
from bzzz.bots.hard.survey import Survey, pollen_at, take_survey
from bzzz.bots.memory import part
from bzzz.bots.shortlist import Shortlist, add, best_from, move_at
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
from bzzz.rules.work import work_targets

UNFORCED: Final = -1
_WHIM: Final = 0.15  # in trips


@dataclass(slots=True)
class Playout:
    state: State = part(State)
    secrets: Secrets = part(Secrets)
    luck: Rng = part(Rng)
    options: Shortlist = part(Shortlist)
    plans: Plans = part(Plans)
    bees: Net = part(Net)
    standing: Standing = part(Standing)
    shares: Shares = part(Shares)
    survey: Survey = part(Survey)
    naive: int = 0  # the set of seats that follow rules of thumb instead
    thumb: easy.Mind = part(easy.Mind)


@jitable
def prepare(config: RuleConfig, state: State, playout: Playout) -> None:
    """For any number of playouts from this position."""
    take_survey(config, state, playout.survey)
    price_keeping(config, state, playout.survey, playout.standing)
    forget(playout.shares)
    set_prices(config, state, playout.thumb.prices)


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
        plan(state, playout.survey, playout.plans, seat)
        if not all_of_them:
            targets &= ~_long_shots(state, playout, seat)
    else:
        dry = state.flowers[seat] & ~state.paying
        if not dry:
            add(options, LEAVE, bitset.nth(state.flowers[seat], 0), HIVE, 0.0)
            return
        kind, origin, targets = LEAVE, bitset.nth(dry, 0), open_places(config, state)
    prime_bees(config, state, playout.survey, playout.bees, seat)
    while targets:
        target = bitset.nth(targets, 0)
        targets &= targets - 1
        worth = target_worth(config, state, playout.survey, playout.plans, playout.bees, seat, target)
        if target == NOWHERE:
            add(options, PASS, 0, 0, worth)
        else:
            add(options, kind, HIVE if kind == PLACE and target == PUDDLE else origin, target, worth)


@jitable
def _long_shots(state: State, playout: Playout, seat: int) -> int:
    """The set of free flowers that the seat cannot make pay, but for the one that the others could make pay most."""
    long_shots = places = state.free & ~playout.plans.reachable[seat]
    best, most = 0, -1.0
    while places:
        place = bitset.nth(places, 0)
        places &= places - 1
        pollen = pollen_at(playout.survey, place, playout.survey.outcomes - 1)
        if pollen > most:
            best, most = place, pollen
    return long_shots & ~bitset.only(best)


@jitable
def find_consolations(config: RuleConfig, playout: Playout) -> None:
    state, plans = playout.state, playout.plans
    for seat in range(state.players):
        if state.flowers[seat]:
            prime_bees(config, state, playout.survey, playout.bees, seat)
            targets, best, home = open_places(config, state) | bitset.only(HIVE), -1e9, 0.0
            while targets:
                target = bitset.nth(targets, 0)
                targets &= targets - 1
                worth = target_worth(config, state, playout.survey, plans, playout.bees, seat, target)
                if target == HIVE:
                    home = worth
                else:
                    best = max(best, worth)
            plans.consolation[seat] = best - home


@jitable
def policy(config: RuleConfig, playout: Playout) -> Move:
    state, luck, options = playout.state, playout.luck, playout.options
    step, seat = state.step, state.turn
    if step == WORK or step == LEAVE:
        list_targets(config, playout, seat, False)
        for index in range(options.size if options.size > 1 else 0):
            options.worth[index] += _WHIM * whim(luck)
        return move_at(options, best_from(options, 0), seat)
    if step == FIST:
        if state.done == 0:
            find_consolations(config, playout)
            settle_fists(state, playout.survey, playout.plans, luck)
        return Move(FIST, seat, playout.plans.fist[seat], 0)
    if step == ASSIGN:
        die = bits(luck) & 1
        return Move(ASSIGN, seat, state.dice[die], state.dice[1 - die])
    find_rows(config, state, playout.survey, playout.shares)
    if step == CHOOSE:
        return Move(CHOOSE, seat, pick_pile(state, playout.shares, luck), 0)
    if step == RESPOND:
        return group_move(state, seat, respond(state, playout.shares, luck))
    return group_move(state, seat, ask_for(state, playout.shares, 0.0, TRIES, luck))


@jitable
def make_move(config: RuleConfig, playout: Playout, move: Move) -> None:
    state, plans = playout.state, playout.plans
    if move.kind == PLACE and move.second < FLOWER_PLACES and bitset.has(plans.reachable[move.seat], move.second):
        plans.fist[move.seat] = plans.fist_for[move.second]
    apply(config, state, playout.secrets, move, None)
    if move.kind == CHOOSE:
        start_plans(state, playout.survey, plans)


@jitable
def play_out(config: RuleConfig, playout: Playout, first: Move, luck: int) -> None:
    """From `playout.state` to the end of the round, which is then weighed. The first move may be UNFORCED."""
    state = playout.state
    if state.step == FIST:
        state.turn = state.done = 0  # the fists already closed are unknown, so they are imagined like the rest
    if state.step == WORK or state.step == FIST:
        start_plans(state, playout.survey, playout.plans)
    forced = first.kind != UNFORCED
    while state.step != ROLL and state.step != OVER:
        # Luck goes by the moment, so that playouts that begin differently still meet the same.
        moment = (state.done * OVER + state.step) * MAX_PLAYERS + state.turn
        playout.luck.seed = derive(luck, moment + (state.hive[state.turn] << 12))
        move = first if forced and state.step < WORK else policy(config, playout)
        if forced and state.turn == first.seat:
            move, forced = first, False
        elif bitset.has(playout.naive, state.turn):
            move = easy.by_thumb(config, state, state.turn, playout.luck, playout.thumb)
        make_move(config, playout, move)
    weigh(config, state, playout.survey, playout.standing)
