"""Phase 2: I propose, you may trim; the last two cut and choose."""

from bzzz.rules import groups, sets
from bzzz.rules.marking import jitable
from bzzz.rules.reasons import Reason
from bzzz.rules.scoring import note, score
from bzzz.rules.seats import first_from, not_done
from bzzz.rules.state import Log, State
from bzzz.rules.words import CHOOSE, CUT, FROM_HONEY, GROUP_TAKEN, HONEY, PROPOSE, QUEEN, RESPOND, WORK, WORKERS


@jitable
def next_share(state: State) -> None:
    waiting = not_done(state)
    state.turn = first_from(state.starter, waiting)
    state.step = PROPOSE if sets.size(waiting) > 2 else CUT


@jitable
def check_offer(state: State, group: int) -> Reason:
    return Reason.OK if groups.within(group, state.sky) else Reason.NOT_IN_SKY


@jitable
def make_offer(state: State, group: int) -> None:
    """A proposal or a cut, which the next waiting player answers."""
    state.offer, state.owner = group, state.turn
    state.step = RESPOND if state.step == PROPOSE else CHOOSE
    state.turn = first_from(state.turn + 1, not_done(state))


@jitable
def check_trim(state: State, remains: int) -> Reason:
    if not groups.within(remains, state.offer):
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
        score(state, seat, groups.count(state.hand[seat], HONEY), FROM_HONEY, log)
        state.hand[seat] &= groups.FLOWER_TOKENS
    state.step, state.turn, state.done = WORK, state.queen, 0


@jitable
def _take(state: State, seat: int, group: int, log: Log | None) -> None:
    state.sky -= group
    state.hand[seat] += (group & groups.FLOWER_TOKENS) + groups.of(HONEY, groups.count(group, HONEY))
    state.workers[seat] += groups.count(group, WORKERS)
    if groups.count(group, QUEEN):
        state.queen = seat
    state.done |= sets.only(seat)
    note(log, GROUP_TAKEN, seat, group, 0)
