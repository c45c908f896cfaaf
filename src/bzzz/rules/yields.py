"""What a flower pays for the tokens played."""

from bzzz.rules import bitset, token_group
from bzzz.rules.constants import COLOURS, DIRECT, LEAST, NO_CARD, RANGE, VARIABLE
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.state import RuleConfig, State


@jitable
def total_of(played: int, colours: int) -> int:
    total = 0
    for colour in range(COLOURS):
        if bitset.has(colours, colour):
            total += token_group.count(played, colour)
    return total


@jitable
def yield_of(config: RuleConfig, flower: int, played: int) -> int:
    kind, points = config.kind[flower], config.points[flower]
    total = total_of(played, config.colours[flower])
    if kind == RANGE:
        return points if config.low[flower] <= total <= config.high[flower] else 0
    if kind == VARIABLE:
        return total
    if kind == DIRECT:
        return points
    # A comparison is `most` against one colour.
    for colour in range(COLOURS):
        if bitset.has(config.against[flower], colour):
            other = token_group.count(played, colour)
            if total >= other if kind == LEAST else total <= other:
                return 0
    return points


@jitable
def flower_at(config: RuleConfig, state: State, place: int) -> int:
    """The number of the flower on a place; NO_CARD on an empty seasonal place."""
    if place < config.fixed:
        return place
    card = state.season[place - config.fixed]
    return NO_CARD if card == NO_CARD else config.fixed + card


@jitable
def yield_at(config: RuleConfig, state: State, place: int, played: int) -> int:
    flower = flower_at(config, state, place)
    return 0 if flower == NO_CARD else yield_of(config, flower, played)
