"""Works out what a flower pays for the tokens played, and all else that depends on its kind.

A new kind needs a case in each function that raises `_UNKNOWN`, and a look at those between them.
"""

from typing import Final

from bzzz.rules import bitset, token_group
from bzzz.rules.constants import COLOURS, COMPARISON, DIRECT, EQUAL, LEAST, MOST, NO_CARD, RANGE, VARIABLE
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.state import RuleConfig, State

_UNKNOWN: Final = "unknown kind of flower"


@jitable
def total_of(played: int, colours: int) -> int:
    total = 0
    for colour in range(COLOURS):
        if bitset.has(colours, colour):
            total += token_group.count(played, colour)
    return total


@jitable
def _highest(played: int, colours: int) -> int:
    """Returns the greatest count among these colours."""
    highest = 0
    for colour in range(COLOURS):
        if bitset.has(colours, colour):
            highest = max(highest, token_group.count(played, colour))
    return highest


@jitable
def _lowest(played: int, colours: int) -> int:
    lowest = token_group.MAX_COUNT
    for colour in range(COLOURS):
        if bitset.has(colours, colour):
            lowest = min(lowest, token_group.count(played, colour))
    return lowest


@jitable
def yield_of(config: RuleConfig, flower: int, played: int) -> int:
    kind, points = config.kind[flower], config.points[flower]
    total = total_of(played, config.colours[flower])
    if kind == RANGE:
        return points if config.low[flower] <= total <= config.high[flower] else 0
    if kind == VARIABLE:
        return points * total
    if kind == DIRECT:
        return points
    against, ties = config.against[flower], config.ties[flower]
    if kind == COMPARISON:
        return points if total + ties > total_of(played, against) else 0
    if kind == MOST:
        return points if total + ties > _highest(played, against) else 0
    if kind == LEAST:
        return points if total - ties < _lowest(played, against) else 0
    if kind == EQUAL:
        return points if _lowest(played, config.colours[flower]) == _highest(played, config.colours[flower]) else 0
    raise ValueError(_UNKNOWN)


@jitable
def compares_colours(config: RuleConfig, flower: int) -> bool:
    """Says whether it sets some colours against others."""
    kind = config.kind[flower]
    return kind == COMPARISON or kind == MOST or kind == LEAST


@jitable
def depends_on(config: RuleConfig, flower: int) -> int:
    """Returns the set of colours that can change its yield."""
    return config.colours[flower] | (config.against[flower] if compares_colours(config, flower) else 0)


@jitable
def top_points(config: RuleConfig, flower: int) -> int:
    """Returns the most that it pays if its condition is met, whether or not the ruleset's tokens can meet it."""
    points = config.points[flower]
    return points * total_of(config.tokens, config.colours[flower]) if config.kind[flower] == VARIABLE else points


@jitable
def usual_yield(config: RuleConfig, flower: int) -> float:
    """Estimates what the flower pays when it does."""
    kind, top = config.kind[flower], top_points(config, flower)
    if kind == RANGE and config.low[flower] > total_of(config.tokens, config.colours[flower]):
        return 0.0
    return top / 2 if kind == VARIABLE else float(top)


@jitable
def tokens_wanted(config: RuleConfig, flower: int, played: int, spare: int) -> int:
    """Returns the part of `spare` that it asks for, on top of `played`."""
    kind, wanted = config.kind[flower], 0
    colours = config.against[flower] if kind == LEAST else config.colours[flower]
    if kind == EQUAL:
        level = _highest(played, colours)
        for colour in range(COLOURS):
            if bitset.has(colours, colour):
                wanted += token_group.of(colour, level - token_group.count(played, colour))
        return wanted if token_group.within(wanted, spare) else 0
    lacking = config.low[flower] - total_of(played, colours) if kind == RANGE else token_group.MAX_COUNT
    for colour in range(COLOURS):
        if lacking > 0 and bitset.has(colours, colour):
            more = min(lacking, token_group.count(spare, colour))
            wanted += token_group.of(colour, more)
            lacking -= more
    return wanted


@jitable
def yield_bounds(config: RuleConfig, flower: int, least: int, most: int) -> tuple[int, int]:
    """Returns the least and the most that it can pay when each colour's count lies between those of two groups."""
    kind, points, colours = config.kind[flower], config.points[flower], config.colours[flower]
    if kind == RANGE:
        low, high, fewest, greatest = (
            config.low[flower],
            config.high[flower],
            total_of(least, colours),
            total_of(most, colours),
        )
        return points if low <= fewest and greatest <= high else 0, points if low <= greatest and fewest <= high else 0
    if kind == EQUAL:
        must, may = (
            _lowest(least, colours) == _highest(most, colours),
            _highest(least, colours) <= _lowest(most, colours),
        )
        return points if must else 0, points if may else 0
    if kind == VARIABLE or kind == DIRECT or compares_colours(config, flower):
        # The yield moves one way with the flower's own colours, and the other way with the rest.
        own = 0
        for colour in range(COLOURS):
            if bitset.has(colours, colour):
                own += token_group.of(colour, token_group.count(most - least, colour))
        first, second = yield_of(config, flower, least + own), yield_of(config, flower, most - own)
        return min(first, second), max(first, second)
    raise ValueError(_UNKNOWN)


@jitable
def flower_at(config: RuleConfig, state: State, place: int) -> int:
    """Returns the number of the flower on a place; NO_CARD on an empty seasonal place."""
    if place < config.fixed:
        return place
    card = state.season[place - config.fixed]
    return NO_CARD if card == NO_CARD else config.fixed + card


@jitable
def yield_at(config: RuleConfig, state: State, place: int, played: int) -> int:
    flower = flower_at(config, state, place)
    return 0 if flower == NO_CARD else yield_of(config, flower, played)
