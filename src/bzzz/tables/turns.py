"""Moves at a table: people's, and those that the server owes."""

from collections.abc import Mapping
from random import SystemRandom
from typing import NamedTuple

from bzzz import Move, Roll
from bzzz.bots import INSTANT
from bzzz.game.convert import to_core
from bzzz.tables import seating
from bzzz.tables.changes import Draft
from bzzz.tables.errors import Refused
from bzzz.tables.table import Table

# Plays for whoever is away or out of time. It never waits for the compiler.
STAND_IN = "easy"

_chance = SystemRandom()


class Owed(NamedTuple):
    prompt: int
    seat: int
    bot: str
    by: str


def settle(draft: Draft) -> None:
    """Does all that takes no thought: the deal, the rolls and the forced moves."""
    ruleset = draft.table.ruleset
    if draft.table.game is None and not any(seat.open for seat in draft.table.seats):
        deck = [card.id for card in _chance.sample(ruleset.cards, ruleset.season.in_play)]
        draft.add("began", start=_chance.randrange(len(draft.table.seats)), deck=deck)
    while game := draft.table.game:
        if game.step == "roll":
            first, second = map(_chance.choice, ruleset.dice)
            draft.add("moved", move=Roll((first, second)).to_json(), by="dice")
            continue
        forced = next((seat for seat in game.to_move if game.count_moves(seat) == 1), None)
        if forced is None:
            return
        draft.add("moved", move=next(game.legal_moves(forced)).to_json(), by="forced")


def play(draft: Draft, key: str | None, prompt: int, move: Move, answers: Mapping[tuple[int, int], Move]) -> None:
    """`answers` are the people's moves so far, by prompt and seat."""
    table = draft.table
    yours = table.held_by(key)
    if not yours or not (isinstance(move, Roll) or move.seat in yours):
        raise Refused("not_your_seat")
    game = table.started()
    if not isinstance(move, Roll):
        earlier = answers.get((prompt, move.seat))
        if earlier and to_core(table.ruleset, earlier) == to_core(table.ruleset, move):  # however it is spelled
            return
        if earlier or (game.step == "fist" and move.seat not in game.to_move):
            raise Refused("old_prompt")
    if prompt != table.prompt:
        raise Refused("old_prompt")
    # The server rolls at once, so the rules always refuse a client's roll.
    if refusal := game.refusal(move):
        raise refusal
    if not isinstance(move, Roll):
        seating.take_back(draft, key, move.seat)
    draft.add("moved", move=move.to_json(), by="person")


def can_undo(table: Table, key: str | None) -> bool:
    return table.undoable is not None and table.devices == {key}


def undo(draft: Draft, key: str | None, prompt: int) -> None:
    if not draft.table.held_by(key):
        raise Refused("not_at_table")
    if prompt != draft.table.prompt:
        raise Refused("old_prompt")
    if not can_undo(draft.table, key):
        raise Refused("cannot_undo")
    draft.add("undone")


def can_hint(table: Table, key: str | None) -> bool:
    alone = sum(seat.bot is None for seat in table.seats) == 1
    return (table.hints or alone) and bool(table.held_by(key))


def owed(table: Table, now: float) -> list[Owed]:
    """The moves that bots are to make now, the quickest first."""
    moves = []
    for number in table.to_move:
        seat = table.seats[number]
        if seat.bot or seat.stand_in:
            moves.append(Owed(table.prompt, number, seat.bot or STAND_IN, "bot"))
        elif table.deadline is not None and now >= table.deadline:
            moves.append(Owed(table.prompt, number, STAND_IN, "clock"))
    return sorted(moves, key=lambda move: move.bot not in INSTANT)


def pay(draft: Draft, debt: Owed, move: Move, now: float, substitute: str | None = None) -> None:
    """Makes a bot's move, unless the table has moved on while it thought."""
    if debt in owed(draft.table, now):
        draft.add("moved", move=move.to_json(), by=debt.by, **({"substitute": substitute} if substitute else {}))
