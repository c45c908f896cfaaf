"""Bots that play for people who have gone, and how those people get their seats back."""

from collections.abc import Collection, Mapping
from math import inf

from bzzz.game.errors import Refused
from bzzz.tables import clocks
from bzzz.tables.changes import Transaction
from bzzz.tables.clocks import Moment
from bzzz.tables.table import Table

# Seconds for which somebody must have kept the table waiting before any player may call a bot for them.
LIVE_WAIT = 120
DAYS_WAIT = 24 * 3600


def over_days(table: Table) -> bool:
    return table.days or (table.clock or 0) >= DAYS_WAIT


def wait_of(table: Table) -> int:
    return DAYS_WAIT if over_days(table) else LIVE_WAIT


def end_of_wait(table: Table, key: str | None, moment: Moment) -> float | None:
    """Before the start: when this key will have waited long enough. Nothing that others do can put that off."""
    own = [seat for seat in table.seats if seat.key == key] if key else []
    joined = [seat.seated_at for seat in own if not (seat.invited or seat.stand_in)]
    if key == table.host and not own:
        joined = [seat.seated_at for seat in table.seats]
    return moment.after(min(joined), wait_of(table)) if joined else None


def overdue_times(table: Table, moment: Moment) -> dict[int, float]:
    """By seat that is to move, when it will have kept the table waiting too long.

    Turns that ran out count too, or a short clock would keep somebody who lost their device from ever being covered.
    """
    return {
        number: moment.after(start, max(wait_of(table) - table.seats[number].timeouts * (table.clock or 0), 0))
        for number, start in clocks.turn_starts(table).items()
    }


def replaceable(
    table: Table, key: str | None, present: Collection[str], moment: Moment, times: Mapping[int, float] | None = None
) -> list[int]:
    """The others' seats that this key may hand to a bot. `times` are the `overdue_times`, if the caller has them."""
    if table.over or not table.knows(key):
        return []
    if table.game is None:
        waited = end_of_wait(table, key, moment)
        late = waited is not None and moment.now >= waited
        return [number for number, seat in enumerate(table.seats) if late and seat.invited and seat.key != key]
    times = overdue_times(table, moment) if times is None else times
    overdue = {number for number, at in times.items() if moment.now >= at}
    # Over days, being away is the usual thing.
    trusted = key == table.host and not table.days
    return [
        number
        for number, seat in enumerate(table.seats)
        if seat.key not in (None, key) and not seat.stand_in
        if number in overdue or (trusted and seat.key not in present)
    ]


def stand_in(transaction: Transaction, key: str | None, number: int, present: Collection[str], moment: Moment) -> None:
    table = transaction.table
    seat = table.seat(number)
    if not table.knows(key):
        raise Refused("not_at_table")
    if table.previous is None:
        table.started()
    if seat.stand_in:
        return
    if number not in replaceable(table, key, present, moment):
        only_the_host_may = number in replaceable(table, table.host, present, moment)
        raise Refused("not_host" if only_the_host_may else "not_away")
    if table.game and moment.now < overdue_times(table, moment).get(number, inf):
        transaction.add("stood_in", seat=number, actor=table.actor(key))
    else:  # no limit may keep the others from going on
        transaction.add("stood_in", seat=number, overdue=table.game is not None)


def take_back(transaction: Transaction, key: str | None, number: int) -> None:
    """From a bot, or from whoever opened another player's link for it. At a rematch, this joins."""
    seat = transaction.table.seat(number)
    if key in seat.former_keys:
        transaction.add("reclaimed", seat=number, key=key)
    elif key is None or seat.key != key:
        raise Refused("not_your_seat")
    if seat.stand_in or seat.invited:
        transaction.add("returned", seat=number)


def come_back(transaction: Transaction, key: str | None) -> None:
    for number in transaction.table.held_by(key):
        take_back(transaction, key, number)
