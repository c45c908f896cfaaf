import random
from itertools import pairwise

import pytest

from bzzz import Fist, Ruleset
from bzzz.events import CardDrawn, FistsOpened
from bzzz.game.errors import Refused
from bzzz.tables import changes, keys, seating, turns
from bzzz.tables.changes import Transaction
from bzzz.tables.table import Seat
from tests.data import STANDARD


def opened(*seats, clock=None, hints=False):
    transaction, key = seating.open_table(keys.new_secret(), seats, Ruleset.load(STANDARD), clock, hints)
    turns.apply_automatic_moves(transaction)
    return transaction, keys.digest(key)


def three_devices(**terms):
    transaction, host = opened(Seat("Ana"), Seat(), Seat(), **terms)
    guests = [keys.digest(seating.join(transaction, name, keys.new_secret(), None)[0]) for name in ("Luis", "Marta")]
    turns.apply_automatic_moves(transaction)
    return transaction, [host, *guests]


def step(transaction, rng):
    """One move, a bot's if one is pending."""
    table, moves = transaction.table, turns.pending_moves(transaction.table, 0)
    seat = moves[0].seat if moves else table.to_move[0]
    move = table.game.sample_move(rng, seat)
    if moves:
        turns.apply_bot_move(transaction, moves[0], move, 0)
    else:
        turns.play(transaction, table.seats[seat].key, table.prompt, move, {})
    turns.apply_automatic_moves(transaction)


@pytest.mark.parametrize("second", [Seat("Luis"), Seat(bot="easy")], ids=["hot-seat", "alone"])
def test_taking_back_never_goes_past_a_roll_a_drawn_card_opened_fists_or_ones_own_fist(second):
    (transaction, key), rng, allowed = opened(Seat("Ana"), second, Seat(bot="easy")), random.Random(1), 0
    while not transaction.table.over:
        step(transaction, rng)
        trial = Transaction(transaction.table)
        while turns.can_undo(trial.table, key):
            turns.undo(trial, key, trial.table.prompt)
            allowed += 1
        for change, table in transaction.steps:
            if change["change"] == "moved" and table.index > trial.table.index:
                assert change["by"] != "dice"
                assert not (change["by"] == "person" and change["move"]["move"] == "fist")
                assert not any(isinstance(event, CardDrawn | FistsOpened) for event in table.game.events)
    assert allowed > 50
    assert not turns.can_undo(transaction.table, key)


def test_the_prompt_rises_with_every_move_but_for_the_fists_of_one_round():
    (transaction, _), rng = three_devices(), random.Random(1)
    while not transaction.table.over:
        step(transaction, rng)
    tables = [table for _, table in transaction.steps if table.game]
    for before, after in pairwise(tables):
        same_question = isinstance(after.game.last_move, Fist) and after.game.step == "fist"
        assert (after.version, after.prompt) == (before.version + 1, before.prompt + (not same_question))


def test_a_bots_move_is_dropped_if_the_table_moved_on_while_it_thought():
    transaction, held = three_devices(clock=30)
    late, rng = transaction.table.deadline, random.Random(1)
    assert turns.pending_moves(transaction.table, late - 1) == []
    (pending,) = turns.pending_moves(transaction.table, late)
    move = transaction.table.game.sample_move(rng)
    turns.play(transaction, held[pending.seat], pending.prompt, move, {})
    made = transaction.table
    turns.apply_bot_move(transaction, pending, move, late + 60)
    assert transaction.table is made


def test_somebody_connected_can_be_replaced_only_after_two_minutes_and_the_host_by_anyone():
    (transaction, held), rng = three_devices(), random.Random(1)
    for awaited, may in ((1, [0]), (0, [1, 2])):
        while transaction.table.to_move != (awaited,):
            step(transaction, rng)
        table = transaction.table
        assert [seating.replaceable(table, key, held, table.asked_at + 119) for key in held] == [[], [], []]
        offered = [seating.replaceable(table, key, held, table.asked_at + 121) for key in held]
        assert offered == [[awaited] if seat in may else [] for seat in range(3)]


def test_making_a_move_takes_the_seat_back_from_its_stand_in():
    transaction, held = three_devices()
    (seat,) = transaction.table.to_move
    seating.stand_in(transaction, held[seat - 1], seat, (), 0)
    assert [pending.seat for pending in turns.pending_moves(transaction.table, 0)] == [seat]
    turns.play(transaction, held[seat], transaction.table.prompt, transaction.table.game.sample_move(), {})
    assert not transaction.table.seats[seat].stand_in


def test_hints_are_for_somebody_alone_or_a_table_that_allows_them():
    alone, together = (Seat("Ana"), Seat(bot="easy"), Seat(bot="easy")), (Seat("Ana"), Seat("Luis"), Seat(bot="easy"))
    tables = [opened(*alone), opened(*together), opened(*together, hints=True)]
    assert [turns.can_hint(transaction.table, key) for transaction, key in tables] == [True, False, True]
    assert not any(turns.can_hint(transaction.table, None) for transaction, _ in tables)


def test_a_table_cannot_be_made_endless_but_can_still_be_finished():
    (transaction, held), rng = three_devices(), random.Random(1)
    with pytest.raises(Refused, match="too many changes"):
        for _ in range(changes.MOST_SIDE_CHANGES):
            seating.make_link(transaction, held[0], None, "secret")
    while not transaction.table.over:
        step(transaction, rng)
    assert seating.ask_rematch(transaction, held[0]).table.id == transaction.table.rematch
