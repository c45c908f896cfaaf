"""A group is an int with one byte for each kind of token, so groups are added and taken away with + and -.

No count passes 127: the sky holds at most 20 of a kind, and the workers that a player keeps are counted apart.
"""

from typing import Final

from bzzz.rules.constants import COLOURS, TOKENS
from bzzz.rules.jit.jitable import jitable

MAX_COUNT: Final = 127
FLOWER_TOKENS: Final = (1 << 8 * COLOURS) - 1
_GUARDS: Final = int.from_bytes(b"\x80" * TOKENS)


@jitable
def of(token: int, count: int) -> int:
    """Returns the group of so many tokens of one kind."""
    return count << 8 * token


@jitable
def count(group: int, token: int) -> int:
    return (group >> 8 * token) & 0xFF


@jitable
def within(part: int, whole: int) -> bool:
    # A byte that is too large borrows its guard bit.
    return ((whole | _GUARDS) - part) & _GUARDS == _GUARDS


@jitable
def count_parts(whole: int) -> int:
    """Returns how many different groups lie within this one, from nothing to all of it."""
    parts = 1
    for token in range(TOKENS):
        parts *= count(whole, token) + 1
    return parts


@jitable
def nth_part(whole: int, index: int) -> int:
    part = 0
    for token in range(TOKENS):
        choices = count(whole, token) + 1
        part += of(token, index % choices)
        index //= choices
    return part
