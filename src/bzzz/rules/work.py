"""In phase 3, the bees go to work."""

from bzzz.rules import bitset
from bzzz.rules.constants import BRANCH, COMB, FIST, FLOWER_PLACES, HIVE, NOWHERE, PUDDLE
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.places import arrive, open_places
from bzzz.rules.reasons import Reason
from bzzz.rules.state import Log, RuleConfig, State
from bzzz.rules.turn_order import first_from, not_done


@jitable
def work_targets(config: RuleConfig, state: State, seat: int, origin: int) -> int:
    """Returns the set of places to which this seat could send a bee from `origin`."""
    if origin == HIVE and state.hive[seat] > 0 and state.workers[seat] > 0:
        return state.free | open_places(config, state)
    if origin == PUDDLE and state.puddle[seat] > 0:
        return (state.free | open_places(config, state)) & ~bitset.only(PUDDLE)
    return 0


@jitable
def check_place(config: RuleConfig, state: State, origin: int, target: int) -> Reason:
    seat = state.turn
    if origin == NOWHERE or target == NOWHERE:
        return Reason.NO_SUCH_PLACE
    targets = work_targets(config, state, seat, origin)
    if bitset.has(targets, target):
        return Reason.OK
    if origin != HIVE and origin != PUDDLE:
        return Reason.WRONG_ORIGIN
    if targets == 0:
        return Reason.NO_WORKER if origin == HIVE and state.hive[seat] > 0 else Reason.NO_BEE_THERE
    if target < FLOWER_PLACES:
        return Reason.FLOWER_TAKEN
    if target == COMB:
        return Reason.COMB_CLOSED
    return Reason.BRANCH_FULL if target == BRANCH else Reason.WRONG_TARGET


@jitable
def place(config: RuleConfig, state: State, origin: int, target: int, log: Log | None) -> None:
    seat = state.turn
    if origin == HIVE:
        state.hive[seat] -= 1
        state.workers[seat] -= 1
    else:
        state.puddle[seat] -= 1
    arrive(config, state, seat, target, log)
    state.turn = first_from(seat + 1, not_done(state))


@jitable
def stop_work(state: State) -> None:
    state.done |= bitset.only(state.turn)
    working = not_done(state)
    if working:
        state.turn = first_from(state.turn + 1, working)
    else:
        state.step, state.turn, state.done = FIST, 0, 0
