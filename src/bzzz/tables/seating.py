"""Who sits where before the start. A `key` here is a digest, but for those that go back to a client."""

from collections.abc import Sequence

from bzzz import Ruleset
from bzzz.bots.levels import NAMES, NUMBERED
from bzzz.bots.names import in_english
from bzzz.game.errors import Refused
from bzzz.game.ruleset.model import check_new_name
from bzzz.tables import keys, stand_ins
from bzzz.tables.changes import Transaction
from bzzz.tables.clocks import Moment
from bzzz.tables.names import BOT_NAMES, read_name
from bzzz.tables.table import Origin, Seat, Table

BUILT_IN = (*NAMES, *NUMBERED)  # none with a budget of its own, which would let a guest spend the server's time


def _checked(number: int, wanted: Seat, key: str, bots: Sequence[str]) -> Seat:
    if wanted.bot is not None:
        bot = wanted.bot if wanted.bot in bots else in_english(wanted.bot)
        if bot not in bots:
            raise Refused("unknown_bot", bots=list(bots))
        return Seat(BOT_NAMES[number], bot)
    return Seat() if wanted.name is None else Seat(read_name(wanted.name), key=key)


def open_table(
    request: str,
    wanted: Sequence[Seat],
    ruleset: Ruleset,
    clock: int | None,
    hints: bool,
    days: bool = False,
    bots: Sequence[str] = BUILT_IN,
    origin: Origin | None = None,
) -> tuple[Transaction, str]:
    """The table and the host's key, both the same whenever the request is."""
    check_new_name(ruleset.name)
    if len(wanted) not in ruleset.bees:
        raise Refused("player_count", ruleset=ruleset.name, allowed=", ".join(map(str, sorted(ruleset.bees))))
    key = keys.derived("host", request)
    host = keys.digest(key)
    seats = [_checked(number, seat, host, bots).stored() for number, seat in enumerate(wanted)]
    terms = {"ruleset": ruleset.to_json(), "seats": seats, "host": host, "clock": clock, "hints": hints, "days": days}
    if origin:
        if origin.first_move and wanted[origin.first_move["seat"]].name is None:
            raise Refused("not_your_seat")
        terms["origin"] = origin._asdict()
    return Transaction.opening(keys.table_id(request), **terms), key


def join(transaction: Transaction, name: str, request: str, own_key: str | None) -> tuple[str, int]:
    table, name = transaction.table, read_name(name)
    key, seats = key_for(table, request, own_key)
    if seats:
        return key, seats[0]
    number = next((number for number, seat in enumerate(table.seats) if seat.open), None)
    if number is None:
        raise Refused("table_full")
    seat = Seat(name, key=table.resolve(keys.digest(key)), requests=[keys.digest(request)])
    transaction.add("seated", seat=number, who=seat.stored(), actor=None)
    return key, number


def key_for(table: Table, request: str, own_key: str | None) -> tuple[str, list[int]]:
    """The key that a request is to get, and the seats that it has got before."""
    fresh = keys.derived(f"seat at {table.id}", request)
    candidates = [own_key, fresh] if own_key and table.knows(table.resolve(keys.digest(own_key))) else [fresh]
    seats = [number for number, seat in enumerate(table.seats) if keys.digest(request) in seat.requests]
    for key in candidates:
        if not seats or table.seats[seats[0]].key == table.resolve(keys.digest(key)):
            return key, seats
    raise Refused("seat_moved")


def set_seat(
    transaction: Transaction, key: str | None, number: int, wanted: Seat, bots: Sequence[str] = BUILT_IN
) -> None:
    """The host puts a bot in a seat, or frees one."""
    table = transaction.table
    current = table.seat(number)
    if key != table.host:
        raise Refused("not_host")
    seat = _checked(number, wanted, table.host, bots)
    if (seat.open, seat.bot) == (current.open, current.bot):
        return
    if table.game:
        raise Refused("started")
    if seat.bot and current.key:
        raise Refused("seat_taken")
    transaction.add("seated", seat=number, who=seat.stored(), actor=table.actor(key))


def rename(transaction: Transaction, key: str | None, number: int, typed: str) -> None:
    table, name = transaction.table, read_name(typed)
    if key is None or table.seat(number).key != key:
        raise Refused("not_your_seat")
    if name != table.seats[number].name:
        if table.game:
            raise Refused("started")
        transaction.add("renamed", seat=number, name=name, actor=number)


def leave(transaction: Transaction, key: str | None, number: int) -> None:
    """Frees a seat. After the start, and at a rematch, where nobody else may take it, a bot stands in instead."""
    table = transaction.table
    seat = table.seat(number)
    if key is None or seat.key != key:
        raise Refused("not_your_seat")
    if table.game is None and table.previous is None:
        transaction.add("seated", seat=number, who={})
    elif not table.over and (seat.invited or not seat.stand_in):
        transaction.add("stood_in", seat=number, actor=number)


def start_time(table: Table, key: str | None, moment: Moment) -> float | None:
    """From when this key may start without those who are missing; None if it never may."""
    if table.game or (waited := stand_ins.end_of_wait(table, key, moment)) is None:
        return None
    awaited = ((seat.invited and not seat.stand_in) or (seat.open and key != table.host) for seat in table.seats)
    return waited if any(awaited) else 0


def start(transaction: Transaction, key: str | None, bot: str, moment: Moment, bots: Sequence[str] = BUILT_IN) -> None:
    """Puts bots in the open seats, and has them stand in for those who have not joined a rematch."""
    table = transaction.table
    if not table.knows(key):
        raise Refused("not_at_table")
    if table.game:
        return
    allowed = start_time(table, key, moment)
    if allowed is None or moment.now < allowed:
        raise Refused("too_early")
    for number, seat in enumerate(table.seats):
        if seat.open:
            transaction.add("seated", seat=number, who=_checked(number, Seat(bot=bot), table.host, bots).stored())
        elif seat.invited:
            transaction.add("stood_in", seat=number)
