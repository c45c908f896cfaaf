"""The deck of seasonal flowers."""

from bzzz.rules import sets
from bzzz.rules.marking import jitable
from bzzz.rules.scoring import note
from bzzz.rules.state import Log, Numbers, Secrets, State
from bzzz.rules.words import CARD_DRAWN, DECK_RAN_OUT, NO_CARD, NOBODY


@jitable
def was_shown(state: State, card: int) -> bool:
    """Whether a card is face up or among the discards."""
    return sets.has(state.shown[card & 1], card >> 1)


@jitable
def draw_card(numbers: Numbers, state: State, secrets: Secrets, place: int, log: Log | None) -> None:
    if state.deck == 0:
        state.season[place - numbers.fixed] = NO_CARD
        state.free &= ~sets.only(place)
        state.ran_out = 1
        note(log, DECK_RAN_OUT, NOBODY, place, 0)
        return
    card = secrets.deck[numbers.in_play - state.deck]
    state.deck -= 1
    state.season[place - numbers.fixed] = card
    state.shown[card & 1] |= sets.only(card >> 1)
    note(log, CARD_DRAWN, NOBODY, place, card)
