"""The next table for the same people. It is a waiting room until each of them has joined."""

from bzzz.game.errors import Refused
from bzzz.tables import keys
from bzzz.tables.stand_ins import come_back
from bzzz.tables.table import Seat, Table
from bzzz.tables.transaction import Transaction


def ask(transaction: Transaction) -> Transaction:
    """Returns the opening of the next table, which keeps everybody's seat for its holder."""
    if not transaction.table.knows(transaction.holder):
        raise Refused("not_at_table")
    transaction.table.finished()
    come_back(transaction, transaction.holder)  # they are here after all
    table = transaction.table
    next_id = table.rematch or keys.table_id(keys.new_secret())
    if table.rematch is None:
        transaction.add("rematch", table=next_id)
    seats = [_kept(seat, transaction.holder).stored() for seat in table.seats]
    fields = {"ruleset": table.ruleset.to_json(), "seats": seats, "host": table.host, "previous": table.id}
    return Transaction.opening(next_id, transaction.moment, **fields, **table.terms._asdict())


def _kept(seat: Seat, asker: str | None) -> Seat:
    invited = seat.holder not in (None, asker)
    return Seat(seat.name, seat.bot, seat.holder, former=seat.former, stand_in=seat.stand_in, invited=invited)


def join(transaction: Transaction, previous: Table) -> None:
    """Takes up, at the next table, the seats that a key holds at the one before."""
    digest = transaction.digest
    holder = previous.holder_of(digest)
    for number in previous.held_by(holder):
        before, seat = previous.seats[number], transaction.table.seats[number]
        # The seat has changed device at the old table. One that has done so at this table stays where it went.
        moved = seat.holder not in (None, holder) and not seat.requests
        # Whoever opened a return link must not put out an owner who has taken the seat back.
        if moved and not before.was_taken_from(seat.holder):
            host = holder == previous.host and seat.holder == transaction.table.host
            transaction.add("rekeyed", seat=number, key=holder, former=before.former, host=host)
    if not transaction.table.knows(holder):
        raise Refused("seat_moved")
    if transaction.table.holder_of(digest) != holder:
        transaction.add("aliased", alias=digest, key=holder, actor=next(iter(previous.held_by(holder)), None))
    if not transaction.table.over:
        come_back(transaction, holder)
