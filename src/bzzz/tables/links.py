"""Private links that give seats to another device.

A seat's own link is made by its holder. A return link is made by another player, for somebody who has lost their
device. A device link leads to all of a device's tables, with a key for each that works beside the device's own.
"""

from collections.abc import Collection

from bzzz.game.errors import Refused
from bzzz.tables import keys, stand_ins
from bzzz.tables.seating import key_for
from bzzz.tables.table import ReturnLink, Table
from bzzz.tables.transaction import Transaction


def linkable(table: Table, holder: str | None, present: Collection[str]) -> list[int]:
    """Returns the others' seats to which this holder may make a return link."""
    if table.over or not table.knows(holder):
        return []
    # Where the host cannot call a bot for somebody absent, that person should not have to wait for the clock.
    on_the_clock = bool(table.game and table.terms.clock)
    return [
        number
        for number, seat in enumerate(table.seats)
        if seat.holder not in (None, holder)
        if seat.stand_in
        or seat.timeouts
        or (on_the_clock and stand_ins.host_finds_absent(table, holder, seat, present))
    ]


def make_link(transaction: Transaction, number: int | None, secret: str) -> None:
    """Makes a link to one seat, or to all of one's own. A player's newer link to a seat ends their older one."""
    table, link = transaction.table, keys.digest(secret)
    own = table.held_by(transaction.holder)
    if number in own or (number is None and own):
        seats = own if number is None else [number]
        transaction.add("linked", seats=seats, link=link, actor=transaction.actor, **transaction.alias)
    elif number in linkable(table, transaction.holder, transaction.present):
        transaction.add("return_linked", seat=number, link=link, actor=transaction.actor)
    else:
        raise Refused("not_your_seat")


def cancel_links(transaction: Transaction) -> None:
    """Ends every unopened link to one's own seats, whoever made it."""
    table = transaction.table
    for number in table.require_seats(transaction.holder):
        if table.seats[number].link or table.seats[number].return_links:
            transaction.add("links_cancelled", seat=number)


def _witnesses(table: Table, link: ReturnLink) -> set[str]:
    """Returns who can vouch for a link: not its maker, nor anybody who came through such a link, who may be them."""
    maker = table.host if link.actor is None else table.seats[link.actor].holder
    return table.holders - {maker} - {seat.holder for seat in table.seats if seat.through is not None}


def awaiting_agreement(table: Table, holder: str | None) -> list[tuple[int, ReturnLink]]:
    """Returns the return links that this holder may agree to, each after its seat."""
    return [
        (number, link)
        for number, seat in enumerate(table.seats)
        for link in seat.return_links
        if not (link.agreed or table.over) and holder in _witnesses(table, link)
    ]


def agree(transaction: Transaction, number: int, maker: str) -> None:
    """Agrees that another player's return link may be opened. Agreeing to one that has ended changes nothing."""
    table = transaction.table
    table.require_seats(transaction.holder)
    for seat, link in awaiting_agreement(table, transaction.holder):
        if (seat, link.maker) == (number, maker):
            transaction.add("return_agreed", seat=number, link=link.link, witness=transaction.actor)


def claim(transaction: Transaction, secret: str, request_id: str, own_key: str | None) -> tuple[str, list[int]]:
    """Opens a link, and returns the key that now holds its seats, with those seats."""
    table, link = transaction.table, keys.digest(secret)
    key, seats = key_for(table, request_id, own_key)
    if seats:
        return key, seats
    holder, request = table.holder_of(keys.digest(key)), keys.digest(request_id)
    if seats := [number for number, seat in enumerate(table.seats) if seat.link == link]:
        together = {*seats, *table.held_by(holder)}
        if len(together) > 1 and any(table.seats[number].through is not None for number in together):
            raise Refused("already_seated")
        transaction.add("claimed", seats=seats, key=holder, request=request)
    else:
        seats = [_claim_return(transaction, link, holder, request)]
    stand_ins.come_back(transaction, holder)
    return key, seats


def _claim_return(transaction: Transaction, digest: str, holder: str | None, request: str) -> int:
    table = transaction.table
    links = ((number, link) for number, seat in enumerate(table.seats) for link in seat.return_links)
    number, link = next((each for each in links if each[1].link == digest), (0, None))
    if link is None or table.over:
        raise Refused("link_used")
    if table.held_by(holder):
        raise Refused("already_seated")
    if table.seats[number].was_taken_from(holder):
        transaction.add("reclaimed", seat=number, key=holder)
    elif link.agreed or _witnesses(table, link).isdisjoint(transaction.present):
        transaction.add("return_claimed", seats=[number], key=holder, request=request, through=link.maker)
    else:
        raise Refused("needs_agreement")
    return number


def device_key(table_id: str, secret: str) -> str:
    """Returns the key that a device link gives at a table. It follows from the link's secret, and is never stored."""
    return keys.derived(f"device at {table_id}", secret)


def add_alias(transaction: Transaction, secret: str) -> None:
    """Makes a device link's key stand for one's own at this table."""
    table, holder = transaction.table, transaction.holder
    alias = keys.digest(device_key(table.id, secret))
    if not (table.knows(holder) or table.lost_by(holder)):
        raise Refused("not_at_table")
    if table.holder_of(alias) != holder:
        transaction.add("aliased", alias=alias, key=holder, actor=transaction.actor, **transaction.alias)


def end_aliases(transaction: Transaction, secret: str, earlier: Collection[str]) -> set[str]:
    """Ends a device link's key and all that were made with it, and returns those.

    `earlier` are the aliases that have ended at the table of which this is the rematch, where they may have come from.
    """
    table = transaction.table
    ended = {*earlier, keys.digest(device_key(table.id, secret))}
    while made := {alias for alias, meaning in table.aliases.items() if meaning.parent in ended} - ended:
        ended |= made
    in_use = {*table.aliases, *(each.alias for seat in table.seats for each in seat.former)}
    if ending := sorted(ended & in_use):
        transaction.add("aliases_ended", aliases=ending)
    return ended
