"""Moves at a table: people's, and those that the server makes."""

from collections.abc import Mapping
from random import SystemRandom
from typing import NamedTuple

from bzzz import Move, Roll
from bzzz.bots import INSTANT
from bzzz.game.convert import to_core
from bzzz.game.errors import Refused
from bzzz.server.workers.service import STAND_IN
from bzzz.tables import clocks, results, undo
from bzzz.tables.changes import Transaction
from bzzz.tables.clocks import Moment
from bzzz.tables.names import names_at
from bzzz.tables.table import Origin, Table

_chance = SystemRandom()


class PendingMove(NamedTuple):
    prompt: int
    seat: int
    bot: str
    by: str


def apply_automatic_moves(transaction: Transaction) -> None:
    """Does all that takes no thought: the deal, an undo that all have agreed to, the rolls and the forced moves."""
    table, ruleset = transaction.table, transaction.table.ruleset
    if table.game is None and not any(seat.open or seat.invited for seat in table.seats):
        _begin(transaction)
    undo.apply_if_agreed(transaction)
    while game := transaction.table.game:
        if game.step == "roll":
            first, second = map(_chance.choice, ruleset.dice)
            transaction.add("moved", move=Roll((first, second)).to_json(), by="dice")
            continue
        forced = next((seat for seat in game.to_move if game.count_moves(seat) == 1), None)
        if forced is None:
            return
        transaction.add("moved", move=next(game.legal_moves(forced)).to_json(), by="forced")


def _begin(transaction: Transaction) -> None:
    """Deals the cards that nobody has seen, and makes the moves of the record that the table plays on from."""
    table = transaction.table
    origin = table.origin or Origin(_chance.randrange(len(table.seats)), 1, (), ())
    unseen = [card.id for card in table.ruleset.cards if card.id not in origin.cards]
    deck = [*origin.cards, *_chance.sample(unseen, table.ruleset.season.in_play - len(origin.cards))]
    transaction.add("began", start=origin.start, deck=deck, players=names_at(table), rated=results.is_rated(table))
    for move in origin.moves:
        transaction.add("moved", move=move, by="record")
    # If the host has given up that seat, the move is no longer theirs to make.
    if (first := origin.first_move) and table.seats[first["seat"]].key == table.host:
        transaction.add("moved", move=first, by="person")


def play(
    transaction: Transaction, key: str | None, prompt: int, move: Move, answers: Mapping[tuple[int, int], Move]
) -> None:
    """`answers` are the people's moves so far, by prompt and seat."""
    table = transaction.table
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
    if not isinstance(move, Roll) and table.seats[move.seat].stand_in:
        transaction.add("returned", seat=move.seat)
    transaction.add("moved", move=move.to_json(), by="person")


def can_hint(table: Table, key: str | None) -> bool:
    alone = sum(seat.bot is None for seat in table.seats) == 1
    return (table.hints or alone) and bool(table.held_by(key))


def note_hint(transaction: Transaction) -> None:
    if transaction.table.rated and not (transaction.table.hinted or transaction.table.over):
        transaction.add("hinted")


def pending_moves(table: Table, moment: Moment) -> list[PendingMove]:
    """The moves that bots are to make now, the quickest first."""
    moves, deadlines = [], clocks.deadlines(table, moment)
    for number in table.to_move:
        seat = table.seats[number]
        if seat.bot or seat.stand_in or number in table.forfeited:
            moves.append(PendingMove(table.prompt, number, seat.bot or STAND_IN, "bot"))
        elif number in deadlines and moment.now >= deadlines[number]:
            moves.append(PendingMove(table.prompt, number, STAND_IN, "clock"))
    return sorted(moves, key=lambda move: move.bot not in INSTANT)


def apply_bot_move(
    transaction: Transaction, pending: PendingMove, move: Move, moment: Moment, substitute: str | None = None
) -> None:
    """Makes a bot's move, unless the table has moved on while it thought."""
    if pending in pending_moves(transaction.table, moment):
        transaction.add(
            "moved", move=move.to_json(), by=pending.by, **({"substitute": substitute} if substitute else {})
        )
