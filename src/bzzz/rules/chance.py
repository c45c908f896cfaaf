"""Deals and rolls from a seed. They depend on nothing else, so no move and no bot can change them."""

from typing import Final

from bzzz.rules import bitset
from bzzz.rules.constants import FIST, MAX_FACES, NOBODY, ROLL
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.rng import Rng, bits, derive, random_part, scaled
from bzzz.rules.rounds import set_up
from bzzz.rules.season import was_shown
from bzzz.rules.state import Move, RuleConfig, Secrets, State

# Negative, which leaves `derive(seed, seat)` to the bots.
_DECK: Final = -1
_START: Final = -2
_DICE: Final = -3


@jitable
def deal(config: RuleConfig, state: State, secrets: Secrets, players: int, seed: int) -> None:
    """Shuffles the deck and starts a game."""
    for card in range(config.cards):
        secrets.deck[card] = card
    _shuffle(config, secrets, 0, derive(seed, _DECK))
    set_up(config, state, secrets, players, scaled(derive(seed, _START), players))


@jitable
def roll(config: RuleConfig, state: State, seed: int) -> Move:
    """Returns this round's roll in the game of that seed."""
    dice = derive(derive(seed, _DICE), state.round)
    first, second = scaled(derive(dice, 0), config.sides[0]), scaled(derive(dice, 1), config.sides[1])
    return Move(ROLL, NOBODY, config.faces[first], config.faces[MAX_FACES + second])


@jitable
def determinize(config: RuleConfig, state: State, secrets: Secrets, rng: Rng) -> None:
    """Makes up a deck and closed fists that fit all that is public."""
    drawn = config.in_play - state.deck
    shown, unseen = 0, drawn
    for card in range(config.cards):
        if was_shown(state, card):
            secrets.deck[shown] = card
            shown += 1
        else:
            secrets.deck[unseen] = card
            unseen += 1
    _shuffle(config, secrets, drawn, bits(rng))
    for seat in range(state.players):
        closed = state.step == FIST and bitset.has(state.done, seat)
        secrets.fists[seat] = random_part(rng, state.hand[seat]) if closed else 0


@jitable
def _shuffle(config: RuleConfig, secrets: Secrets, start: int, seed: int) -> None:
    for index in range(start, config.in_play):
        other = index + scaled(derive(seed, index), config.cards - index)
        secrets.deck[index], secrets.deck[other] = secrets.deck[other], secrets.deck[index]
