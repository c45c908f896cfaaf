"""Bots and hints notice what the other readings change."""

import random

import pytest

from bzzz import Game, Place, Ruleset
from bzzz.bots import make_bot
from bzzz.bots.training.variants import variant
from bzzz.coach.hints import reason
from bzzz.game.ruleset.diff import changes
from tests.bots.playing import finished
from tests.data import READINGS
from tests.rules.scenes import ANA, LUIS, MARTA, at_work, played

# The last round, with one worker each and flowers that pay 2 at most.
PLAIN = {
    "flowers": [{"id": f"small-{number}", "kind": "direct", "points": 2} for number in range(3)],
    "cards": [{"id": "direct-3a", "kind": "direct", "points": 2}],
    "season": {"in_play": 1, "face_up": 1},
    "game": {"max_rounds": 1},
    "comb": {"cells": 9, "prizes": []},
    "branch": {"spaces": []},
}


def target(spec, game):
    [seat] = game.to_move
    return getattr(make_bot(spec).choose(game.view(seat), random.Random(0)), "target", None)


def last_round(under, **parts):
    return at_work(workers=1, under=PLAIN | under, **parts)


@pytest.mark.parametrize("spec", ["easy", "hard:200"])
def test_a_bot_joins_a_comb_that_nobody_can_finish_only_if_it_pays_unfinished(spec):
    """Training never meets so large a comb, so `hard` has to search to the end."""
    comb = {"cells": 20, "prizes": [9, 9, 9]}
    assert target(spec, last_round({"comb": comb})) != "comb"
    assert target(spec, last_round({"comb": comb | {"unfinished": "pays"}})) == "comb"


@pytest.mark.parametrize("spec", ["easy", "hard:20"])
def test_a_bot_goes_to_the_branch_for_its_prizes_if_a_shared_tie_gives_it_some(spec):
    branch = {"spaces": [0, 0], "prizes": [20]}
    assert target(spec, last_round({"branch": branch}, branch=[LUIS])) != "branch"
    assert target(spec, last_round({"branch": branch | {"ties": "shared"}}, branch=[LUIS])) == "branch"


@pytest.mark.parametrize("spec", ["easy", "hard:20"])
@pytest.mark.parametrize(("first", "later", "goes"), [([], [20], True), ([20], [], False)])
def test_a_bot_values_the_comb_that_is_being_built(spec, first, later, goes):
    comb = {"cells": 1, "prizes": first, "later": [{"cells": 1, "prizes": later}]}
    game = last_round({"comb": comb}).play(Place(ANA, "hive", "comb"))
    assert (target(spec, game) == "comb") == goes


@pytest.mark.slow
def test_hard_beats_level_4_under_the_other_readings():
    """An equal share would be 8."""
    ends = [finished(Game.new(3, READINGS, seed), ["hard:100", "level:4", "level:4"], seed) for seed in range(24)]
    assert sum(end.winners == (0,) for end in ends) >= 14


@pytest.mark.parametrize(
    ("spaces", "there", "says"),
    [
        ([0, 0, 0], [LUIS], "in line for a prize of 10 points"),
        ([0, 4, 0], [LUIS], "for 4 points at the end, and are in line for a prize of 10 points"),
        ([0, 0, 0], [LUIS, LUIS], "counts towards the majority"),
    ],
)
def test_a_hint_tells_what_the_branch_would_pay(spaces, there, says):
    game = last_round({"branch": {"spaces": spaces, "prizes": [20], "ties": "shared"}}, branch=there)
    assert says in reason(game.view(ANA), Place(ANA, "hive", "branch")).say()


def test_a_hint_promises_a_new_comb_only_if_one_will_begin():
    comb = {"cells": 1, "prizes": [], "later": [{"cells": 2, "prizes": []}], "last": "closes"}
    game = last_round({"comb": comb})
    assert "a new one begins" in reason(game.view(ANA), Place(ANA, "hive", "comb")).say()
    game = played(game, Place(ANA, "hive", "comb"), Place(LUIS, "hive", "comb"))
    assert reason(game.view(MARTA), Place(MARTA, "hive", "comb")).params["why"].key == "why.comb.finish.unpaid"


def test_training_meets_every_reading():
    rng, plain = random.Random(0), Ruleset.load("classic")
    drawn = [variant(rng)[0] for _ in range(300)]
    readings = {"share_out.answers", "share_out.next", "branch.prizes", "branch.ties"}
    readings |= {f"comb.{key}" for key in ("later", "last", "ties", "unfinished")}
    assert readings <= {change.key for ruleset in drawn for change in changes(plain, ruleset)}
    cards = [card for ruleset in drawn for card in ruleset.to_json()["cards"]]
    assert {"ties", "each"} <= {key for card in cards for key in card}
    assert any(card["kind"] == "equal" for card in cards)
    assert any(isinstance(card.get("than"), list) for card in cards)
