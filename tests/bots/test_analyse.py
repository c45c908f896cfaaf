import random
from collections import Counter

import pytest

from bzzz import BzzzError, Fist, Game, Group, Place
from bzzz.bots import analyse, make_bot
from tests.bots.playing import moments, one_of_each_step
from tests.bots.test_readings import last_round
from tests.bots.test_strength import matching_pennies
from tests.data import STANDARD
from tests.rules.scenes import ANA, LUIS, MARTA, at_fists


def test_at_every_step_it_gives_legal_moves_and_chances_and_puts_the_bots_move_first():
    for game in (each for each in moments(Game.new(4, STANDARD, seed=6), ["easy"]) if each.to_move and each.round < 3):
        view = game.view(game.to_move[-1])
        found = analyse(view, "hard:30", seed=4)
        assert list(found.policy) == list(found.values)
        assert not any(map(view.refusal, found.policy))
        assert (sum(found.policy.values()), sum(found.chances), len(found.chances)) == pytest.approx((1, 1, 4))
        assert all(0 <= value <= 1 for value in found.values.values())
        played = make_bot("hard:30").choose(view, random.Random(4))
        assert played in found.policy if game.step == "fist" else played == next(iter(found.policy))


def test_in_a_pure_guessing_game_both_fists_are_even():
    found = analyse(matching_pennies().view(0), "hard:100")
    assert [*found.policy.values(), *found.values.values(), *found.chances] == pytest.approx([0.5] * 6, abs=0.06)


def test_the_values_show_the_move_that_wins():
    game = last_round({"comb": {"cells": 1, "prizes": [20], "last": "closes"}})
    found = analyse(game.view(ANA), "hard:200", seed=0)
    assert found.values.pop(Place(ANA, "hive", "comb")) > 0.9 > 0.1 > max(found.values.values())
    assert found.chances[ANA] > 0.9


@pytest.mark.parametrize("step", ["work", "fist"])
def test_a_level_plays_each_move_as_often_as_its_policy_says(step):
    game = one_of_each_step(Game.new(4, STANDARD, seed=2))[step]
    view, bot = game.view(game.to_move[0]), make_bot("level:1")
    played, policy = (
        Counter(bot.choose(view, random.Random(seed)) for seed in range(1000)),
        analyse(view, "level:1").policy,
    )
    assert len(policy) > 1
    assert set(played) <= set(policy)
    assert {move: played[move] / 1000 for move in policy} == pytest.approx(policy, abs=0.05)


def test_no_fist_of_a_large_hand_is_left_out():
    view = at_fists(hands={ANA: Group(5, 5, 3), LUIS: Group(1, 1), MARTA: Group(lilac=3)}).view(ANA)
    assert set(analyse(view, "level:1").policy) == set(view.legal_moves())


def test_it_knows_nothing_of_a_closed_fist():
    game = at_fists(
        hands={ANA: Group(white=6), LUIS: Group(yellow=6), MARTA: Group(lilac=6)}, flowers={"white-few": LUIS}
    )
    empty, full = (analyse(game.play(Fist(ANA, Group(count))).view(LUIS), "hard:30", 1) for count in (0, 6))
    assert empty == full


@pytest.mark.parametrize(
    ("bot", "seat", "code"), [("easy", 0, "no_bot"), ("mine:Bot", 0, "no_bot"), ("hard", 1, "no_legal_move")]
)
def test_it_refuses_a_bot_with_no_search_and_a_seat_that_may_not_move(bot, seat, code):
    game = Game.new(4, seed=0).roll()
    with pytest.raises(BzzzError) as refused:
        analyse(game.view((game.to_move[0] + seat) % 4), bot)
    assert refused.value.code == code


def test_the_chances_favour_no_seat_for_being_the_one_that_asks():
    game = Game.new(2, "duel", seed=1).roll()
    found = analyse(game.view(game.to_move[0]), "hard:30", 0)
    assert [*found.chances, max(found.values.values())] == pytest.approx([0.5] * 3, abs=0.06)
