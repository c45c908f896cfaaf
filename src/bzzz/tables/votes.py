"""Taking back a move, pausing, and ending early: at once on a shared device, and otherwise if the others agree.

The game and its clocks stand still during a vote. Anybody with a seat can end that, by refusing or by resuming.
"""

from bzzz.game.errors import Refused
from bzzz.tables.changes import undoable_moves
from bzzz.tables.stand_ins import over_days
from bzzz.tables.table import Table, Undoable
from bzzz.tables.transaction import Transaction

# Each request stops the clock, so a seat may make only so many to pause or to end before the next move.
_MOST_ASKED = 3


def can_undo(table: Table, holder: str | None) -> bool:
    return table.undoable is not None and table.holders == {holder} and not table.halted


def _is_since(table: Table, move: Undoable, prompt: int) -> bool:
    """Says whether a prompt came after this move, and after whatever was last taken back."""
    return max(move.prompt + 1, table.undone_prompt) <= prompt <= table.prompt


def undo(transaction: Transaction, prompt: int) -> None:
    """Takes back the latest move of a person. `prompt` is any since then, for bots may have moved on."""
    table, holder = transaction.table, transaction.holder
    table.require_seats(holder)
    if prompt != table.prompt and not (table.undoable and _is_since(table, table.undoable, prompt)):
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


def can_ask_undo(table: Table, holder: str | None) -> bool:
    """Says whether this holder may ask to take a move back. It may do so once a move, so that a "no" stands."""
    if holder is None or table.halted or len(table.holders) < 2:
        return False
    move, _ = _latest_move(table, holder)
    return move is not None and table.undo_asked.get(move.seat) != move.prompt


def ask_undo(transaction: Transaction, prompt: int) -> None:
    """Asks to take back one's latest move. `prompt` is any since then, for the others may have moved on."""
    table, holder = transaction.table, transaction.holder
    table.require_seats(holder)
    if _has_asked(table, holder, "undo"):
        return
    move, count = _latest_move(table, holder)
    if move is None or not can_ask_undo(table, holder):
        raise Refused("cannot_undo")
    if not _is_since(table, move, prompt):
        raise Refused("old_prompt")
    transaction.add("undo_asked", moves=count, actor=move.seat)


def _has_asked(table: Table, holder: str | None, kind: str) -> bool:
    return table.vote is not None and table.vote.kind == kind and table.vote.seat in table.held_by(holder)


def askable(table: Table, holder: str | None) -> list[str]:
    """Returns which of "pause" and "end" this holder may ask for now."""
    seats = table.held_by(holder)
    if not seats or not table.game or table.over or table.vote or table.votes_asked.get(seats[0], 0) >= _MOST_ASKED:
        return []
    company = sum(seat.holder is not None for seat in table.seats) > 1
    return ["pause", "end"] if (company or table.terms.clock) and not table.paused else ["end"]


def ask(transaction: Transaction, kind: str) -> None:
    """Asks to pause or to end. Asking for what is being voted on agrees to it, and asking again changes nothing."""
    table, holder = transaction.table, transaction.holder
    table.require_seats(holder)
    table.started()
    if table.vote and table.vote.kind == kind:
        answer(transaction, table.vote.version, True)
    elif kind in askable(table, holder):
        # A pause takes nothing from whoever has had to go, and is often for their sake.
        lenient = kind == "pause" and not over_days(table)
        gone = [number for number, seat in enumerate(table.seats) if seat.holder not in transaction.present]
        transaction.add(f"{kind}_asked", actor=transaction.actor, excused=gone if lenient else [])
    elif not (table.paused if kind == "pause" else table.ended):
        raise Refused("vote_open" if table.vote else "cannot_ask")


def resume(transaction: Transaction) -> None:
    transaction.table.require_seats(transaction.holder)
    if transaction.table.paused:
        transaction.add("resumed", seat=transaction.actor)


def undecided(table: Table) -> list[int]:
    """Returns the seats that have yet to agree. One with a stand-in is asked only if its own move would go."""
    vote = table.vote
    if vote is None:
        return []
    movers, asker = {move.seat for move in undoable_moves(table, vote.moves)}, table.seats[vote.seat].holder
    return [
        number
        for number, seat in enumerate(table.seats)
        if seat.holder not in (None, asker) and number not in vote.agreed and (number in movers or not seat.stand_in)
    ]


def answer(transaction: Transaction, version: int, agree: bool) -> None:
    """Answers a request, unless it has ended. A "no" ends it, also from the asker or from one who had agreed."""
    table, holder = transaction.table, transaction.holder
    seats = table.require_seats(holder)
    if table.vote and table.vote.version == version and not (agree and set(seats).isdisjoint(undecided(table))):
        transaction.add("voted", seats=seats, agree=agree)


def apply_if_agreed(transaction: Transaction) -> None:
    if (vote := transaction.table.vote) and not undecided(transaction.table):
        if vote.kind == "undo":
            transaction.add("undone", moves=vote.moves)
        else:
            transaction.add("paused" if vote.kind == "pause" else "ended")
