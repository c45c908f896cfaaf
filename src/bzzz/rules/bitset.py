"""A set of seats, places, colours or faces is an int with one bit for each member."""

from bzzz.rules.jit.jitable import jitable


@jitable
def only(member: int) -> int:
    return 1 << member


@jitable
def first(count: int) -> int:
    """Returns the set of 0 to `count - 1`."""
    return (1 << count) - 1


@jitable
def has(members: int, member: int) -> bool:
    return (members >> member) & 1 == 1


@jitable
def size(members: int) -> int:
    count = 0
    while members:
        members &= members - 1
        count += 1
    return count


@jitable
def nth(members: int, index: int) -> int:
    """Returns the member of that rank, counted from 0 and from the lowest."""
    for _ in range(index):
        members &= members - 1
    return size((members & -members) - 1)
