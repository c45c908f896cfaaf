"""Bots that play for people who have gone, and how those people get their seats back.

At a table with a clock, the time that it shows is the player's. Nobody can call a bot there, and only the clock does.
"""

from collections.abc import Collection
from math import inf

from bzzz.game.errors import Refused
from bzzz.tables import clocks
from bzzz.tables.moment import Moment
from bzzz.tables.table import Seat, Table
from bzzz.tables.transaction import Transaction

# Somebody must have kept the table waiting for so many seconds before a bot may stand in for them.
LIVE_WAIT = 120
DAYS_WAIT = 24 * 3600
_FEWEST_TIMEOUTS = 2


def over_days(table: Table) -> bool:
    return table.terms.days or (table.terms.clock or 0) >= DAYS_WAIT


def _wait_of(table: Table) -> int:
    return DAYS_WAIT if over_days(table) else LIVE_WAIT


def end_of_wait(table: Table, holder: str | None, moment: Moment) -> float | None:
    """Returns when this holder will have waited long enough for the start. Nothing that others do can put that off."""
    own = [seat for seat in table.seats if seat.holder == holder] if holder else []
    joined = [seat.seated_at for seat in own if not (seat.invited or seat.stand_in)]
    if holder == table.host and not own:
        joined = [seat.seated_at for seat in table.seats]
    return moment.after(min(joined), _wait_of(table)) if joined else None


def overdue_times(table: Table, moment: Moment) -> dict[int, float]:
    """Returns, by seat that is to move, from when any player may call a bot for it."""
    return {} if table.terms.clock else clocks.after_waiting(table, moment, _wait_of(table))


def host_finds_absent(table: Table, holder: str | None, seat: Seat, present: Collection[str]) -> bool:
    """Says whether this is the host, and that seat's person has left. Over days or in a pause, that is usual."""
    return holder == table.host and not (over_days(table) or table.paused) and seat.holder not in present


def replaceable(table: Table, holder: str | None, present: Collection[str], moment: Moment) -> list[int]:
    """Returns the others' seats that this holder may hand to a bot."""
    if table.over or not table.knows(holder):
        return []
    others = [(number, seat) for number, seat in enumerate(table.seats) if seat.holder not in (None, holder)]
    if table.game is None:
        waited = end_of_wait(table, holder, moment)
        return [number for number, seat in others if seat.invited and waited is not None and moment.now >= waited]
    if table.terms.clock:
        return []
    overdue = overdue_times(table, moment)
    return [
        number
        for number, seat in others
        if not seat.stand_in
        if moment.now >= overdue.get(number, inf) or host_finds_absent(table, holder, seat, present)
    ]


def stand_in(transaction: Transaction, number: int) -> None:
    """Has a bot play for another person."""
    table, present, moment = transaction.table, transaction.present, transaction.moment
    seat = table.seat(number)
    if not table.knows(transaction.holder):
        raise Refused("not_at_table")
    if table.previous is None:
        table.started()
    if seat.stand_in:
        return
    if number not in replaceable(table, transaction.holder, present, moment):
        only_the_host_may = number in replaceable(table, table.host, present, moment)
        raise Refused("not_host" if only_the_host_may else "not_away")
    if table.game and moment.now < overdue_times(table, moment).get(number, inf):
        transaction.add("stood_in", seat=number, actor=transaction.actor)
    else:  # no limit may keep the others from going on
        transaction.add("stood_in", seat=number, overdue=table.game is not None)


def stand_in_after_timeouts(transaction: Transaction, number: int) -> None:
    """Has a bot play for somebody whose clock keeps running out, so that the others need not sit through every turn."""
    table = transaction.table
    timeouts = table.seats[number].timeouts
    if not table.over and timeouts >= _FEWEST_TIMEOUTS and timeouts * (table.terms.clock or 0) >= _wait_of(table):
        transaction.add("stood_in", seat=number)


def take_back(transaction: Transaction, number: int) -> None:
    """Takes a seat back from a bot, or from whoever opened another player's link to it. At a rematch, this joins."""
    seat, holder = transaction.table.seat(number), transaction.holder
    if seat.was_taken_from(holder):
        transaction.add("reclaimed", seat=number, key=holder)
    elif holder is None or seat.holder != holder:
        raise Refused("not_your_seat")
    if seat.stand_in or seat.invited:
        transaction.add("returned", seat=number)


def come_back(transaction: Transaction, holder: str | None) -> None:
    """Ends the stand-ins at all of a holder's seats. At a rematch, this joins."""
    for number in transaction.table.held_by(holder):
        seat = transaction.table.seats[number]
        if seat.stand_in or seat.invited:
            transaction.add("returned", seat=number)
