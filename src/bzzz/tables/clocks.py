"""A turn's clock. It counts only time in which the table let that person move."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bzzz.game.errors import Refused
from bzzz.tables.changes import Transaction
from bzzz.tables.table import Table

# Seconds by which a stored time may lie in the future before the system's clock counts as set back.
CLOCK_TOLERANCE = 2
# The most that a screen may take to show the others' moves before its own turn begins.
LONGEST_DELAY = 30


class Moment(NamedTuple):
    """A time, and the outages before it: when each began and ended, in order."""

    now: float
    outages: Sequence[tuple[float, float]] = ()

    def after(self, start: float, seconds: float) -> float:
        """When the server will have been up for so many seconds since `start`."""
        end = start + seconds
        for began, ended in self.outages[bisect(self.outages, start, key=lambda outage: outage[1]) :]:
            if began < end:
                end += ended - max(began, start)
        return end


def turn_starts(table: Table) -> dict[int, float]:
    """By seat, since when the table has waited for its person. People who share a screen go one at a time."""
    first: dict[str, int] = {}
    for number in table.to_move:
        seat = table.seats[number]
        if seat.key and not seat.stand_in:
            first.setdefault(seat.key, number)
    return {number: table.turn_starts.get(number, table.asked_at) for number in first.values()}


def deadlines(table: Table, moment: Moment) -> dict[int, float]:
    """By seat, when a bot makes this one move for its person."""
    if not table.clock:
        return {}
    return {number: moment.after(start, table.clock) for number, start in turn_starts(table).items()}


def delay(transaction: Transaction, key: str | None, prompt: int, seconds: float) -> None:
    """Puts off the start of a device's turn, once, while it shows the moves that led to it."""
    table = transaction.table
    own = table.require_seats(key)
    if prompt != table.prompt:
        raise Refused("old_prompt")
    seats = [number for number in own if number in table.to_move]
    if table.clock and seats and table.delayed.isdisjoint(seats):
        transaction.add("delayed", seats=seats, seconds=round(min(seconds, LONGEST_DELAY), 2))


def corrected(table: Table, now: float) -> Table:
    """With every wait that seems to begin in the future begun now, as after the system's clock was set back."""
    future = now + CLOCK_TOLERANCE
    if table.asked_at > future or any(start > future + LONGEST_DELAY for start in table.turn_starts.values()):
        table = replace(table, asked_at=now, turn_starts={})
    if table.game is None and any(seat.seated_at > future for seat in table.seats):
        table = replace(table, seats=tuple(seat._replace(seated_at=min(seat.seated_at, now)) for seat in table.seats))
    return table
