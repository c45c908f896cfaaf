from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from bzzz import Game
from bzzz.game.replay import entries_of

RULESETS = Path(__file__).parents[1] / "data" / "rulesets"


@pytest.fixture(scope="module", params=[("duel", 2), ("standard", 4), ("standard", 5)])
def entries(request):
    ruleset, players = request.param
    game, rng = Game.new(players, RULESETS / f"{ruleset}.toml", seed=1), Random(1)
    while not game.over:
        game = game.play(game.sample_move(rng))
    return list(entries_of(game))


def happenings(entries, kind):
    """Returns each event of a kind, with the position before its move and the one in its snapshot."""
    found = [
        (event, previous["position"], entry["position"] | entry["snapshots"][str(index)])
        for previous, entry in pairwise(entries)
        for index, event in enumerate(entry["events"])
        if event["event"] == kind
    ]
    assert found
    return found


def scores(position):
    return [player["score"] for player in position["players"]]


def test_a_taken_group_is_shown_in_the_hand_before_its_honey_scores(entries):
    for event, before, then in happenings(entries, "group_taken"):
        assert then["players"][event["seat"]]["honey"] == event["group"].get("honey", 0)
        assert event["seat"] in then["done"]
        assert scores(then) == scores(before)


def test_a_finished_comb_is_shown_full_before_it_pays_and_its_bees_go_home(entries):
    for _, before, then in happenings(entries, "comb_finished"):
        assert then["comb"] == before["comb"] + before["to_move"]
        assert scores(then) == scores(before)
        assert all(now["hive"] <= was["hive"] for now, was in zip(then["players"], before["players"], strict=True))


def test_the_seats_move_in_the_order_that_was_announced(entries):
    announced = [
        (index, entry[key]) for index, entry in enumerate(entries) for key in ("order", "to_answer") if key in entry
    ]
    for index, seats in announced:
        assert seats == [entry["events"][0]["move"]["seat"] for entry in entries[index + 1 :][: len(seats)]]
    for previous, entry in pairwise(entries):
        step, position = entry["position"]["step"], entry["position"]
        assert ("to_answer" in entry) == (step == "respond")
        assert ("order" in entry) == (step in ("propose", "cut") or step == "work" != previous["position"]["step"])
        if "order" in entry:
            assert sorted(entry["order"] + position["done"]) == list(range(len(position["players"])))
