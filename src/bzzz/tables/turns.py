"""Moves at a table: people's, and those that the table makes."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from bzzz import Game, Move, Roll
from bzzz.bots.levels import WITHOUT_SEARCH
from bzzz.game.convert import to_core
from bzzz.game.errors import Refused
from bzzz.tables import clocks, results, stand_ins, votes
from bzzz.tables.bots import STAND_IN
from bzzz.tables.moment import Moment
from bzzz.tables.names import names_at
from bzzz.tables.table import Origin, Table
from bzzz.tables.transaction import Transaction


class PendingMove(NamedTuple):
    prompt: int
    seat: int
    bot: str
    by: str


class Answer(NamedTuple):
    """A person's move, and the digest of the key that sent it."""

    move: Move
    digest: str | None


def apply_automatic_moves(transaction: Transaction, chance: Random) -> None:
    """Does all that takes no thought: the deal, what all have agreed to, the rolls and the forced moves."""
    table, ruleset = transaction.table, transaction.table.ruleset
    if table.game is None and not any(seat.open or seat.invited for seat in table.seats):
        _begin(transaction, chance)
    votes.apply_if_agreed(transaction)
    while (game := transaction.table.game) and not transaction.table.ended:
        if game.step == "roll":
            first, second = map(chance.choice, ruleset.dice)
            transaction.add("moved", move=Roll((first, second)).to_json(), by="dice")
            continue
        forced = next((seat for seat in game.to_move if game.count_moves(seat) == 1), None)
        if forced is None:
            return
        transaction.add("moved", move=next(game.legal_moves(forced)).to_json(), by="forced")


def _begin(transaction: Transaction, chance: Random) -> None:
    """Deals the cards that nobody has seen, and makes the moves of the record that the table plays on from."""
    table = transaction.table
    origin = table.origin or Origin(chance.randrange(len(table.seats)), 1, (), ())
    unseen = [card.id for card in table.ruleset.cards if card.id not in origin.cards]
    deck = [*origin.cards, *chance.sample(unseen, table.ruleset.season.in_play - len(origin.cards))]
    players = origin.players or names_at(table)
    transaction.add("began", start=origin.start, deck=deck, players=players, rated=results.is_rated(table))
    for move in origin.moves:
        transaction.add("moved", move=move, by="record")
    if origin.ended:
        transaction.add("ended")
    # If the host has given up that seat, the move is no longer theirs to make.
    if (first := origin.first_move) and table.seats[first["seat"]].holder == table.host:
        transaction.add("moved", move=first, by="person")


def play(transaction: Transaction, prompt: int, move: Move, answers: Mapping[tuple[int, int], Answer]) -> None:
    """Makes a person's move. `answers` are the people's moves so far, by prompt and seat."""
    table = transaction.table
    yours = table.held_by(transaction.holder)
    if not yours or not (isinstance(move, Roll) or move.seat in yours):
        raise Refused("not_your_seat")
    game = table.started()
    if not isinstance(move, Roll):
        earlier = answers.get((prompt, move.seat))
        # Any other key could learn a closed fist by trying them all.
        own = earlier and earlier.digest == transaction.digest
        if earlier and own and to_core(table.ruleset, earlier.move) == to_core(table.ruleset, move):
            return
        if earlier or (game.step == "fist" and move.seat not in game.to_move):
            raise Refused("old_prompt")
    if prompt != table.prompt:
        raise Refused("old_prompt")
    table.going_on()
    # A move refuses what is being voted on, which is not what somebody means who has agreed to it.
    if table.vote and set(yours).isdisjoint(votes.undecided(table)):
        raise Refused("vote_open")
    # The table rolls at once, so the rules always refuse a client's roll.
    if refusal := game.refusal(move):
        raise refusal
    if not isinstance(move, Roll) and (table.seats[move.seat].stand_in or table.seats[move.seat].return_links):
        transaction.add("returned", seat=move.seat)
    transaction.add("moved", move=move.to_json(), by="person", **transaction.alias)


def can_hint(table: Table, holder: str | None) -> bool:
    alone = sum(seat.bot is None for seat in table.seats) == 1
    return (table.terms.hints or alone) and bool(table.held_by(holder))


def game_to_hint(table: Table, holder: str | None, seat: int) -> Game:
    """Returns the game, if this holder may have a hint for that seat now."""
    if seat not in table.held_by(holder):
        raise Refused("not_your_seat")
    if not can_hint(table, holder):
        raise Refused("no_hints")
    if seat not in table.going_on().to_move:
        raise Refused("not_your_turn")
    return table.started()


def note_hint(transaction: Transaction) -> None:
    if transaction.table.rated and not (transaction.table.hinted or transaction.table.over):
        transaction.add("hinted")


def pending_moves(table: Table, moment: Moment) -> list[PendingMove]:
    """Returns the moves that bots are to make now, the quickest first."""
    moves, deadlines = [], clocks.deadlines(table, moment)
    for number in table.to_move:
        seat = table.seats[number]
        if seat.bot or seat.stand_in or number in table.forfeited:
            moves.append(PendingMove(table.prompt, number, seat.bot or STAND_IN, "bot"))
        elif number in deadlines and moment.now >= deadlines[number]:
            moves.append(PendingMove(table.prompt, number, STAND_IN, "clock"))
    return [] if moves and table.unattended else sorted(moves, key=lambda move: move.bot not in WITHOUT_SEARCH)


def apply_bot_move(transaction: Transaction, pending: PendingMove, move: Move, substitute: str | None = None) -> None:
    """Makes a bot's move, unless the table has moved on while it thought."""
    if pending in pending_moves(transaction.table, transaction.moment):
        instead = {"substitute": substitute} if substitute else {}
        transaction.add("moved", move=move.to_json(), by=pending.by, **instead)
        if pending.by == "clock":
            stand_ins.stand_in_after_timeouts(transaction, pending.seat)
