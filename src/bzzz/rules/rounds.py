"""Defines how a game begins, goes from round to round, and ends."""

from bzzz.rules import bitset
from bzzz.rules.branch import pay_branch
from bzzz.rules.comb import pay_comb
from bzzz.rules.constants import GAME_OVER, LEAVE, MAX_PLAYERS, NOBODY, OVER, ROLL, ROUND_BEGAN
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.scoring import log_event
from bzzz.rules.season import draw_card
from bzzz.rules.state import Log, RuleConfig, Secrets, State


@jitable
def set_up(config: RuleConfig, state: State, secrets: Secrets, players: int, start: int) -> None:
    """Starts a game on the deck in `secrets`, whatever `state` held."""
    state.players, state.round, state.step = players, 1, ROLL
    state.turn = state.starter = state.queen = state.proposer = start
    state.dice[0] = state.dice[1] = state.shown[0] = state.shown[1] = 0
    state.offer = state.owner = state.done = state.played = state.paying = 0
    state.combs_finished = state.in_comb = state.on_branch = state.ran_out = 0
    state.sky = config.tokens
    for seat in range(MAX_PLAYERS):
        state.hive[seat] = config.bees[players] if seat < players else 0
        state.score[seat] = state.puddle[seat] = state.flowers[seat] = 0
        state.hand[seat] = state.workers[seat] = state.opened[seat] = 0
    state.free = bitset.first(config.fixed + config.face_up)
    state.deck = config.in_play
    for place in range(config.fixed, config.fixed + config.face_up):
        draw_card(config, state, secrets, place, None)


@jitable
def is_last_round(config: RuleConfig, state: State) -> bool:
    return state.ran_out == 1 or state.round == config.max_rounds


@jitable
def harvests_left(state: State) -> int:
    """Counts the harvests until the game ends.

    Drawing the deck's last card does not end the game: the harvest after it does.
    """
    return 0 if state.ran_out else state.deck + 1


@jitable
def ends_this_round(config: RuleConfig, state: State) -> bool:
    """Says whether it is certain that this round is the last.

    Open fists may call for more cards than the deck holds.
    """
    harvests = 0
    for seat in range(state.players if state.step == LEAVE else 0):
        harvests += bitset.size((state.flowers[seat] & state.paying) >> config.fixed)
    return is_last_round(config, state) or harvests >= harvests_left(state)


@jitable
def end_round(config: RuleConfig, state: State, log: Log | None) -> None:
    if is_last_round(config, state):
        if config.unfinished_pays:
            pay_comb(config, state, log)
        pay_branch(config, state, log)
        state.step = OVER
        log_event(log, GAME_OVER, NOBODY, 0, 0)
    else:
        state.round += 1
        state.step = ROLL
        state.turn = state.starter = state.queen
        log_event(log, ROUND_BEGAN, state.starter, state.round, 0)


@jitable
def leaders(state: State) -> int:
    """Returns the set of seats with the highest score: at OVER, the winners."""
    seats, highest = 0, 0
    for seat in range(state.players):
        if state.score[seat] > highest:
            seats, highest = 0, state.score[seat]
        if state.score[seat] == highest:
            seats |= bitset.only(seat)
    return seats
