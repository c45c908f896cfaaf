"""Defines the combs, which are small contests of majorities, built one after another."""

from bzzz.rules.constants import COMB_FINISHED, FROM_COMB, NOBODY
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.majority import bees_among, pay_prizes, prize_of
from bzzz.rules.scoring import log_event
from bzzz.rules.state import Log, RuleConfig, State


@jitable
def comb_after(config: RuleConfig, finished: int) -> int:
    """Returns the number, from 0, of the comb that is built after so many.

    It is `config.combs` once they have run out.
    """
    return min(finished, config.combs - 1 + config.closes)


@jitable
def present_comb(config: RuleConfig, state: State) -> int:
    return comb_after(config, state.combs_finished)


@jitable
def comb_is_open(config: RuleConfig, state: State) -> bool:
    return config.closes == 0 or state.combs_finished < config.combs


@jitable
def comb_cells(config: RuleConfig, state: State) -> int:
    """Returns the cells of the comb that is being built, or 0 if there is none."""
    return config.cells[present_comb(config, state)]


@jitable
def free_cells(config: RuleConfig, state: State) -> int:
    return comb_cells(config, state) - state.in_comb


@jitable
def bees_in_comb(state: State, seat: int) -> int:
    return bees_among(state.comb, state.in_comb, seat)


@jitable
def comb_prize(config: RuleConfig, state: State, seat: int, more: int) -> int:
    """Returns what the seat would win if it had `more` bees in the comb, and the comb were then paid."""
    prizes = config.comb_prizes[present_comb(config, state)]
    return prize_of(state.comb, state.in_comb, prizes, config.comb_shares_ties, seat, more)


@jitable
def enter_comb(config: RuleConfig, state: State, seat: int, log: Log | None) -> None:
    state.comb[state.in_comb] = seat
    state.in_comb += 1
    if free_cells(config, state) > 0:
        return
    log_event(log, COMB_FINISHED, NOBODY, 0, 0)
    pay_comb(config, state, log)
    for cell in range(state.in_comb):
        state.hive[state.comb[cell]] += 1
    state.in_comb = 0
    state.combs_finished += 1


@jitable
def pay_comb(config: RuleConfig, state: State, log: Log | None) -> None:
    prizes = config.comb_prizes[present_comb(config, state)]
    pay_prizes(state, state.comb, state.in_comb, prizes, config.comb_shares_ties, FROM_COMB, log)
