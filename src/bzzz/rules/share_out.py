"""Phase 2: I propose, you may trim; the last two cut and choose."""

from bzzz.rules import bitset, token_group
from bzzz.rules.constants import CHOOSE, CUT, FROM_HONEY, GROUP_TAKEN, HONEY, PROPOSE, QUEEN, RESPOND, WORK, WORKERS
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.reasons import Reason
from bzzz.rules.scoring import log_event, score
from bzzz.rules.state import Log, State
from bzzz.rules.turn_order import first_from, not_done


@jitable
def next_share(state: State) -> None:
    waiting = not_done(state)
    state.turn = first_from(state.starter, waiting)
    state.step = PROPOSE if bitset.size(waiting) > 2 else CUT


@jitable
def check_offer(state: State, group: int) -> Reason:
    return Reason.OK if token_group.within(group, state.sky) else Reason.NOT_IN_SKY


@jitable
def make_offer(state: State, group: int) -> None:
    """A proposal or a cut, which the next waiting player answers."""
    state.offer, state.owner = group, state.turn
    state.step = RESPOND if state.step == PROPOSE else CHOOSE
    state.turn = first_from(state.turn + 1, not_done(state))


@jitable
def check_trim(state: State, remains: int) -> Reason:
    if not token_group.within(remains, state.offer):
        return Reason.NOT_IN_PROPOSAL
    return Reason.NOTHING_TRIMMED if remains == state.offer else Reason.OK


@jitable
def trim(state: State, remains: int, log: Log | None) -> None:
    state.offer, state.owner = remains, state.turn
    next_answer(state, log)


@jitable
def next_answer(state: State, log: Log | None) -> None:
    waiting = not_done(state)
    state.turn = first_from(state.turn + 1, waiting)
    if state.turn == first_from(state.starter, waiting):
        _take(state, state.owner, state.offer, log)
        next_share(state)


@jitable
def check_choose(pile: int) -> Reason:
    return Reason.OK if 0 <= pile <= 1 else Reason.NO_SUCH_PILE


@jitable
def choose(state: State, pile: int, log: Log | None) -> None:
    _take(state, state.turn, state.sky - state.offer if pile else state.offer, log)
    _take(state, state.owner, state.sky, log)
    for seat in range(state.players):
        score(state, seat, token_group.count(state.hand[seat], HONEY), FROM_HONEY, log)
        state.hand[seat] &= token_group.FLOWER_TOKENS
    state.step, state.turn, state.done = WORK, state.queen, 0


@jitable
def _take(state: State, seat: int, group: int, log: Log | None) -> None:
    state.sky -= group
    state.hand[seat] += (group & token_group.FLOWER_TOKENS) + token_group.of(HONEY, token_group.count(group, HONEY))
    state.workers[seat] += token_group.count(group, WORKERS)
    if token_group.count(group, QUEEN):
        state.queen = seat
    state.done |= bitset.only(seat)
    log_event(log, GROUP_TAKEN, seat, group, 0)
