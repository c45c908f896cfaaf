"""Which games give their person a result, and what it says."""

import random

import pytest

from bzzz import Ruleset
from bzzz.bots.levels import LADDER
from bzzz.tables import results, turns, votes
from bzzz.tables.table import Origin, Seat
from tests.data import STANDARD
from tests.tables.helpers import opened, settle

RULES = Ruleset.from_json(Ruleset.load(STANDARD).to_json() | {"game": {"max_rounds": 1}, "dice": [[9], [12]]})
ANA, LOW, TOP = Seat("Ana"), Seat(bot="level:1"), Seat(bot="hard")


def begun(*seats, origin=None):
    return opened(*seats, ruleset=RULES, origin=origin)[0]


def move(transaction, person="person", **of_bots):
    table = transaction.table
    made = table.game.sample_move(random.Random(table.version))
    if table.game.step in ("propose", "cut"):  # nothing, so that there is always something left to ask about
        made = next(table.game.legal_moves())
    fields = {"by": "bot", **of_bots} if table.seats[made.seat].bot else {"by": person}
    transaction.add("moved", move=made.to_json(), **fields)
    settle(transaction)


def result(transaction, **how):
    while not transaction.table.over:
        assert results.result_for(transaction.table, [0]) is None
        move(transaction, **how)
    return results.result_for(transaction.table, [0])


def test_a_result_has_the_levels_and_the_share_of_the_win_and_is_only_for_its_person():
    transaction = begun(ANA, LOW, TOP)
    found, winners = result(transaction), transaction.table.game.winners
    share = 1 / len(winners) if 0 in winners else 0
    assert found == {"levels": [1, len(LADDER)], "won": share, "hints": False, "undos": False, "at": found["at"]}
    assert results.result_for(transaction.table, []) is None


def test_hints_and_undos_are_marked():
    hinted, undone = begun(ANA, LOW, LOW), begun(ANA, LOW, LOW)
    version = hinted.table.version
    turns.note_hint(hinted)
    turns.note_hint(hinted)
    assert hinted.table.version == version + 1
    while not undone.table.undoable:
        move(undone)
    votes.undo(undone, undone.table.prompt)
    assert [(found["hints"], found["undos"]) for found in map(result, (hinted, undone))] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize(
    ("seats", "origin", "how"),
    [
        ((ANA, Seat("Luis"), LOW), None, {}),
        ((ANA, Seat(bot="random"), LOW), None, {}),
        ((ANA, LOW, LOW), Origin(0, 1, (), ()), {}),
        ((ANA, LOW, LOW), None, {"person": "bot"}),
        ((ANA, LOW, LOW), None, {"person": "clock"}),
        ((ANA, LOW, LOW), None, {"substitute": "easy"}),
    ],
    ids=["two people", "off the ladder", "played on", "a stand-in", "out of time", "a bot failed"],
)
def test_a_game_that_does_not_measure_one_person_has_no_result(seats, origin, how):
    assert result(begun(*seats, origin=origin), **how) is None


def test_a_stored_medium_counts_as_level_4():
    assert result(begun(ANA, Seat(bot="medium"), LOW))["levels"] == [4, 1]
