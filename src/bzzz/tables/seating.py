"""Who sits where before the start."""

from collections.abc import Sequence

from bzzz import Ruleset
from bzzz.bots.levels import NAMES, NUMBERED
from bzzz.bots.names import in_english
from bzzz.game.errors import Refused
from bzzz.game.ruleset.model import check_new_name
from bzzz.tables import keys, stand_ins
from bzzz.tables.moment import Moment
from bzzz.tables.names import BOT_NAMES, read_name
from bzzz.tables.table import Origin, Seat, Table, Terms
from bzzz.tables.transaction import Transaction

BUILT_IN = (*NAMES, *NUMBERED)  # none with a budget of its own, which would let a guest spend the server's time
# Each may store a whole ruleset.
_MOST_SETUPS = 100


def _checked(number: int, wanted: Seat, holder: str, bots: Sequence[str]) -> Seat:
    if wanted.bot is not None:
        bot = wanted.bot if wanted.bot in bots else in_english(wanted.bot)
        if bot not in bots:
            raise Refused("unknown_bot", bots=list(bots))
        return Seat(BOT_NAMES[number], bot)
    return Seat() if wanted.name is None else Seat(read_name(wanted.name), holder=holder)


def _check_count(players: int, ruleset: Ruleset) -> None:
    if players not in ruleset.bees:
        raise Refused("player_count", ruleset=ruleset.name, allowed=", ".join(map(str, sorted(ruleset.bees))))


def open_table(
    request_id: str,
    moment: Moment,
    wanted: Sequence[Seat],
    ruleset: Ruleset,
    terms: Terms,
    bots: Sequence[str] = BUILT_IN,
    origin: Origin | None = None,
) -> tuple[Transaction, str]:
    """Returns a new table's opening and the host's key. The same request always gets the same id and key."""
    if not (origin and origin.players):  # a saved game goes on under the names that it has
        check_new_name(ruleset.name)
    _check_count(len(wanted), ruleset)
    key = keys.derived("host", request_id)
    host = keys.digest(key)
    seats = [_checked(number, seat, host, bots).stored() for number, seat in enumerate(wanted)]
    fields = {"ruleset": ruleset.to_json(), "seats": seats, "host": host, **terms._asdict()}
    if origin:
        if origin.first_move and wanted[origin.first_move["seat"]].name is None:
            raise Refused("not_your_seat")
        fields["origin"] = origin._asdict()
    return Transaction.opening(keys.table_id(request_id), moment, **fields), key


def set_up(transaction: Transaction, players: int, ruleset: Ruleset | None, terms: Terms) -> None:
    """Lets the host change the table. Open seats are the first to go, then bots, and never a person."""
    table = transaction.table
    if transaction.holder != table.host:
        raise Refused("not_host")
    new = {} if ruleset is None or ruleset == table.ruleset else {"ruleset": ruleset.to_json()}
    if (players, terms) == (len(table.seats), table.terms) and not new:
        return
    if table.game:
        raise Refused("started")
    if table.origin and (new or players != len(table.seats)):
        raise Refused("plays_on")
    if ruleset and new:
        check_new_name(ruleset.name)
    _check_count(players, ruleset or table.ruleset)
    if (people := sum(seat.holder is not None for seat in table.seats)) > players:
        raise Refused("too_few_seats", count=people)
    if table.setups >= _MOST_SETUPS:
        raise Refused("too_many_changes")
    ranked = sorted(range(len(table.seats)), key=lambda each: (table.seats[each].open, bool(table.seats[each].bot)))
    transaction.add("set_up", kept=sorted(ranked[:players]), players=players, **new, **terms._asdict())


def join(transaction: Transaction, name: str, request_id: str, own_key: str | None) -> tuple[str, int]:
    """Takes the first open seat, and returns its key and its number."""
    table, name = transaction.table, read_name(name)
    key, seats = key_for(table, request_id, own_key)
    if seats:
        return key, seats[0]
    number = next((number for number, seat in enumerate(table.seats) if seat.open), None)
    if number is None:
        raise Refused("table_full")
    seat = Seat(name, holder=table.holder_of(keys.digest(key)), requests=[keys.digest(request_id)])
    transaction.add("seated", seat=number, who=seat.stored(), actor=None)
    return key, number


def key_for(table: Table, request_id: str, own_key: str | None) -> tuple[str, list[int]]:
    """Returns the key that a request is to get, and the seats that the same request has got before."""
    fresh = keys.derived(f"seat at {table.id}", request_id)
    candidates = [own_key, fresh] if own_key and table.knows(table.holder_of(keys.digest(own_key))) else [fresh]
    seats = [number for number, seat in enumerate(table.seats) if keys.digest(request_id) in seat.requests]
    for key in candidates:
        if not seats or table.seats[seats[0]].holder == table.holder_of(keys.digest(key)):
            return key, seats
    raise Refused("seat_moved")


def set_seat(transaction: Transaction, number: int, wanted: Seat, bots: Sequence[str]) -> None:
    """Renames one's own seat, or lets the host put a bot in a seat or free one."""
    if wanted.name is not None:
        _rename(transaction, number, read_name(wanted.name))
        return
    table = transaction.table
    current = table.seat(number)
    if transaction.holder != table.host:
        raise Refused("not_host")
    seat = _checked(number, wanted, table.host, bots)
    if (seat.open, seat.bot) == (current.open, current.bot):
        return
    if table.game:
        raise Refused("started")
    if seat.bot and current.holder:
        raise Refused("seat_taken")
    transaction.add("seated", seat=number, who=seat.stored(), actor=transaction.actor)


def _own_seat(transaction: Transaction, number: int) -> Seat:
    seat = transaction.table.seat(number)
    if transaction.holder is None or seat.holder != transaction.holder:
        raise Refused("not_your_seat")
    return seat


def _rename(transaction: Transaction, number: int, name: str) -> None:
    if name != _own_seat(transaction, number).name:
        if transaction.table.game:
            raise Refused("started")
        transaction.add("renamed", seat=number, name=name, actor=number)


def leave(transaction: Transaction, number: int) -> None:
    """Frees a seat. After the start, or if a rematch has kept it for its person, a bot stands in instead."""
    table, seat = transaction.table, _own_seat(transaction, number)
    if table.game is None and seat.was is None:
        transaction.add("seated", seat=number, who={})
    elif not table.over and not seat.left:
        transaction.add("stood_in", seat=number, actor=number)


def start_time(table: Table, holder: str | None, moment: Moment) -> float | None:
    """Returns from when this holder may start without those who are missing, or None if it never may."""
    if table.game or (waited := stand_ins.end_of_wait(table, holder, moment)) is None:
        return None
    awaited = ((seat.invited and not seat.stand_in) or (seat.open and holder != table.host) for seat in table.seats)
    return waited if any(awaited) else 0


def start(transaction: Transaction, bot: str, bots: Sequence[str]) -> None:
    """Puts bots in the open seats, and has them stand in for those who have not joined a rematch."""
    table = transaction.table
    if not table.knows(transaction.holder):
        raise Refused("not_at_table")
    if table.game:
        return
    allowed = start_time(table, transaction.holder, transaction.moment)
    if allowed is None or transaction.moment.now < allowed:
        raise Refused("too_early")
    for number, seat in enumerate(table.seats):
        if seat.open:
            transaction.add("seated", seat=number, who=_checked(number, Seat(bot=bot), table.host, bots).stored())
        elif seat.invited:
            transaction.add("stood_in", seat=number)
