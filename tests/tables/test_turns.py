import random
from itertools import pairwise

import pytest

from bzzz import Fist, Ruleset
from bzzz.events import CardDrawn, FistsOpened
from bzzz.tables import changes, keys, seating, turns
from bzzz.tables.changes import Draft
from bzzz.tables.errors import Refused
from bzzz.tables.table import Seat
from tests.data import STANDARD


def opened(*seats, clock=None, hints=False):
    draft, key = seating.open_table(keys.new_secret(), seats, Ruleset.load(STANDARD), clock, hints)
    turns.settle(draft)
    return draft, keys.digest(key)


def three_devices(**terms):
    draft, host = opened(Seat("Ana"), Seat(), Seat(), **terms)
    guests = [keys.digest(seating.join(draft, name, keys.new_secret(), None)[0]) for name in ("Luis", "Marta")]
    turns.settle(draft)
    return draft, [host, *guests]


def step(draft, rng):
    """One move, a bot's if one is owed."""
    table, debts = draft.table, turns.owed(draft.table, 0)
    seat = debts[0].seat if debts else table.to_move[0]
    move = table.game.sample_move(rng, seat)
    if debts:
        turns.pay(draft, debts[0], move, 0)
    else:
        turns.play(draft, table.seats[seat].key, table.prompt, move, {})
    turns.settle(draft)


@pytest.mark.parametrize("second", [Seat("Luis"), Seat(bot="easy")], ids=["hot-seat", "alone"])
def test_taking_back_never_goes_past_a_roll_a_drawn_card_opened_fists_or_ones_own_fist(second):
    (draft, key), rng, allowed = opened(Seat("Ana"), second, Seat(bot="easy")), random.Random(1), 0
    while not draft.table.over:
        step(draft, rng)
        trial = Draft(draft.table)
        while turns.can_undo(trial.table, key):
            turns.undo(trial, key, trial.table.prompt)
            allowed += 1
        for change, table in draft.steps:
            if change["change"] == "moved" and table.index > trial.table.index:
                assert change["by"] != "dice"
                assert not (change["by"] == "person" and change["move"]["move"] == "fist")
                assert not any(isinstance(event, CardDrawn | FistsOpened) for event in table.game.events)
    assert allowed > 50
    assert not turns.can_undo(draft.table, key)


def test_the_prompt_rises_with_every_move_but_for_the_fists_of_one_round():
    (draft, _), rng = three_devices(), random.Random(1)
    while not draft.table.over:
        step(draft, rng)
    tables = [table for _, table in draft.steps if table.game]
    for before, after in pairwise(tables):
        same_question = isinstance(after.game.last_move, Fist) and after.game.step == "fist"
        assert (after.version, after.prompt) == (before.version + 1, before.prompt + (not same_question))


def test_a_bots_move_is_dropped_if_the_table_moved_on_while_it_thought():
    draft, held = three_devices(clock=30)
    late, rng = draft.table.deadline, random.Random(1)
    assert turns.owed(draft.table, late - 1) == []
    (debt,) = turns.owed(draft.table, late)
    move = draft.table.game.sample_move(rng)
    turns.play(draft, held[debt.seat], debt.prompt, move, {})
    made = draft.table
    turns.pay(draft, debt, move, late + 60)
    assert draft.table is made


def test_somebody_connected_can_be_replaced_only_after_two_minutes_and_the_host_by_anyone():
    (draft, held), rng = three_devices(), random.Random(1)
    for awaited, may in ((1, [0]), (0, [1, 2])):
        while draft.table.to_move != (awaited,):
            step(draft, rng)
        table = draft.table
        assert [seating.replaceable(table, key, held, table.asked_at + 119) for key in held] == [[], [], []]
        offered = [seating.replaceable(table, key, held, table.asked_at + 121) for key in held]
        assert offered == [[awaited] if seat in may else [] for seat in range(3)]


def test_making_a_move_takes_the_seat_back_from_its_stand_in():
    draft, held = three_devices()
    (seat,) = draft.table.to_move
    seating.stand_in(draft, held[seat - 1], seat, (), 0)
    assert [debt.seat for debt in turns.owed(draft.table, 0)] == [seat]
    turns.play(draft, held[seat], draft.table.prompt, draft.table.game.sample_move(), {})
    assert not draft.table.seats[seat].stand_in


def test_hints_are_for_somebody_alone_or_a_table_that_allows_them():
    alone, together = (Seat("Ana"), Seat(bot="easy"), Seat(bot="easy")), (Seat("Ana"), Seat("Luis"), Seat(bot="easy"))
    tables = [opened(*alone), opened(*together), opened(*together, hints=True)]
    assert [turns.can_hint(draft.table, key) for draft, key in tables] == [True, False, True]
    assert not any(turns.can_hint(draft.table, None) for draft, _ in tables)


def test_a_table_cannot_be_made_endless_but_can_still_be_finished():
    (draft, held), rng = three_devices(), random.Random(1)
    with pytest.raises(Refused, match="too many changes"):
        for _ in range(changes.MOST_SIDE_CHANGES):
            seating.make_link(draft, held[0], None, "secret")
    while not draft.table.over:
        step(draft, rng)
    assert seating.ask_rematch(draft, held[0]).table.id == draft.table.rematch
