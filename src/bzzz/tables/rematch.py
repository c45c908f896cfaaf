"""The next table for the same people. It is a waiting room until each of them has joined."""

from bzzz.game.errors import Refused
from bzzz.tables import keys, links
from bzzz.tables.changes import Transaction
from bzzz.tables.stand_ins import come_back
from bzzz.tables.table import Seat, Table


def ask(transaction: Transaction, key: str | None) -> Transaction:
    """Gives the opening of the next table, which keeps everybody's seat for their key."""
    if not transaction.table.knows(key):
        raise Refused("not_at_table")
    transaction.table.finished()
    come_back(transaction, key)  # they are here after all, so no return link may take their place
    table = transaction.table
    next_id = table.rematch or keys.table_id(keys.new_secret())
    if table.rematch is None:
        transaction.add("rematch", table=next_id)
    seats = [_kept(seat, key).stored() for seat in table.seats]
    terms = {"host": table.host, "clock": table.clock, "hints": table.hints, "days": table.days, "previous": table.id}
    return Transaction.opening(next_id, ruleset=table.ruleset.to_json(), seats=seats, **terms)


def _kept(seat: Seat, asker: str | None) -> Seat:
    invited = seat.key not in (None, asker)
    return Seat(seat.name, seat.bot, seat.key, former_keys=seat.former_keys, stand_in=seat.stand_in, invited=invited)


def join(transaction: Transaction, previous: Table, presented: str) -> None:
    """Takes up, at the next table, the seats that a key holds at the one before."""
    key = previous.resolve(presented)
    for number in previous.held_by(key):
        before, seat = previous.seats[number], transaction.table.seats[number]
        # The seat has changed device at the old table. One that has done so at this table stays where it went.
        moved = seat.key not in (None, key) and not seat.requests
        # Whoever opened a return link must not put out an owner who has come by themselves.
        if moved and (seat.key not in before.former_keys or seat.invited or seat.stand_in):
            host = key == previous.host and seat.key == transaction.table.host
            transaction.add("rekeyed", seat=number, key=key, former_keys=before.former_keys, host=host)
    if not transaction.table.knows(key):
        raise Refused("seat_moved")
    links.add_alias(transaction, key, presented)
    if not transaction.table.over:
        come_back(transaction, key)
