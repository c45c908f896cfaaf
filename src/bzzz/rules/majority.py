"""Defines a contest of majorities, as in the comb and on the branch.

`owners` are the seats of its `bees` in the order of their arrival, and `prizes` has a byte for each rank.
"""

from bzzz.rules import bitset
from bzzz.rules.constants import MAX_PLAYERS, MAX_PRIZES, NO_RANK
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.scoring import score
from bzzz.rules.state import Log, State


@jitable
def prize_at(prizes: int, rank: int) -> int:
    return (prizes >> 8 * rank) & 0xFF


@jitable
def top_prize(prizes: int) -> int:
    top = 0
    for rank in range(MAX_PRIZES):
        top = max(top, prize_at(prizes, rank))
    return top


@jitable
def prize_total(prizes: int, first: int, count: int) -> int:
    """Adds up the prizes of so many ranks, from `first` on."""
    total = 0
    for rank in range(first, first + count):
        total += prize_at(prizes, rank)
    return total


@jitable
def bees_among(owners: list[int], bees: int, seat: int) -> int:
    own = 0
    for bee in range(bees):
        if owners[bee] == seat:
            own += 1
    return own


@jitable
def _rank(owners: list[int], bees: int, seat: int, more: int) -> int:
    """Returns the seat's rank, from 0, if it had `more` bees there.

    The earlier bee breaks a tie, and no bee is NO_RANK.
    """
    counts = arrived = earlier = 0  # `counts` has a byte for each seat
    for bee in range(bees):
        counts += 1 << 8 * owners[bee]
        arrived |= bitset.only(owners[bee])
        if not bitset.has(arrived, seat):
            earlier = arrived
    own, rank = ((counts >> 8 * seat) & 0xFF) + more, 0
    for other in range(MAX_PLAYERS):
        if other != seat and ((counts >> 8 * other) & 0xFF) + ((earlier >> other) & 1) > own:
            rank += 1
    return rank if own > 0 else NO_RANK


@jitable
def _shared_prize(owners: list[int], bees: int, prizes: int, seat: int, more: int) -> int:
    """Seats with equally many bees add up the prizes of the ranks that they cover, and each gets an equal part."""
    own, above, tied = bees_among(owners, bees, seat) + more, 0, 1
    for other in range(MAX_PLAYERS):
        if other != seat:
            theirs = bees_among(owners, bees, other)
            above += theirs > own
            tied += theirs == own
    return prize_total(prizes, above, tied) // tied if own > 0 else 0


@jitable
def prize_of(owners: list[int], bees: int, prizes: int, shares_ties: int, seat: int, more: int) -> int:
    """Returns what the seat would win if it had `more` bees there, and the prizes were then paid."""
    if shares_ties:
        return _shared_prize(owners, bees, prizes, seat, more)
    rank = _rank(owners, bees, seat, more)
    return 0 if rank == NO_RANK else prize_at(prizes, rank)


@jitable
def pay_prizes(
    state: State, owners: list[int], bees: int, prizes: int, shares_ties: int, source: int, log: Log | None
) -> None:
    ranked = 0  # a set with a row of seats for each rank, so that the best are paid first
    for seat in range(state.players):
        rank = _rank(owners, bees, seat, 0)
        if rank != NO_RANK:
            ranked |= bitset.only(rank * MAX_PLAYERS + seat)
    while ranked:
        seat = bitset.nth(ranked, 0) % MAX_PLAYERS
        score(state, seat, prize_of(owners, bees, prizes, shares_ties, seat, 0), source, log)
        ranked &= ranked - 1
