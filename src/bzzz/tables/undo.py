"""Taking back a move: at once where all the people share a device, and otherwise if the others agree."""

from bzzz.game.errors import Refused
from bzzz.tables.changes import undoable_moves
from bzzz.tables.table import Table, Undoable
from bzzz.tables.transaction import Transaction


def can_undo(table: Table, holder: str | None) -> bool:
    return table.undoable is not None and table.holders == {holder}


def undo(transaction: Transaction, prompt: int) -> None:
    table, holder = transaction.table, transaction.holder
    table.require_seats(holder)
    if prompt != table.prompt:
        raise Refused("old_prompt")
    if not can_undo(table, holder):
        raise Refused("cannot_undo")
    transaction.add("undone", actor=transaction.actor)


def _latest_move(table: Table, holder: str | None) -> tuple[Undoable | None, int]:
    """Returns this holder's latest move that can be taken back, and how many people's moves back it lies."""
    move, count = table.undoable, 1
    while move and table.seats[move.seat].holder != holder:
        move, count = move.earlier, count + 1
    return move, count


def can_ask(table: Table, holder: str | None) -> bool:
    """Says whether this holder may ask to take a move back. It may do so once a move, so that a "no" stands."""
    if holder is None or table.undo_request or len(table.holders) < 2:
        return False
    move, _ = _latest_move(table, holder)
    return move is not None and table.undo_asked.get(move.seat) != move.prompt


def ask(transaction: Transaction, prompt: int) -> None:
    """Asks to take back one's latest move. `prompt` is any since then, for the others may have moved on."""
    table, holder = transaction.table, transaction.holder
    table.require_seats(holder)
    if table.undo_request and table.undo_request.seat in table.held_by(holder):
        return
    move, count = _latest_move(table, holder)
    if move is None or not can_ask(table, holder):
        raise Refused("cannot_undo")
    if not max(move.prompt + 1, table.undone_prompt) <= prompt <= table.prompt:
        raise Refused("old_prompt")
    transaction.add("undo_asked", moves=count, actor=move.seat)


def undecided(table: Table) -> list[int]:
    """Returns the seats that have yet to agree. One with a stand-in is asked only if its own move would go."""
    request = table.undo_request
    if request is None:
        return []
    movers, asker = {move.seat for move in undoable_moves(table, request.moves)}, table.seats[request.seat].holder
    return [
        number
        for number, seat in enumerate(table.seats)
        if seat.holder not in (None, asker) and number not in request.agreed and (number in movers or not seat.stand_in)
    ]


def answer(transaction: Transaction, version: int, agree: bool) -> None:
    """Answers a request, unless it has ended. The asker's own "no" withdraws it."""
    table, holder = transaction.table, transaction.holder
    seats = table.require_seats(holder)
    request = table.undo_request
    if request and request.version == version and not (agree and set(seats).isdisjoint(undecided(table))):
        transaction.add("undo_answered", seats=seats, agree=agree)


def apply_if_agreed(transaction: Transaction) -> None:
    if (request := transaction.table.undo_request) and not undecided(transaction.table):
        transaction.add("undone", moves=request.moves)
