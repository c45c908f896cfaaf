"""Finds whose turn it is."""

from bzzz.rules import bitset
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.state import State


@jitable
def not_done(state: State) -> int:
    """Returns the set of seats still waiting for a group, still at work, or still to close a fist."""
    return bitset.first(state.players) & ~state.done


@jitable
def first_from(start: int, seats: int) -> int:
    """Returns the first of these seats in order from `start`, wrapping round."""
    later = seats & ~bitset.first(start)
    return bitset.nth(later if later else seats, 0)
