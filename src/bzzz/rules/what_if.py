"""Positions that a search or training supposes, and that no move leads to. Use them on a copy of the state."""

from bzzz.rules import bitset
from bzzz.rules.constants import CHOOSE, CUT, PASS, RESPOND
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.share_out import later_answerers
from bzzz.rules.state import Move, RuleConfig, State
from bzzz.rules.turn_order import first_from, not_done


@jitable
def reopen_fists(state: State) -> None:
    """At FIST: as if nobody had closed one yet."""
    state.turn = state.done = 0


@jitable
def suppose_taken(config: RuleConfig, state: State, seat: int, group: int) -> Move:
    """At PROPOSE or CUT: skips ahead to the move that gives a waiting seat this group, and returns that move."""
    state.offer = group
    if state.step == CUT:
        state.step, state.turn, state.owner = CHOOSE, seat, first_from(seat + 1, not_done(state))
        return Move(CHOOSE, seat, 0, 0)
    state.step, state.owner = RESPOND, seat
    for _ in range(bitset.size(later_answerers(config, state))):
        state.turn = first_from(state.turn + 1, not_done(state))
    return Move(PASS, state.turn, 0, 0)


@jitable
def suppose_all_home(state: State, queen: int) -> None:
    """Every bee on a flower or in the puddle is in its hive, nobody has workers, and that seat has the queen."""
    state.queen = queen
    for seat in range(state.players):
        state.hive[seat] += state.puddle[seat] + bitset.size(state.flowers[seat])
        state.free |= state.flowers[seat]
        state.flowers[seat] = state.puddle[seat] = state.workers[seat] = 0


@jitable
def suppose_kept(config: RuleConfig, state: State, seat: int, kept: int) -> None:
    """The seat holds these flower tokens, and all the rest are in the sky."""
    for other in range(state.players):
        state.hand[other] = 0
    state.hand[seat], state.sky = kept, config.tokens - kept
