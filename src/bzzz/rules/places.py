"""Defines the places that a bee can go to."""

from bzzz.rules import bitset
from bzzz.rules.comb import comb_is_open, enter_comb
from bzzz.rules.constants import BRANCH, COMB, HIVE, PUDDLE
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.state import Log, RuleConfig, State


@jitable
def open_places(config: RuleConfig, state: State) -> int:
    """Returns the set of places, other than flowers and the hive, that have room for a bee."""
    places = bitset.only(PUDDLE) | bitset.only(COMB) if comb_is_open(config, state) else bitset.only(PUDDLE)
    return places | bitset.only(BRANCH) if state.on_branch < config.spaces else places


@jitable
def arrive(config: RuleConfig, state: State, seat: int, place: int, log: Log | None) -> None:
    if place == HIVE:
        state.hive[seat] += 1
    elif place == PUDDLE:
        state.puddle[seat] += 1
    elif place == COMB:
        enter_comb(config, state, seat, log)
    elif place == BRANCH:
        state.branch[state.on_branch] = seat
        state.on_branch += 1
    else:
        state.flowers[seat] |= bitset.only(place)
        state.free &= ~bitset.only(place)
