"""Taking back a move: at once where all the people share a device, and otherwise if the others agree."""

from bzzz.game.errors import Refused
from bzzz.tables.changes import Transaction, undoable_moves
from bzzz.tables.table import Table, Undoable


def can_undo(table: Table, key: str | None) -> bool:
    return table.undoable is not None and table.devices == {key}


def undo(transaction: Transaction, key: str | None, prompt: int) -> None:
    table = transaction.table
    table.require_seats(key)
    if prompt != table.prompt:
        raise Refused("old_prompt")
    if not can_undo(table, key):
        raise Refused("cannot_undo")
    transaction.add("undone", actor=table.actor(key))


def _latest_move(table: Table, key: str | None) -> tuple[Undoable | None, int]:
    """Of this key's that can be taken back, and how many people's moves back it lies."""
    move, count = table.undoable, 1
    while move and table.seats[move.seat].key != key:
        move, count = move.earlier, count + 1
    return move, count


def can_ask(table: Table, key: str | None) -> bool:
    """Only once for each move, so that a "no" stands."""
    if key is None or table.undo_request or len(table.devices) < 2:
        return False
    move, _ = _latest_move(table, key)
    return move is not None and table.undo_asked.get(move.seat) != move.prompt


def ask(transaction: Transaction, key: str | None, prompt: int) -> None:
    """`prompt` is any since that move, for the others and the bots may have moved on."""
    table = transaction.table
    table.require_seats(key)
    if table.undo_request and table.undo_request.seat in table.held_by(key):
        return
    move, count = _latest_move(table, key)
    if move is None or not can_ask(table, key):
        raise Refused("cannot_undo")
    if not max(move.prompt + 1, table.undone_prompt) <= prompt <= table.prompt:
        raise Refused("old_prompt")
    transaction.add("undo_asked", moves=count, actor=move.seat)


def undecided(table: Table) -> list[int]:
    """The seats that have yet to agree. Somebody for whom a bot stands in is asked only if their own move would go."""
    request = table.undo_request
    if request is None:
        return []
    movers, asker = {move.seat for move in undoable_moves(table, request.moves)}, table.seats[request.seat].key
    return [
        number
        for number, seat in enumerate(table.seats)
        if seat.key not in (None, asker) and number not in request.agreed and (number in movers or not seat.stand_in)
    ]


def answer(transaction: Transaction, key: str | None, version: int, agree: bool) -> None:
    """The asker's own "no" withdraws the request. An answer to a request that has ended changes nothing."""
    table = transaction.table
    seats = table.require_seats(key)
    request = table.undo_request
    if request and request.version == version and not (agree and set(seats).isdisjoint(undecided(table))):
        transaction.add("undo_answered", seats=seats, agree=agree)


def apply_if_agreed(transaction: Transaction) -> None:
    if (request := transaction.table.undo_request) and not undecided(transaction.table):
        transaction.add("undone", moves=request.moves)
