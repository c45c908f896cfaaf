import random
from functools import cache

import pytest

from bzzz import Choose, Cut, Game, Group, Roll
from bzzz.bots.coach.hints import hint, reason
from bzzz.bots.coach.review import review
from bzzz.locales import LANGUAGES
from tests.bots.playing import finished, moments, one_of_each_step
from tests.bots.test_strength import matching_pennies
from tests.data import DUEL, READINGS, SPRAWL, STANDARD
from tests.strategies import random_play


def test_a_hint_is_a_legal_move_with_a_reason_at_every_step():
    steps = one_of_each_step(Game.new(4, STANDARD, seed=6))
    assert len(steps) == 8
    for game in steps.values():
        move, says = hint(game.view(game.to_move[0]), seed=1)
        assert game.refusal(move) is None
        assert says.key.startswith("hint.")


@pytest.mark.parametrize("ruleset", [STANDARD, SPRAWL, READINGS], ids=["standard", "sprawl", "readings"])
def test_any_move_has_a_reason_of_one_line_in_each_language(ruleset):
    for game in random_play(Game.new(4, ruleset, seed=1)):
        if game.to_move:
            view = game.view(game.to_move[0])
            says = reason(view, view.sample_move(random.Random(len(game.moves))))
            assert all(0 < len(says.say(language)) < 220 for language in LANGUAGES)


def test_a_flower_is_called_sure_only_if_no_fist_can_spoil_it():
    *_, before_one, before_sure, _, _, _ = matching_pennies().history()
    moves = matching_pennies().moves
    assert reason(before_one.view(moves[-4].seat), moves[-4]).key == "hint.flower.own"
    assert reason(before_sure.view(moves[-3].seat), moves[-3]).key == "hint.flower.sure"


@cache
def with_a_blunder():
    """The cutter puts the whole sky in one pile, in the third round."""
    game = next(
        each for each in moments(Game.new(2, DUEL, seed=2), ["hard:100"]) if (each.round, each.step) == (3, "cut")
    )
    seat, at = game.to_move[0], len(game.moves)
    game = finished(game.play(Cut(seat, Group())).play(Choose(1 - seat, 1)), ["hard:100"])
    return game, seat, at, review(game)


def test_a_review_finds_the_blunder_and_says_that_it_is_not_noise():
    _, seat, at, findings = with_a_blunder()
    worst = findings.decisions[seat][0]
    assert (worst.move, worst.round, worst.within_noise) == (at, 3, False)
    assert findings.chances[at + 2][seat] < findings.chances[at][seat] - 0.05


def test_a_review_has_chances_for_every_move_and_ends_with_the_result():
    game, _, _, findings = with_a_blunder()
    assert len(findings.chances) == len(game.moves) + 1
    assert all(sum(chances) == pytest.approx(1) and min(chances) >= 0 for chances in findings.chances)
    assert tuple(seat for seat, chance in enumerate(findings.chances[-1]) if chance) == game.winners
    for seat, decisions in enumerate(findings.decisions):
        assert len(decisions) <= 3
        assert [each.loss for each in decisions] == sorted((each.loss for each in decisions), reverse=True)
        assert all(
            not isinstance(game.moves[each.move], Roll) and game.moves[each.move].seat == seat for each in decisions
        )


def test_a_review_knows_nothing_of_the_deck_or_of_closed_fists():
    game = next(each for each in moments(Game.new(4, STANDARD, seed=1), ["easy"]) if each.to_move == (2, 3))
    other = game.view(2).imagine(seed=1)
    assert other.moves != game.moves
    mine, theirs = review(game), review(other)
    assert (mine.chances, mine.decisions[2:]) == (theirs.chances, theirs.decisions[2:])


def test_losing_a_fair_guess_is_no_mistake():
    game = matching_pennies()
    for seat in game.to_move:
        game = game.play({"move": "fist", "seat": seat, "group": {}})
    fists = range(len(game.moves) - 2, len(game.moves))
    decisions = review(finished(game, ["easy"])).decisions
    assert all(each.within_noise for seat in decisions for each in seat if each.move in fists)
