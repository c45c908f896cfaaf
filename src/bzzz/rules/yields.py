"""What a flower pays for the tokens played."""

from bzzz.rules import groups, sets
from bzzz.rules.marking import jitable
from bzzz.rules.state import Numbers, State
from bzzz.rules.words import COLOURS, DIRECT, LEAST, NO_CARD, RANGE, VARIABLE


@jitable
def total_of(played: int, colours: int) -> int:
    total = 0
    for colour in range(COLOURS):
        if sets.has(colours, colour):
            total += groups.count(played, colour)
    return total


@jitable
def yield_of(numbers: Numbers, flower: int, played: int) -> int:
    kind, points = numbers.kind[flower], numbers.points[flower]
    total = total_of(played, numbers.colours[flower])
    if kind == RANGE:
        return points if numbers.low[flower] <= total <= numbers.high[flower] else 0
    if kind == VARIABLE:
        return total
    if kind == DIRECT:
        return points
    # A comparison is `most` against one colour.
    for colour in range(COLOURS):
        if sets.has(numbers.against[flower], colour):
            other = groups.count(played, colour)
            if total >= other if kind == LEAST else total <= other:
                return 0
    return points


@jitable
def flower_at(numbers: Numbers, state: State, place: int) -> int:
    """The number of the flower on a place; NO_CARD on an empty seasonal place."""
    if place < numbers.fixed:
        return place
    card = state.season[place - numbers.fixed]
    return NO_CARD if card == NO_CARD else numbers.fixed + card


@jitable
def yield_at(numbers: Numbers, state: State, place: int, played: int) -> int:
    flower = flower_at(numbers, state, place)
    return 0 if flower == NO_CARD else yield_of(numbers, flower, played)
