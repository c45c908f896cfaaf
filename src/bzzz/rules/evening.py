"""Phase 5: at the end of the day, the bees leave the flowers."""

from bzzz.rules import sets
from bzzz.rules.marking import jitable
from bzzz.rules.places import arrive, shelters
from bzzz.rules.reasons import Reason
from bzzz.rules.rounds import end_round
from bzzz.rules.scoring import score
from bzzz.rules.season import draw_card
from bzzz.rules.seats import first_from
from bzzz.rules.state import Log, Numbers, Secrets, State
from bzzz.rules.words import BRANCH, FROM_FIXED, FROM_SEASONAL, HIVE, NOWHERE
from bzzz.rules.yields import yield_at


@jitable
def leave_targets(numbers: Numbers, state: State, flower: int) -> int:
    """The set of places to which the bee on this flower could go."""
    return sets.only(HIVE) if sets.has(state.paying, flower) else shelters(numbers, state)


@jitable
def check_leave(numbers: Numbers, state: State, flower: int, target: int) -> Reason:
    if flower == NOWHERE or target == NOWHERE:
        return Reason.NO_SUCH_PLACE
    if not sets.has(state.flowers[state.turn], flower):
        return Reason.NO_BEE_THERE if flower < numbers.fixed + numbers.face_up else Reason.WRONG_ORIGIN
    if sets.has(leave_targets(numbers, state, flower), target):
        return Reason.OK
    if sets.has(state.paying, flower):
        return Reason.MUST_GO_HOME
    return Reason.BRANCH_FULL if target == BRANCH else Reason.NO_POLLEN


@jitable
def leave(numbers: Numbers, state: State, secrets: Secrets, flower: int, target: int, log: Log | None) -> None:
    seat = state.turn
    state.flowers[seat] -= sets.only(flower)
    state.free |= sets.only(flower)
    if target == HIVE:
        seasonal = flower >= numbers.fixed
        points = yield_at(numbers, state, flower, state.played)
        score(state, seat, points, FROM_SEASONAL if seasonal else FROM_FIXED, log)
        if seasonal:
            draw_card(numbers, state, secrets, flower, log)
    arrive(numbers, state, seat, target, log)
    next_leaver(numbers, state, seat + 1, log)


@jitable
def next_leaver(numbers: Numbers, state: State, start: int, log: Log | None) -> None:
    seats = 0
    for seat in range(state.players):
        if state.flowers[seat]:
            seats |= sets.only(seat)
    if seats:
        state.turn = first_from(start, seats)
    else:
        end_round(numbers, state, log)
