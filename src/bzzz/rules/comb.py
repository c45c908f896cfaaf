"""The comb: a small contest of majorities."""

from bzzz.rules import bitset
from bzzz.rules.constants import COMB_FINISHED, FROM_COMB, NOBODY
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.scoring import log_event, score
from bzzz.rules.state import Log, RuleConfig, State


@jitable
def bees_in_comb(state: State, seat: int) -> int:
    bees = 0
    for cell in range(state.in_comb):
        if state.comb[cell] == seat:
            bees += 1
    return bees


@jitable
def comb_leader(state: State, ranked: int) -> int:
    """Who has most bees in the comb, leaving out the set of seats already ranked. The earlier bee breaks a tie."""
    leader, most = NOBODY, 0
    for cell in range(state.in_comb):
        seat = state.comb[cell]
        if not bitset.has(ranked, seat):
            bees = bees_in_comb(state, seat)
            if bees > most:
                leader, most = seat, bees
    return leader


@jitable
def enter_comb(config: RuleConfig, state: State, seat: int, log: Log | None) -> None:
    state.comb[state.in_comb] = seat
    state.in_comb += 1
    if state.in_comb < config.cells:
        return
    log_event(log, COMB_FINISHED, NOBODY, 0, 0)
    ranked = 0
    for rank in range(config.prizes):
        leader = comb_leader(state, ranked)
        if leader == NOBODY:
            break
        score(state, leader, config.prize[rank], FROM_COMB, log)
        ranked |= bitset.only(leader)
    for cell in range(state.in_comb):
        state.hive[state.comb[cell]] += 1
    state.in_comb = 0
