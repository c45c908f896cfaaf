"""The places that a bee can go to."""

from bzzz.rules import sets
from bzzz.rules.comb import enter_comb
from bzzz.rules.marking import jitable
from bzzz.rules.state import Log, Numbers, State
from bzzz.rules.words import BRANCH, COMB, HIVE, PUDDLE


@jitable
def shelters(numbers: Numbers, state: State) -> int:
    """The set of places, other than flowers and the hive, that have room for a bee."""
    places = sets.only(COMB) | sets.only(PUDDLE)
    return places | sets.only(BRANCH) if state.on_branch < numbers.spaces else places


@jitable
def arrive(numbers: Numbers, state: State, seat: int, place: int, log: Log | None) -> None:
    if place == HIVE:
        state.hive[seat] += 1
    elif place == PUDDLE:
        state.puddle[seat] += 1
    elif place == COMB:
        enter_comb(numbers, state, seat, log)
    elif place == BRANCH:
        state.branch[state.on_branch] = seat
        state.on_branch += 1
    else:
        state.flowers[seat] |= sets.only(place)
        state.free &= ~sets.only(place)
