"""Private links that give seats to another device. A `key` is a digest, but for those that go back to a client."""

from bzzz.game.errors import Refused
from bzzz.tables import keys
from bzzz.tables.changes import Transaction
from bzzz.tables.seating import key_for
from bzzz.tables.stand_ins import come_back


def make_link(transaction: Transaction, key: str | None, number: int | None, secret: str) -> None:
    """For one's own seats, or for another's that a bot is playing. A player's newer link ends their older one."""
    table, link = transaction.table, keys.digest(secret)
    own, actor = table.held_by(key), table.actor(key)
    if number in own or (number is None and own):
        transaction.add("linked", seats=own if number is None else [number], link=link, actor=actor)
    elif number is not None and table.seat(number).stand_in and table.knows(key):
        transaction.add("return_linked", seat=number, link=link, actor=actor)
    else:
        raise Refused("not_your_seat")


def cancel_links(transaction: Transaction, key: str | None) -> None:
    """Every link to this key's seats, whoever made it."""
    table = transaction.table
    for number in table.require_seats(key):
        if table.seats[number].link or table.seats[number].return_links:
            transaction.add("links_cancelled", seat=number)


def claim(transaction: Transaction, secret: str, request: str, own_key: str | None) -> tuple[str, list[int]]:
    table, link = transaction.table, keys.digest(secret)
    key, seats = key_for(table, request, own_key)
    if seats:
        return key, seats
    holder = table.resolve(keys.digest(key))
    if seats := [number for number, seat in enumerate(table.seats) if seat.link == link]:
        transaction.add("claimed", seats=seats, key=holder, request=keys.digest(request))
    elif seats := [number for number, seat in enumerate(table.seats) if link in dict(seat.return_links).values()]:
        transaction.add("return_claimed", seats=seats, key=holder, request=keys.digest(request))
    else:
        raise Refused("link_used")
    come_back(transaction, holder)
    return key, seats


def device_key(table_id: str, secret: str) -> str:
    """The key that a device link gives at a table. It follows from the link's secret, so it need not be stored."""
    return keys.derived(f"device at {table_id}", secret)


def add_alias(transaction: Transaction, key: str | None, alias: str) -> None:
    table = transaction.table
    if not (table.knows(key) or table.lost_by(key)):
        raise Refused("not_at_table")
    if table.resolve(alias) != key:
        transaction.add("aliased", alias=alias, key=key, actor=table.actor(key))
