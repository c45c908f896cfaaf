"""Defines the deck of seasonal flowers."""

from bzzz.rules import bitset
from bzzz.rules.constants import CARD_DRAWN, DECK_RAN_OUT, NO_CARD, NOBODY
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.scoring import log_event
from bzzz.rules.state import Log, RuleConfig, Secrets, State


@jitable
def was_shown(state: State, card: int) -> bool:
    """Says whether a card is face up or among the discards."""
    return bitset.has(state.shown[card & 1], card >> 1)


@jitable
def draw_card(config: RuleConfig, state: State, secrets: Secrets, place: int, log: Log | None) -> None:
    if state.deck == 0:
        state.season[place - config.fixed] = NO_CARD
        state.free &= ~bitset.only(place)
        state.ran_out = 1
        log_event(log, DECK_RAN_OUT, NOBODY, place, 0)
        return
    card = secrets.deck[config.in_play - state.deck]
    state.deck -= 1
    state.season[place - config.fixed] = card
    state.shown[card & 1] |= bitset.only(card >> 1)
    log_event(log, CARD_DRAWN, NOBODY, place, card)
