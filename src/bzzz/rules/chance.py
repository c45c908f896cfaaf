"""Deals and rolls from a seed. They depend on nothing else, so no move and no bot can change them."""

from typing import Final

from bzzz.rules import sets
from bzzz.rules.marking import jitable
from bzzz.rules.rounds import set_up
from bzzz.rules.season import was_shown
from bzzz.rules.state import Move, Numbers, Secrets, State
from bzzz.rules.streams import Stream, bits, derive, random_part, scaled
from bzzz.rules.words import FIST, MAX_FACES, NOBODY, ROLL

# Negative, which leaves `derive(seed, seat)` to the bots.
_DECK: Final = -1
_START: Final = -2
_DICE: Final = -3


@jitable
def deal(numbers: Numbers, state: State, secrets: Secrets, players: int, seed: int) -> None:
    """Starts a game."""
    for card in range(numbers.cards):
        secrets.deck[card] = card
    _shuffle(numbers, secrets, 0, derive(seed, _DECK))
    set_up(numbers, state, secrets, players, scaled(derive(seed, _START), players))


@jitable
def roll(numbers: Numbers, state: State, seed: int) -> Move:
    """This round's roll in the game of that seed."""
    dice = derive(derive(seed, _DICE), state.round)
    first, second = scaled(derive(dice, 0), numbers.sides[0]), scaled(derive(dice, 1), numbers.sides[1])
    return Move(ROLL, NOBODY, numbers.faces[first], numbers.faces[MAX_FACES + second])


@jitable
def imagine(numbers: Numbers, state: State, secrets: Secrets, stream: Stream) -> None:
    """Makes up a deck and closed fists that fit all that is public."""
    drawn = numbers.in_play - state.deck
    shown, unseen = 0, drawn
    for card in range(numbers.cards):
        if was_shown(state, card):
            secrets.deck[shown] = card
            shown += 1
        else:
            secrets.deck[unseen] = card
            unseen += 1
    _shuffle(numbers, secrets, drawn, bits(stream))
    for seat in range(state.players):
        closed = state.step == FIST and sets.has(state.done, seat)
        secrets.fists[seat] = random_part(stream, state.hand[seat]) if closed else 0


@jitable
def _shuffle(numbers: Numbers, secrets: Secrets, start: int, seed: int) -> None:
    for index in range(start, numbers.in_play):
        other = index + scaled(derive(seed, index), numbers.cards - index)
        secrets.deck[index], secrets.deck[other] = secrets.deck[other], secrets.deck[index]
