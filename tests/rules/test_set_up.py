"""Pieces, set-up and production."""

from collections import Counter

import pytest

from bzzz import Assign, BzzzError, Game, Group, Roll, Ruleset
from bzzz.game.base import state_of
from bzzz.rules import Rng, sample_move
from tests.data import DUEL, STANDARD
from tests.rules.scenes import ANA, LUIS, MARTA, PAU, begun, played, refused, sharing


@pytest.mark.parametrize(("players", "bees"), [(3, 5), (4, 4), (5, 3)])
def test_the_number_of_bees_depends_on_the_number_of_players(players, bees):
    assert [player.hive for player in begun(players).position.players] == [bees] * players


def test_two_can_play_only_where_the_ruleset_adds_them():
    assert len(Game.new(2, DUEL).players) == 2
    with pytest.raises(BzzzError, match="3, 4, 5; not for 2"):
        Game.new(2, STANDARD)


def test_the_board_has_the_fixed_flowers_and_the_seasonal_places():
    places = begun().ruleset.flower_places
    assert (len(places), places[0], places[-2:]) == (11, "white-few", ("season-1", "season-2"))


def test_the_supply_of_honey_and_workers_never_runs_out():
    game = played(begun(dice=[[20], [20]]), Roll((20, 20)), Assign(ANA, 20, 20))
    assert game.position.sky == Group(6, 6, 6, honey=20, workers=20, queen=1)


def test_each_die_has_its_own_faces():
    assert begun().play(Roll((2, 7))).position.dice == (2, 7)
    assert refused(begun(), Roll((7, 2))) == "no_such_face"


@pytest.mark.slow
def test_each_face_is_as_likely_as_another():
    rolls = Counter(Game.new(3, STANDARD, seed).roll().position.dice[0] for seed in range(900))
    assert set(rolls) == {2, 3, 4, 5, 6}
    assert rolls[4] == pytest.approx(300, abs=45)
    assert rolls[2] == pytest.approx(150, abs=35)


def test_order_wraps_round():
    game = sharing(start=PAU)
    assert game.play(next(game.legal_moves())).to_move == (ANA,)


def test_bees_start_in_the_hive_and_tokens_in_the_sky_and_nobody_has_points():
    position = begun().position
    assert position.sky == Group(6, 6, 6)
    assert set(position.players) == {(0, 5, 0, 0, 0, 0, 0, 0)}


def test_ten_shuffled_cards_are_kept_and_two_lie_face_up():
    games = [Game.new(3, STANDARD, seed) for seed in range(80)]
    for game in games:
        deck = game.record()["deck"]
        assert (len(set(deck)), game.position.season, game.position.deck) == (10, tuple(deck[:2]), 8)
    assert len({game.position.season[0] for game in games}) == 16


def test_a_player_drawn_at_random_takes_the_queen():
    assert {Game.new(4, STANDARD, seed).position.queen for seed in range(40)} == {ANA, LUIS, MARTA, PAU}


def test_the_starter_says_which_die_gives_honey_and_which_workers():
    game = begun(start=LUIS).play(Roll((3, 5)))
    assert list(game.legal_moves()) == [Assign(LUIS, 3, 5), Assign(LUIS, 5, 3)]
    assert refused(game, Assign(ANA, 3, 5)) == "out_of_turn"
    assert refused(game, Assign(LUIS, 5, 5)) == "not_rolled"


def test_honey_workers_and_the_queen_join_the_sky():
    position = sharing().position
    assert (position.sky, position.queen) == (Group(6, 6, 6, honey=4, workers=6, queen=1), None)


def test_a_sampled_roll_shows_a_repeated_face_as_often_as_the_die_does():
    game = Game.new(3, Ruleset.from_json(Ruleset.load().to_json() | {"dice": [[1, 1, 1, 5], [2, 7, 7, 7]]}), seed=0)
    rng = Rng(0)
    rolls = [sample_move(game.ruleset.numbers, state_of(game), 0, rng)[2:] for _ in range(1600)]
    assert 820 < rolls.count((1, 7)) < 980
    assert 60 < rolls.count((5, 2)) < 140
