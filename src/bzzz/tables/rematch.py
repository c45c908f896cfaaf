"""The next table for the same people. It is a waiting room until each of them has joined."""

from bzzz.game.errors import Refused
from bzzz.tables import keys, results
from bzzz.tables.stand_ins import come_back
from bzzz.tables.table import Seat, Series, Table
from bzzz.tables.transaction import Transaction


def ask(transaction: Transaction, joining: bool) -> Transaction:
    """Returns the opening of the next table, which keeps everybody's seat for its holder."""
    if not transaction.table.knows(transaction.holder):
        raise Refused("not_at_table")
    transaction.table.finished()
    come_back(transaction, transaction.holder)  # they are here after all
    table = transaction.table
    next_id = table.rematch or keys.table_id(keys.new_secret())
    if table.rematch is None:
        transaction.add("rematch", table=next_id)
    asker, scores = transaction.holder if joining else None, results.series_scores(table)
    seats = [_kept(number, seat, asker, *scores[number]).stored() for number, seat in enumerate(table.seats)]
    series = Series(table.series.id, table.series.number + 1, results.games_counted(table))
    fields = {"ruleset": table.ruleset.to_json(), "seats": seats, "host": table.host, "previous": table.id}
    return Transaction.opening(next_id, transaction.moment, **fields, series=series, **table.terms._asdict())


def _kept(number: int, seat: Seat, asker: str | None, wins: int, points: int) -> Seat:
    kept = Seat(seat.name, seat.bot, seat.holder, former=seat.former, stand_in=seat.stand_in)
    history = kept._replace(member=seat.member, since=seat.since, was=number, wins=wins, points=points)
    return history._replace(invited=seat.holder not in (None, asker))


def join(transaction: Transaction, previous: Table, joining: bool) -> None:
    """Gives a key, at the next table, the seats that it holds at the one before. Unless `joining`, they still wait."""
    digest = transaction.digest
    holder = previous.holder_of(digest)
    own = previous.held_by(holder)
    kept = {number: was for number, seat in enumerate(transaction.table.seats) for was in own if seat.was == was}
    for number, was in kept.items():
        before, seat = previous.seats[was], transaction.table.seats[number]
        # The seat has changed device at the old table. One that has done so at this table stays where it went.
        moved = seat.holder not in (None, holder) and not seat.requests
        # Whoever opened a return link must not put out an owner who has taken the seat back.
        if moved and not before.was_taken_from(seat.holder):
            host = holder == previous.host and seat.holder == transaction.table.host
            transaction.add("rekeyed", seat=number, key=holder, former=before.former, host=host)
    if not transaction.table.knows(holder):
        raise Refused("seat_moved" if kept else "seat_freed")
    if transaction.table.holder_of(digest) != holder:
        transaction.add("aliased", alias=digest, key=holder, actor=next(iter(kept), None))
    if joining and not transaction.table.over:
        come_back(transaction, holder)
