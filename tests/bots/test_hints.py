import random

import pytest

from bzzz import Choose, Cut, Fist, Game, Group, Leave, Pass, Place, Propose
from bzzz.coach.facts import facts_of
from bzzz.coach.hints import hint, reason
from bzzz.game.group import describe_group
from bzzz.locales import LANGUAGES, Phrase, catalogue
from tests.bots.claims import Claims, check_reason, check_words
from tests.bots.coached_games import check_game, coached_game
from tests.bots.playing import one_of_each_step
from tests.bots.review_claims import Advice, Contrast, Summary
from tests.bots.test_strength import matching_pennies
from tests.data import FOLDER, READINGS, SPRAWL, STANDARD
from tests.readings import other_readings
from tests.rules.scenes import ANA, LUIS, MARTA, at_fists, at_work
from tests.strategies import random_play

# Every token is in somebody's hand, as after any share-out.
HANDS = {ANA: Group(white=6), LUIS: Group(yellow=6), MARTA: Group(lilac=6)}
ONE_ROUND = {"game": {"max_rounds": 1}}


def recorded(name):
    return Game.load(FOLDER / "coach" / f"{name}.json")


def says(game, move):
    check_reason(game, move)
    return reason(game.view(move.seat), move).say()


@pytest.mark.parametrize("ruleset", [STANDARD, SPRAWL], ids=["standard", "sprawl"])
def test_a_hint_is_a_legal_move_with_a_true_reason_at_every_step(ruleset):
    steps = one_of_each_step(Game.new(4, ruleset, seed=6))
    assert len(steps) == 8
    for game in steps.values():
        move, line = hint(game.view(game.to_move[0]), seed=1)
        assert game.refusal(move) is None
        assert line.say() == says(game, move)


@pytest.mark.parametrize("ruleset", [STANDARD, SPRAWL, READINGS], ids=["standard", "sprawl", "readings"])
def test_any_move_has_a_reason_of_one_line_in_each_language(ruleset):
    for game in random_play(Game.new(4, ruleset, seed=1)):
        if game.to_move:
            view = game.view(game.to_move[0])
            line = reason(view, view.sample_move(random.Random(len(game.moves))))
            assert all(0 < len(line.say(language)) < 220 for language in LANGUAGES)


@pytest.mark.parametrize("seed", range(4))
def test_reasons_are_true_and_moves_read_differently_in_games_under_other_readings(seed):
    assert any(list(check_game(coached_game(seed), every=3)))


def test_every_clause_has_a_check():
    clauses = {
        key for key in catalogue("en") if key.startswith("why.") and not key.startswith(("why.next", "why.both"))
    }
    assert [key for key in clauses if not hasattr(Claims, key.removeprefix("why.").replace(".", "_"))] == []
    faults = [key for key in catalogue("en") if key.startswith(("mistake.", "reason.trials."))]
    assert [key for key in faults if not hasattr(Contrast, key.replace(".", "_"))] == []
    summaries = [key for key in catalogue("en") if key.startswith("summary.") and key != "summary.gap"]
    assert [key for key in summaries if not hasattr(Summary, key.replace(".", "_"))] == []
    habits = [key.removeprefix("habit.") for key in catalogue("en") if key.startswith("habit.")]
    assert [key for key in habits if not hasattr(Advice, key.replace(".", "_"))] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_hint_to_let_a_group_go_has_the_words_of_the_button(language):
    game = one_of_each_step(Game.new(4, STANDARD, seed=6))["respond"]
    line = reason(game.view(game.to_move[0]), Pass(game.to_move[0]))
    assert line.say(language).startswith(catalogue(language)["table.button.accept"])


def test_a_group_promises_a_flower_outright_only_to_the_player_who_will_go_first():
    promised = 0
    for game in (each for each in random_play(Game.new(4, STANDARD, seed=1)) if each.step == "propose"):
        seat, sky = game.to_move[0], game.position.sky
        for fact in facts_of(game, Propose(seat, sky._replace(queen=0))):
            if "flower" in fact.params:
                assert fact.say().endswith("unless a rival takes it first")
                promised += 1
    assert promised


def test_an_empty_pile_is_told_by_what_it_leaves_the_rival():
    def with_workers(game):
        return game.step == "cut" and all(player.workers for player in game.position.players)

    game = next(filter(with_workers, random_play(Game.new(3, STANDARD, seed=0))))
    game = game.play(Cut(game.to_move[0], Group()))
    assert check_reason(game, Choose(game.to_move[0], 0)) == {"why.group.left"}
    assert f"you leave your rival {describe_group(game.position.sky)}." in says(game, Choose(game.to_move[0], 0))


