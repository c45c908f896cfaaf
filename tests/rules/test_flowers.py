"""The fists, the yields and the end of the day."""

import pytest

from bzzz import Fist, Group, Leave, Pass
from tests.rules.scenes import ANA, LUIS, MARTA, at_end_of_day, at_fists, played, refused

HANDS = {ANA: Group(white=2, lilac=1), LUIS: Group(white=1, yellow=3)}


def pays(flower, white=0, yellow=0, lilac=0):
    game = at_end_of_day(Group(white, yellow, lilac), flowers={"f": ANA}, under={"flowers": [{"id": "f", **flower}]})
    return game.play(next(game.legal_moves())).scores[ANA]


def test_a_fist_holds_any_of_a_players_flower_tokens_or_none():
    game = at_fists(hands=HANDS)
    assert (game.count_moves(ANA), game.refusal(Fist(ANA, Group()))) == (6, None)
    assert refused(game, Fist(ANA, Group(yellow=1))) == "not_in_hand"
    assert refused(game, Fist(ANA, Group(workers=1))) == "not_flower_tokens"


def test_fists_close_in_any_order_and_a_closed_one_cannot_be_changed():
    game = at_fists(hands=HANDS).play(Fist(LUIS, Group(white=1)))
    assert (game.to_move, refused(game, Fist(LUIS, Group()))) == ((ANA, MARTA), "fist_closed")


def test_the_tokens_played_go_to_the_sky_and_each_player_keeps_the_rest():
    fists = Fist(ANA, Group(white=2)), Fist(LUIS, Group(white=1, yellow=1)), Fist(MARTA, Group())
    position = played(at_fists(hands=HANDS), *fists).position
    assert (position.sky, position.players[ANA].lilac, position.players[LUIS].yellow) == (Group(3, 1), 1, 2)


def test_all_the_fists_together_decide_which_flowers_pay():
    game = at_fists(hands=HANDS, flowers={"white-some": MARTA})
    game = played(game, Fist(ANA, Group(white=1)), Fist(LUIS, Group(white=1)), Fist(MARTA, Group()))
    assert [game.position.yields[f"white-{flower}"] for flower in ("few", "some", "many")] == [0, 5, 0]


def test_a_comparison_pays_for_strictly_more():
    flower = {"kind": "comparison", "more": "white", "than": "lilac", "points": 8}
    assert [pays(flower, white, 6, 2) for white in (1, 2, 3)] == [0, 0, 8]


def test_a_range_includes_both_its_ends():
    flower = {"kind": "range", "colours": ["white", "lilac"], "min": 2, "max": 3, "points": 5}
    assert [pays(flower, white, 4, 1) for white in range(4)] == [0, 5, 5, 0]


def test_a_variable_flower_pays_the_total_of_its_colours_and_gives_no_pollen_for_none():
    assert pays({"kind": "variable", "colours": ["yellow", "lilac"]}, 1, 2, 3) == 5
    game = at_end_of_day(flowers={"f": ANA}, under={"flowers": [{"id": "f", "kind": "variable", "colours": ["white"]}]})
    assert refused(game, Leave(ANA, "f", "hive")) == "no_pollen"


def test_a_direct_flower_always_pays():
    assert pays({"kind": "direct", "points": 3}) == pays({"kind": "direct", "points": 3}, 6, 6, 6) == 3


def test_most_pays_for_strictly_more_than_each_other_colour():
    assert [pays({"kind": "most", "colour": "white", "points": 7}, white, 1, 3) for white in (2, 3, 4)] == [0, 0, 7]


def test_least_pays_for_strictly_fewer_than_each_other_colour():
    assert [pays({"kind": "least", "colour": "white", "points": 7}, white, 1, 3) for white in (0, 1, 2)] == [7, 0, 0]


def test_bees_leave_in_turns_from_the_queens_holder_skipping_those_with_none_on_a_flower():
    game = at_end_of_day(queen=LUIS, flowers={"white-few": ANA, "lilac-few": MARTA, "yellow-few": MARTA})
    assert {move.origin for move in game.legal_moves(MARTA)} == {"lilac-few", "yellow-few"}
    assert refused(game, Pass(MARTA)) == "wrong_step"
    assert game.play(Leave(MARTA, "lilac-few", "hive")).to_move == (ANA,)


def test_a_bee_with_pollen_scores_the_yield_and_goes_to_the_hive():
    game = at_end_of_day(Group(white=4), flowers={"white-many": ANA})
    assert refused(game, Leave(ANA, "white-many", "comb")) == "must_go_home"
    ana = game.play(Leave(ANA, "white-many", "hive")).position.players[ANA]
    assert (ana.score, ana.hive) == (8, 5)


@pytest.mark.parametrize("place", ["comb", "branch", "puddle"])
def test_a_bee_without_pollen_goes_to_the_comb_the_branch_or_the_puddle_for_no_worker(place):
    game = at_end_of_day(flowers={"white-many": ANA})
    assert {move.target for move in game.legal_moves()} == {"comb", "branch", "puddle"}
    ana = game.play(Leave(ANA, "white-many", place)).position.players[ANA]
    assert (ana.score, ana.hive, ana.workers) == (0, 4, 2)


def test_a_harvested_card_is_replaced_at_once():
    game = at_end_of_day(flowers={"season-1": ANA, "white-few": LUIS}).play(Leave(ANA, "season-1", "hive"))
    assert (game.step, game.position.season, game.position.deck) == ("leave", ("direct-4a", "white-over-lilac"), 7)


def test_a_card_that_gave_no_points_or_had_no_bee_stays():
    game = at_end_of_day(flowers={"season-2": ANA}).play(Leave(ANA, "season-2", "puddle"))
    assert (game.position.season, game.position.deck) == (("direct-3a", "white-over-lilac"), 8)


def test_whoever_holds_the_queen_starts_the_next_round():
    position = at_end_of_day(queen=MARTA).position
    assert (position.round, position.step, position.starter) == (2, "roll", MARTA)
