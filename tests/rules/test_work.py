"""To work!, and the places that bees go to."""

import pytest

from bzzz import Fist, Group, Leave, Pass, Place
from tests.rules.scenes import ANA, LUIS, MARTA, at_end_of_day, at_work, played, refused


def to_next_round(game):
    passes = (Pass(seat) for seat in (ANA, LUIS, MARTA))
    return played(game, *passes, *(Fist(seat, Group()) for seat in (ANA, LUIS, MARTA)))


@pytest.mark.parametrize("place", ["comb", "puddle", "branch", "white-few", "season-1"])
def test_a_worker_pays_for_a_bee_to_leave_the_hive(place):
    ana = at_work().play(Place(ANA, "hive", place)).position.players[ANA]
    assert (ana.hive, ana.workers) == (4, 1)
    assert refused(at_work(workers=0), Place(ANA, "hive", place)) == "no_worker"


def test_a_bee_goes_from_the_puddle_back_to_work_for_free():
    position = at_work(puddle=[ANA], workers=0).play(Place(ANA, "puddle", "lilac-many")).position
    assert (position.flowers, position.players[ANA].puddle) == ({"lilac-many": ANA}, 0)


def test_turns_go_round_and_round_skipping_those_who_have_passed():
    game = played(at_work(), Pass(ANA), Place(LUIS, "hive", "comb"), Place(MARTA, "hive", "comb"))
    assert game.to_move == (LUIS,)
    assert played(game, Pass(LUIS), Pass(MARTA)).step == "fist"


def test_unspent_workers_are_kept_without_limit():
    game = to_next_round(at_work(workers=1000))
    assert (game.round, game.position.players[ANA].workers) == (2, 1000)


def test_a_bee_may_leave_the_puddle_in_the_phase_in_which_it_arrived():
    game = played(at_work(), Place(ANA, "hive", "puddle"), Pass(LUIS), Pass(MARTA), Place(ANA, "puddle", "comb"))
    assert game.position.comb == (ANA,)


@pytest.mark.parametrize("place", ["puddle", "hive"])
def test_a_bee_cannot_go_from_the_puddle_to_the_puddle_or_the_hive(place):
    assert refused(at_work(puddle=[ANA]), Place(ANA, "puddle", place)) == "wrong_target"


def test_the_puddle_holds_any_number_of_bees_and_keeps_them_from_round_to_round():
    game = to_next_round(at_work(puddle=[ANA] * 5 + [LUIS] * 5))
    assert [player.puddle for player in game.position.players] == [5, 5, 0]


def test_a_flower_holds_one_bee():
    assert refused(at_work(flowers={"white-few": LUIS}), Place(ANA, "hive", "white-few")) == "flower_taken"


def test_bees_stay_in_the_comb_from_round_to_round():
    assert to_next_round(at_work(comb=(LUIS, ANA))).position.comb == (LUIS, ANA)


def test_a_full_comb_pays_those_with_most_bees_in_it():
    assert at_work(comb=(LUIS, MARTA, ANA)).play(Place(ANA, "hive", "comb")).scores == (8, 4, 0)


def test_a_tied_comb_goes_to_the_earlier_bee():
    assert at_work(comb=(LUIS, ANA, LUIS)).play(Place(ANA, "hive", "comb")).scores == (4, 8, 0)


def test_a_prize_with_no_player_to_take_it_is_lost():
    assert at_work(comb=(ANA, ANA, ANA)).play(Place(ANA, "hive", "comb")).scores == (8, 0, 0)


def test_a_finished_combs_bees_go_home_and_may_begin_a_new_one_at_once():
    game = at_work(comb=(LUIS, LUIS, LUIS), branch=(LUIS, LUIS)).play(Place(ANA, "hive", "comb"))
    assert game.play(Place(LUIS, "hive", "comb")).position.comb == (LUIS,)


def test_a_comb_can_be_finished_at_the_end_of_the_day():
    game = at_end_of_day(comb=(LUIS, LUIS, LUIS), flowers={"white-many": ANA})
    assert game.play(Leave(ANA, "white-many", "comb")).scores == (4, 8, 0)


def test_a_bee_takes_the_first_free_space_of_the_branch_and_never_comes_back():
    game = at_work(turn=MARTA, branch=(LUIS,)).play(Place(MARTA, "hive", "branch"))
    assert (to_next_round(game).position.branch, game.scores) == ((LUIS, MARTA), (0, 0, 0))
    assert refused(game.play(Pass(ANA)), Place(LUIS, "branch", "comb")) == "wrong_origin"


def test_a_full_branch_takes_no_bee():
    assert refused(at_work(branch=(LUIS, MARTA) * 3), Place(ANA, "hive", "branch")) == "branch_full"
