"""Defines positions that a search or training supposes, and that no move leads to. Use them on a copy of the state."""

from bzzz.rules import bitset
from bzzz.rules.constants import CHOOSE, CUT, PASS, RESPOND
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.share_out import later_answerers
from bzzz.rules.state import Move, RuleConfig, State
from bzzz.rules.turn_order import first_from, not_done


@jitable
def reopen_fists(state: State) -> None:
    """Supposes, at FIST, that nobody has closed a fist yet."""
    state.turn = state.done = 0


@jitable
def suppose_taken(config: RuleConfig, state: State, seat: int, group: int) -> Move:
    """Skips ahead, from PROPOSE or CUT, to the move that gives a waiting seat this group, and returns that move."""
    state.offer = group
    if state.step == CUT:
        state.step, state.turn, state.owner = CHOOSE, seat, first_from(seat + 1, not_done(state))
        return Move(CHOOSE, seat, 0, 0)
    state.step, state.owner = RESPOND, seat
    for _ in range(bitset.size(later_answerers(config, state))):
        state.turn = first_from(state.turn + 1, not_done(state))
    return Move(PASS, state.turn, 0, 0)


@jitable
def suppose_played(state: State, seat: int, fist: int) -> None:
    """Moves these tokens, at FIST, from the seat's hand to the sky.

    `fists.resolve_flowers` then says which flowers pay.
    """
    state.hand[seat] -= fist
    state.sky += fist
