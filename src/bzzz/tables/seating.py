"""Who sits where. A `key` here is a digest, but for those that go back to a client."""

import unicodedata
from collections.abc import Collection, Sequence
from typing import Any

from bzzz import Ruleset
from bzzz.bots import NAMES
from bzzz.game.errors import Refused
from bzzz.game.formats.validation import FieldError, read_new_name
from bzzz.game.record import LONGEST_NAME
from bzzz.game.ruleset.model import check_new_name
from bzzz.tables import keys
from bzzz.tables.changes import Transaction
from bzzz.tables.table import Seat, Table

# By seat. They are short, and at home in either language.
BOT_NAMES = ("Lis", "Zum", "Bea", "Pol", "Mel")
# Seconds that someone who is connected may be waited for before a bot can be asked to play for them.
IDLE_SECONDS = 120


def read_name(typed: str) -> str:
    try:
        name = read_new_name(typed.strip(), LONGEST_NAME)
    except FieldError:
        name = ""
    kinds = {unicodedata.category(letter) for letter in name}
    if not name or kinds & {"Cc", "Zl", "Zp"}:
        raise Refused("bad_name", longest=LONGEST_NAME)
    return name


def _stored(seat: Seat) -> dict[str, Any]:
    return {field: value for field, value in seat._asdict().items() if value}


def _checked(number: int, wanted: Seat, key: str) -> Seat:
    if wanted.bot is not None:
        if wanted.bot not in NAMES:
            raise Refused("unknown_bot", bots=list(NAMES))
        return Seat(BOT_NAMES[number], wanted.bot)
    return Seat() if wanted.name is None else Seat(read_name(wanted.name), key=key)


def open_table(
    request: str, wanted: Sequence[Seat], ruleset: Ruleset, clock: int | None, hints: bool
) -> tuple[Transaction, str]:
    """The table and the host's key, both the same whenever the request is."""
    check_new_name(ruleset.name)
    if len(wanted) not in ruleset.bees:
        raise Refused("player_count", ruleset=ruleset.name, allowed=", ".join(map(str, sorted(ruleset.bees))))
    key = keys.derived("host", request)
    host = keys.digest(key)
    seats = [_stored(_checked(number, seat, host)) for number, seat in enumerate(wanted)]
    terms = {"ruleset": ruleset.to_json(), "seats": seats, "host": host, "clock": clock, "hints": hints}
    return Transaction.opening(keys.table_id(request), **terms), key


def join(transaction: Transaction, name: str, request: str, own_key: str | None) -> tuple[str, int]:
    name = read_name(name)
    key, seats = _already_seated(transaction.table, request, own_key)
    if seats:
        return key, seats[0]
    number = next((number for number, seat in enumerate(transaction.table.seats) if seat.open), None)
    if number is None:
        raise Refused("table_full")
    transaction.add(
        "seated", seat=number, who=_stored(Seat(name, key=keys.digest(key), requests=[keys.digest(request)]))
    )
    return key, number


def _already_seated(table: Table, request: str, own_key: str | None) -> tuple[str, list[int]]:
    """The key that a request is to get, and the seats that it has got before."""
    fresh = keys.derived(f"seat at {table.id}", request)
    candidates = [own_key, fresh] if own_key and table.knows(keys.digest(own_key)) else [fresh]
    seats = [number for number, seat in enumerate(table.seats) if keys.digest(request) in seat.requests]
    for key in candidates:
        if not seats or table.seats[seats[0]].key == keys.digest(key):
            return key, seats
    raise Refused("seat_moved")


def set_seat(transaction: Transaction, key: str | None, number: int, wanted: Seat) -> None:
    """The host puts a bot in a seat, or frees one."""
    table = transaction.table
    current = table.seat(number)
    if key != table.host:
        raise Refused("not_host")
    seat = _checked(number, wanted, table.host)
    if seat == current:
        return
    if table.game:
        raise Refused("started")
    if seat.bot and current.key:
        raise Refused("seat_taken")
    transaction.add("seated", seat=number, who=_stored(seat))


def make_link(transaction: Transaction, key: str | None, number: int | None, secret: str) -> None:
    """A seat's newer link ends its older one."""
    table = transaction.table
    seats = table.held_by(key)
    if number is not None:
        lost = table.seat(number).stand_in and key == table.host
        seats = [number] if number in seats or lost else []
    if not seats:
        raise Refused("not_your_seat")
    transaction.add("linked", seats=seats, link=keys.digest(secret))


def claim(transaction: Transaction, secret: str, request: str, own_key: str | None) -> tuple[str, list[int]]:
    key, seats = _already_seated(transaction.table, request, own_key)
    if not seats:
        seats = [number for number, seat in enumerate(transaction.table.seats) if seat.link == keys.digest(secret)]
        if not seats:
            raise Refused("link_used")
        transaction.add("claimed", seats=seats, key=keys.digest(key), request=keys.digest(request))
        come_back(transaction, keys.digest(key))
    return key, seats


def replaceable(table: Table, key: str | None, present: Collection[str], now: float) -> list[int]:
    """The seats that this key may hand to a bot."""
    if table.game is None or table.over or not table.knows(key):
        return []
    slow = table.to_move if now - table.asked_at >= IDLE_SECONDS else ()
    return [
        number
        for number, seat in enumerate(table.seats)
        if seat.key not in (None, key) and not seat.stand_in
        if (seat.key not in present or number in slow) and _may_replace(table, key, seat, present)
    ]


def _may_replace(table: Table, key: str | None, seat: Seat, present: Collection[str]) -> bool:
    # A host who left the page open and walked away is as gone as one who closed it.
    replaced = any(each.stand_in and each.key == table.host for each in table.seats)
    return table.host in (key, seat.key) or table.host not in present or replaced


def stand_in(transaction: Transaction, key: str | None, number: int, present: Collection[str], now: float) -> None:
    table = transaction.table
    seat = table.seat(number)
    if not table.knows(key):
        raise Refused("not_at_table")
    table.started()
    if seat.stand_in:
        return
    if number not in replaceable(table, key, present, now):
        raise Refused("not_away" if _may_replace(table, key, seat, present) else "not_host")
    transaction.add("stood_in", seat=number)


def take_back(transaction: Transaction, key: str | None, number: int) -> None:
    seat = transaction.table.seat(number)
    if key is None or seat.key != key:
        raise Refused("not_your_seat")
    if seat.stand_in:
        transaction.add("returned", seat=number)


def come_back(transaction: Transaction, key: str) -> None:
    for number in transaction.table.held_by(key):
        take_back(transaction, key, number)


def ask_rematch(transaction: Transaction, key: str | None) -> Transaction:
    """The next table, where everybody's key holds what it holds at this one."""
    table = transaction.table
    if not table.knows(key):
        raise Refused("not_at_table")
    table.finished()
    next_id = table.rematch or keys.table_id(keys.new_secret())
    if table.rematch is None:
        transaction.add("rematch", table=next_id)
    seats = [_stored(seat._replace(requests=(), link=None, substitute=None)) for seat in table.seats]
    ruleset = table.ruleset.to_json()
    return Transaction.opening(
        next_id, ruleset=ruleset, seats=seats, host=table.host, clock=table.clock, hints=table.hints
    )
