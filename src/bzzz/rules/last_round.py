"""Works out when the players can know that the game ends with this round."""

from bzzz.rules import bitset, token_group
from bzzz.rules.constants import FIST, WORK
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.rounds import ends_this_round, harvests_left
from bzzz.rules.state import RuleConfig, State
from bzzz.rules.yields import yield_at, yield_bounds


@jitable
def is_surely_last_round(config: RuleConfig, state: State) -> bool:
    """Says whether no moves could lead to another round.

    It goes by what is public, so a closed fist may hold anything.
    """
    if ends_this_round(config, state):
        return True
    return (state.step == WORK or state.step == FIST) and _any_fists_empty_the_deck(config, state)


@jitable
def _any_fists_empty_the_deck(config: RuleConfig, state: State) -> bool:
    """Says whether all possible fists would empty the deck.

    Everyone may pass, so only the bees that are on cards already count.
    """
    visited, held = 0, 0
    for seat in range(state.players):
        visited |= state.flowers[seat] >> config.fixed
        held += state.hand[seat] & token_group.FLOWER_TOKENS
    needed, doubtful = harvests_left(state), 0
    for slot in range(config.face_up):
        if bitset.has(visited, slot):
            if yield_bounds(config, config.fixed + state.season[slot], 0, held)[0] > 0:
                needed -= 1
            else:
                doubtful |= bitset.only(slot)
    # Cards that could each fail may still be unable to fail together.
    for index in range(token_group.count_parts(held) if needed > 0 else 0):
        played, harvests = token_group.nth_part(held, index), 0
        for slot in range(config.face_up):
            if bitset.has(doubtful, slot) and yield_at(config, state, config.fixed + slot, played) > 0:
                harvests += 1
        if harvests < needed:
            return False
    return True
