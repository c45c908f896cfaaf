"""A turn's clock. It counts only time in which the table let that person move."""

from dataclasses import replace

from bzzz.game.errors import Refused
from bzzz.tables.moment import CLOCK_TOLERANCE, Moment
from bzzz.tables.table import Table
from bzzz.tables.transaction import Transaction

# A screen may take so many seconds to show the others' moves before its own turn begins.
LONGEST_DELAY = 30
LONGEST_CLOCK = 7 * 24 * 3600


def turn_starts(table: Table) -> dict[int, float]:
    """Returns, by seat, since when the table has waited for its person. People who share a screen go one at a time."""
    first: dict[str, int] = {}
    for number in table.to_move:
        seat = table.seats[number]
        if seat.holder and not seat.stand_in:
            first.setdefault(seat.holder, number)
    return {number: table.turn_starts.get(number, table.asked_at) for number in first.values()}


def after_waiting(table: Table, moment: Moment, seconds: float) -> dict[int, float]:
    """Returns, by seat, when the table will have waited so long for its person, outages and votes apart."""
    moment = moment.without(table.halts)
    return {number: moment.after(start, seconds) for number, start in turn_starts(table).items()}


def deadlines(table: Table, moment: Moment) -> dict[int, float]:
    """Returns, by seat, when a bot makes this one move for its person."""
    return after_waiting(table, moment, table.terms.clock) if table.terms.clock else {}


def delay(transaction: Transaction, prompt: int, seconds: float) -> None:
    """Puts off the start of a device's turn, once, while it shows the moves that led to it."""
    table = transaction.table
    own = table.require_seats(transaction.holder)
    if prompt != table.prompt:
        raise Refused("old_prompt")
    seats = [number for number in own if number in table.to_move]
    if table.terms.clock and seats and table.delayed.isdisjoint(seats):
        transaction.add("delayed", seats=seats, seconds=round(min(seconds, LONGEST_DELAY), 2))


def corrected(table: Table, now: float) -> Table:
    """Begins now every wait that seems to begin in the future, as after the system's clock was set back."""
    future = now + CLOCK_TOLERANCE
    if table.asked_at > future or any(start > future + LONGEST_DELAY for start in table.turn_starts.values()):
        table = replace(table, asked_at=now, turn_starts={}, halts=())
    if table.game is None and any(seat.seated_at > future for seat in table.seats):
        table = replace(table, seats=tuple(seat._replace(seated_at=min(seat.seated_at, now)) for seat in table.seats))
    return table
