"""In phase 2, one player proposes and the others may trim. The last two cut and choose."""

from bzzz.rules import bitset, token_group
from bzzz.rules.constants import CHOOSE, CUT, FROM_HONEY, GROUP_TAKEN, HONEY, PROPOSE, QUEEN, RESPOND, WORK, WORKERS
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.reasons import Reason
from bzzz.rules.scoring import log_event, score
from bzzz.rules.state import Log, RuleConfig, State
from bzzz.rules.turn_order import first_from, not_done


@jitable
def _answers_end_at(config: RuleConfig, state: State) -> int:
    """Returns the seat at which the answers end, and the proposal is taken."""
    return state.owner if config.until_all_pass and state.step == RESPOND else state.proposer


@jitable
def later_answerers(config: RuleConfig, state: State) -> int:
    """Returns the set of seats that will answer after the one to move if nobody trims. They do so in turn order."""
    waiting, last, seats = not_done(state), _answers_end_at(config, state), 0
    seat = first_from(state.turn + 1, waiting)
    while seat != last:
        seats |= bitset.only(seat)
        seat = first_from(seat + 1, waiting)
    return seats


@jitable
def challengers(config: RuleConfig, state: State) -> int:
    """Returns the set of seats that would answer if the one to move proposed, trimmed or cut."""
    return not_done(state) & ~bitset.only(state.turn) if config.until_all_pass else later_answerers(config, state)


def answer_order(config: RuleConfig, state: State) -> list[int]:
    """Lists who is still to answer the proposal or the cut, in order, if nobody trims.

    It is empty outside the share-out.
    """
    if not PROPOSE <= state.step <= CHOOSE:
        return []
    seats = later_answerers(config, state) | (bitset.only(state.turn) if state.step in (RESPOND, CHOOSE) else 0)
    in_turn = ((state.turn + offset) % state.players for offset in range(state.players))
    return [seat for seat in in_turn if bitset.has(seats, seat)]


@jitable
def next_share(state: State, start: int) -> None:
    state.turn = state.proposer = first_from(start, not_done(state))
    state.step = PROPOSE if bitset.size(not_done(state)) > 2 else CUT


@jitable
def check_offer(state: State, group: int) -> Reason:
    return Reason.OK if token_group.within(group, state.sky) else Reason.NOT_IN_SKY


@jitable
def make_offer(state: State, group: int) -> None:
    """Makes a proposal or a cut, which the next waiting player answers."""
    state.offer, state.owner = group, state.turn
    state.step = RESPOND if state.step == PROPOSE else CHOOSE
    state.turn = first_from(state.turn + 1, not_done(state))


@jitable
def check_trim(state: State, remains: int) -> Reason:
    if not token_group.within(remains, state.offer):
        return Reason.NOT_IN_PROPOSAL
    return Reason.NOTHING_TRIMMED if remains == state.offer else Reason.OK


@jitable
def trim(config: RuleConfig, state: State, remains: int, log: Log | None) -> None:
    state.offer, state.owner = remains, state.turn
    next_answer(config, state, log)


@jitable
def next_answer(config: RuleConfig, state: State, log: Log | None) -> None:
    state.turn = first_from(state.turn + 1, not_done(state))
    if state.turn == _answers_end_at(config, state):
        _take(state, state.owner, state.offer, log)
        next_share(state, state.owner if config.after_taker else state.starter)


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
