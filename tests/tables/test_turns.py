import random
from itertools import pairwise

import pytest

from bzzz import Fist, Group
from bzzz.events import CardDrawn, FistsOpened
from bzzz.game.errors import Refused
from bzzz.tables import clocks, links, rematch, stand_ins, turns, votes
from bzzz.tables.bots import Priority
from bzzz.tables.live_table import LiveTable
from bzzz.tables.moment import Moment
from bzzz.tables.table import Seat
from bzzz.tables.transaction import MOST_SIDE_CHANGES, Transaction
from tests.tables.helpers import Clock, by, opened, settle, three_devices


def step(transaction, rng):
    """One move, a bot's if one is pending."""
    table, moves = transaction.table, turns.pending_moves(transaction.table, Moment(0))
    seat = moves[0].seat if moves else table.to_move[0]
    move = table.game.sample_move(rng, seat)
    if moves:
        turns.apply_bot_move(transaction, moves[0], move)
    else:
        turns.play(by(transaction, table.seats[seat].holder), table.prompt, move, {})
    settle(transaction)


@pytest.mark.parametrize("second", [Seat("Luis"), Seat(bot="easy")], ids=["hot-seat", "alone"])
def test_taking_back_never_goes_past_a_roll_a_drawn_card_opened_fists_or_ones_own_fist(second):
    (transaction, key), rng, allowed = opened(Seat("Ana"), second, Seat(bot="easy")), random.Random(1), 0
    while not transaction.table.over:
        step(transaction, rng)
        trial = Transaction(transaction.table, transaction.moment, key)
        while votes.can_undo(trial.table, key):
            votes.undo(trial, trial.table.prompt)
            allowed += 1
        for change, table in transaction.steps:
            if change["change"] == "moved" and table.index > trial.table.index:
                assert change["by"] != "dice"
                assert not (change["by"] == "person" and change["move"]["move"] == "fist")
                assert not any(isinstance(event, CardDrawn | FistsOpened) for event in table.game.events)
    assert allowed > 50
    assert not votes.can_undo(transaction.table, key)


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
    late, rng = min(clocks.deadlines(transaction.table, Moment(0)).values()), random.Random(1)
    assert turns.pending_moves(transaction.table, Moment(late - 1)) == []
    (pending,) = turns.pending_moves(transaction.table, Moment(late))
    move = transaction.table.game.sample_move(rng)
    turns.play(by(transaction, held[pending.seat]), pending.prompt, move, {})
    made = transaction.table
    turns.apply_bot_move(by(transaction, None, late + 60), pending, move)
    assert transaction.table is made


@pytest.mark.parametrize(("terms", "wait"), [({}, 120), ({"days": True}, 86_400)])
def test_anybody_can_replace_whoever_has_kept_the_table_waiting_and_nobody_else(terms, wait):
    (transaction, held), rng = three_devices(**terms), random.Random(1)
    for awaited in (1, 0):
        while transaction.table.to_move != (awaited,):
            step(transaction, rng)
        table = transaction.table
        early, late = Moment(table.asked_at + wait - 1), Moment(table.asked_at + wait + 1)
        assert [stand_ins.replaceable(table, key, held, early) for key in held] == [[], [], []]
        assert [stand_ins.replaceable(table, key, (), early) for key in held[1:]] == [[], []]
        offered = [stand_ins.replaceable(table, key, held, late) for key in held]
        assert offered == [[] if seat == awaited else [awaited] for seat in range(3)]


def test_people_who_share_a_screen_each_have_a_whole_turn_for_their_fists():
    rng = random.Random(1)
    while True:
        transaction, key = opened(Seat("Ana"), Seat("Luis"), Seat("Marta"), clock=30)
        while transaction.table.game.step not in ("fist", "over"):
            step(transaction, rng)
        if len(transaction.table.to_move) == 3:
            break
    began = transaction.table.asked_at
    for seat in range(3):
        assert clocks.deadlines(transaction.table, Moment(0)) == {seat: pytest.approx(began + 25 * seat + 30, abs=0.01)}
        turns.play(by(transaction, key, began + 25 * (seat + 1)), transaction.table.prompt, Fist(seat, Group()), {})


def test_making_a_move_takes_the_seat_back_from_its_stand_in():
    transaction, held = three_devices()
    (seat,) = transaction.table.to_move
    stand_ins.stand_in(by(transaction, held[seat - 1], transaction.table.asked_at + 120), seat)
    assert [pending.seat for pending in turns.pending_moves(transaction.table, Moment(0))] == [seat]
    turns.play(by(transaction, held[seat]), transaction.table.prompt, transaction.table.game.sample_move(), {})
    assert not transaction.table.seats[seat].stand_in


def test_hints_are_for_somebody_alone_or_a_table_that_allows_them():
    alone, together = (Seat("Ana"), Seat(bot="easy"), Seat(bot="easy")), (Seat("Ana"), Seat("Luis"), Seat(bot="easy"))
    tables = [opened(*alone), opened(*together), opened(*together, hints=True)]
    assert [turns.can_hint(transaction.table, key) for transaction, key in tables] == [True, False, True]
    assert not any(turns.can_hint(transaction.table, None) for transaction, _ in tables)


def test_a_table_cannot_be_made_endless_but_can_still_be_finished():
    (transaction, held), rng = three_devices(), random.Random(1)
    with pytest.raises(Refused, match="too many changes"):
        for _ in range(MOST_SIDE_CHANGES + 1):
            links.make_link(by(transaction, held[0]), None, "secret")
    links.make_link(by(transaction, held[1]), None, "another seat has a limit of its own")
    while not transaction.table.over:
        step(transaction, rng)
    assert rematch.ask(by(transaction, held[0]), joining=True).table.id == transaction.table.rematch


def test_a_view_follows_the_time_while_the_table_stands_still():
    (transaction, held), clock = three_devices(days=True), Clock()
    table = transaction.table
    live = LiveTable(table.id, clock)
    for change, after in transaction.steps:
        live.advance(change, after)
    (awaited,) = table.to_move
    for late, offered in ((-1, []), (0, [awaited]), (1, [awaited]), (-1, [])):  # at last the clock is set back
        clock.now = table.asked_at + stand_ins.DAYS_WAIT + late
        assert live.view(held[awaited - 1])["can_stand_in"] == offered
        assert live.view("a stranger's key")["can_stand_in"] == []


def test_a_table_is_as_urgent_as_those_who_are_at_it():
    transaction, holder = opened(*[Seat("Ana")] * 3)
    live = LiveTable("a", Clock())
    live.advance(*transaction.steps[0])
    assert live.priority() == Priority.NOBODY
    live.connections["a spectator's tab"] = 1
    assert live.priority() == Priority.SPECTATOR
    live.elsewhere = frozenset([holder])
    assert live.priority() == Priority.PLAYER
