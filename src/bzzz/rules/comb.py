"""The comb: a small contest of majorities."""

from bzzz.rules import bitset
from bzzz.rules.constants import COMB_FINISHED, FROM_COMB, MAX_PLAYERS, NO_RANK, NOBODY
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.scoring import log_event, score
from bzzz.rules.state import Log, RuleConfig, State


@jitable
def comb_cells(config: RuleConfig, state: State) -> int:
    """Of the comb that is being built."""
    return config.cells


@jitable
def free_cells(config: RuleConfig, state: State) -> int:
    return comb_cells(config, state) - state.in_comb


@jitable
def bees_in_comb(state: State, seat: int) -> int:
    bees = 0
    for cell in range(state.in_comb):
        if state.comb[cell] == seat:
            bees += 1
    return bees


@jitable
def comb_rank(state: State, seat: int, more: int) -> int:
    """From 0, if the seat had `more` bees in the comb. The earlier bee breaks a tie, and no bee is NO_RANK."""
    bees = arrived = earlier = 0  # `bees` has a byte for each seat
    for cell in range(state.in_comb):
        bees += 1 << 8 * state.comb[cell]
        arrived |= bitset.only(state.comb[cell])
        if not bitset.has(arrived, seat):
            earlier = arrived
    own, rank = ((bees >> 8 * seat) & 0xFF) + more, 0
    for other in range(state.players):
        if other != seat and ((bees >> 8 * other) & 0xFF) + ((earlier >> other) & 1) > own:
            rank += 1
    return rank if own > 0 else NO_RANK


@jitable
def comb_prize(config: RuleConfig, state: State, seat: int, more: int) -> int:
    """What the seat would win if it had `more` bees in the comb, and the comb were then paid."""
    rank = comb_rank(state, seat, more)
    return config.prize[rank] if 0 <= rank < config.prizes else 0


@jitable
def enter_comb(config: RuleConfig, state: State, seat: int, log: Log | None) -> None:
    state.comb[state.in_comb] = seat
    state.in_comb += 1
    if free_cells(config, state) > 0:
        return
    log_event(log, COMB_FINISHED, NOBODY, 0, 0)
    _pay_comb(config, state, log)
    for cell in range(state.in_comb):
        state.hive[state.comb[cell]] += 1
    state.in_comb = 0


@jitable
def _pay_comb(config: RuleConfig, state: State, log: Log | None) -> None:
    ranked = 0  # a set with a row of seats for each rank, so that the best are paid first
    for seat in range(state.players):
        rank = comb_rank(state, seat, 0)
        if rank != NO_RANK:
            ranked |= bitset.only(rank * MAX_PLAYERS + seat)
    while ranked:
        seat = bitset.nth(ranked, 0) % MAX_PLAYERS
        score(state, seat, comb_prize(config, state, seat, 0), FROM_COMB, log)
        ranked &= ranked - 1