def test_the_checks_refuse_a_round_that_never_comes_and_a_comb_that_cannot_fill():
    game, maybe = recorded("last-round-puddle"), Phrase("why.next.maybe")
    assert not Claims(game, Leave(2, "lilac-some", "puddle")).puddle_later(maybe)
    claims = Claims(game, Leave(2, "lilac-some", "comb"))
    assert not any(claims.comb_join(Phrase("points", count=prize), 2) for prize in range(20))


@pytest.mark.parametrize("name", ["last-round-fist", "last-round-puddle"])
def test_once_the_end_is_certain_no_reason_speaks_of_another_round(name):
    game = recorded(name)
    moves = [move for move in game.legal_moves() if not isinstance(move, Fist) or sum(move.group) < 2]
    for move in moves:
        assert not any(words in says(game, move) for words in ("next round", "another round", "in line for"))


def test_a_round_that_the_fists_may_make_the_last_is_spoken_of_as_unsure():
    season = {"season": {"in_play": 2, "face_up": 2}}
    game = at_fists(hands=HANDS, flowers={"season-2": LUIS}, under=season)  # more white than lilac
    assert says(game, Fist(ANA, Group())).endswith("for the next round.")
    assert says(game, Fist(ANA, Group(white=1))).endswith("in case there is another round.")


@pytest.mark.parametrize(
    ("workers", "under", "words"),
    [
        (2, ONE_ROUND, "in line for 8 points if the comb fills"),
        (1, ONE_ROUND, "can no longer fill"),
        (1, {"game": {"max_rounds": 2}}, "in line for 8 points if the comb fills"),
        (1, {"dice": [[0], [0]]}, "can no longer fill"),
        (1, ONE_ROUND | {"comb": {"cells": 4, "prizes": [12], "unfinished": "pays"}}, "whether or not it fills"),
        (1, {"comb": {"cells": 1, "prizes": []}}, "a new one begins"),
        (1, {"comb": {"cells": 1, "prizes": [], "last": "closes"}}, "and its bees go home."),
    ],
)
def test_a_comb_is_said_to_pay_only_if_it_can(workers, under, words):
    assert words in says(at_work(hands=HANDS, workers=workers, under=under), Place(ANA, "hive", "comb"))


def test_the_rarer_moves_of_a_bee_have_true_reasons_too():
    never = {"id": "never", "kind": "range", "colours": ["white"], "min": 9, "max": 9, "points": 5}
    under = {"flowers": [never], "branch": {"spaces": [0, 0, 0, 4], "prizes": [20]}}
    game = at_work(hands=HANDS, workers=0, puddle=[ANA], branch=[LUIS, LUIS], under=under)
    assert "no tokens can make the flower pay" in says(game, Place(ANA, "puddle", "never"))
    assert "wins no prize as things stand" in says(game, Place(ANA, "puddle", "branch"))
    assert "you keep 1 bee in the puddle" in says(game, Pass(ANA))
    game = at_work(hands=HANDS, branch=[ANA, ANA, LUIS], under=under)
    assert "4 points at the end, and are in line for a prize of 20" in says(game, Place(ANA, "hive", "branch"))


def test_a_flower_is_called_sure_only_if_no_fist_can_spoil_it():
    *_, before_one, before_sure, _, _, _ = matching_pennies().history()
    moves = matching_pennies().moves
    assert "unless the others’ tokens spoil it" in says(before_one, moves[-4])
    assert "whatever the others play" in says(before_sure, moves[-3])


def test_flowers_that_ask_for_the_same_are_told_apart():
    for game in (*recorded("twin-flowers").history(), *one_of_each_step(Game.new(3, other_readings(), 0)).values()):
        for seat in game.to_move:
            check_words(game, seat)
    game = next(each for each in recorded("twin-flowers").history() if each.step == "work")
    move = Place(game.to_move[0], "hive", "white15")
    assert "the flower “0 to 3 white” worth 15 points" in reason(game.view(move.seat), move).say()


def test_a_hint_is_the_same_whatever_the_closed_fists_hold():
    game = at_fists(hands=HANDS, flowers={"white-few": MARTA, "lilac-some": ANA})
    lines = {
        reason(game.play(Fist(ANA, Group(white=count))).view(MARTA), Fist(MARTA, Group())).say() for count in (0, 6)
    }
    assert len(lines) == 1
