"""In phase 5, at the end of the day, the bees leave the flowers."""

from bzzz.rules import bitset
from bzzz.rules.constants import BRANCH, COMB, FROM_FIXED, FROM_SEASONAL, HIVE, NOWHERE
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.places import arrive, open_places
from bzzz.rules.reasons import Reason
from bzzz.rules.rounds import end_round
from bzzz.rules.scoring import score
from bzzz.rules.season import draw_card
from bzzz.rules.state import Log, RuleConfig, Secrets, State
from bzzz.rules.turn_order import first_from
from bzzz.rules.yields import yield_at


@jitable
def leave_targets(config: RuleConfig, state: State, flower: int) -> int:
    """Returns the set of places to which the bee on this flower could go."""
    return bitset.only(HIVE) if bitset.has(state.paying, flower) else open_places(config, state)


@jitable
def check_leave(config: RuleConfig, state: State, flower: int, target: int) -> Reason:
    if flower == NOWHERE or target == NOWHERE:
        return Reason.NO_SUCH_PLACE
    if not bitset.has(state.flowers[state.turn], flower):
        return Reason.NO_BEE_THERE if flower < config.fixed + config.face_up else Reason.WRONG_ORIGIN
    if bitset.has(leave_targets(config, state, flower), target):
        return Reason.OK
    if bitset.has(state.paying, flower):
        return Reason.MUST_GO_HOME
    if target == COMB:
        return Reason.COMB_CLOSED
    return Reason.BRANCH_FULL if target == BRANCH else Reason.NO_POLLEN


@jitable
def leave(config: RuleConfig, state: State, secrets: Secrets, flower: int, target: int, log: Log | None) -> None:
    seat = state.turn
    state.flowers[seat] -= bitset.only(flower)
    state.free |= bitset.only(flower)
    if target == HIVE:
        seasonal = flower >= config.fixed
        points = yield_at(config, state, flower, state.played)
        score(state, seat, points, FROM_SEASONAL if seasonal else FROM_FIXED, log)
        if seasonal:
            draw_card(config, state, secrets, flower, log)
    arrive(config, state, seat, target, log)
    next_leaver(config, state, seat + 1, log)


@jitable
def next_leaver(config: RuleConfig, state: State, start: int, log: Log | None) -> None:
    seats = 0
    for seat in range(state.players):
        if state.flowers[seat]:
            seats |= bitset.only(seat)
    if seats:
        state.turn = first_from(start, seats)
    else:
        end_round(config, state, log)
