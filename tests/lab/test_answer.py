"""Tests the sentences that open a study or a comparison."""

import json
import re
from functools import cache

import pytest

from bzzz import Ruleset
from bzzz.game.ruleset.diff import all_keys
from bzzz.game.text.edits import edits
from bzzz.lab.report.answer import MAX_SENTENCES, Answer
from bzzz.lab.report.comparison import PairedComparison
from bzzz.lab.report.presenters import ComparisonPresenter, Presenter
from bzzz.locales import LANGUAGES
from tests.lab.studies import study_of, variant
from tests.lab.test_report import Page

JACKPOT = "flowers.white-few.points=40"
SIDES = ("before", "after")
EDITS = (JACKPOT, "comb.prizes=[20,10]", "season.in_play=14", "dice=[[0],[0]]", "tokens.*=3", "branch.spaces=[30,20]")


@cache
def compared(a=(), b=(), games=300, seeds=(1, 1)):
    return study_of(variant(*a), variant(*b), games=games, seeds=seeds)


def answer_to(**study):
    return ComparisonPresenter().answer(compared(**study))


def said(answer):
    return [sentence.say("en") for sentence in answer.sentences]


@pytest.mark.parametrize("edit", EDITS)
def test_a_few_sentences_are_told_and_each_effect_rests_on_significant_differences(edit):
    answer = answer_to(b=(edit,))
    significant = {each.metric.name for each in PairedComparison(compared(b=(edit,))).differences if each.significant}
    effects = [each for each in answer.sentences if each.picture]
    assert effects
    assert len(answer.sentences) <= MAX_SENTENCES
    assert all(each.metrics and set(each.metrics) <= significant for each in effects)


def test_a_flower_that_takes_over_is_told_once_by_its_condition_and_taking_it_back_is_advised():
    worse, better = answer_to(b=(JACKPOT,)), answer_to(a=(JACKPOT,))
    assert (worse.verdict, better.verdict) == ("worse", "better")
    assert said(worse)[0].endswith("it brings a new problem.")
    assert re.match("New problem: a bee .* the flower “0 to 1 white” earns too much", said(worse)[1])
    assert said(better)[0].startswith("Keep the change: it mends a problem")
    assert said(better)[1].startswith("Problem mended")
    assert [each for each in said(worse) if "flower" in each] == said(worse)[1:2]
    assert "white-few" not in " ".join(said(worse))


def test_a_flower_that_only_one_side_has_is_judged_by_itself_unless_it_was_only_renamed():
    flowers = variant().to_json()["flowers"]
    added = variant().model_copy(update={"flowers": [*flowers, {"id": "gold", "kind": "direct", "points": 50}]})
    assert ComparisonPresenter().answer(study_of(variant(), added)).verdict == "worse"
    assert answer_to(a=(JACKPOT,), b=(JACKPOT, "flowers.white-few.id=other")).verdict == "same"


def test_a_change_that_brings_no_problem_is_left_to_the_designer():
    answer = answer_to(b=("comb.prizes=[16,8]",))
    assert answer.verdict == "different"
    assert said(answer)[0].startswith("Keep the change if you want a bigger role for the comb")


def test_no_difference_is_an_answer_and_needs_enough_games():
    same = answer_to(b=("flowers.white-few.id=other",))
    assert (same.verdict, same.more_games) == ("same", None)
    assert [answer_to(games=games).verdict for games in (5, 12)] == ["too_few", "too_close"]


def test_the_games_that_are_asked_for_settle_what_was_too_close_to_call():
    first = answer_to(games=200, seeds=(1, 2))
    assert first.verdict == "too_close"
    assert f"about {first.more_games:,} more games" in said(first)[-1]
    assert answer_to(games=200 + first.more_games, seeds=(1, 2)).verdict == "same"


def test_more_games_are_asked_for_only_if_they_could_change_the_verdict():
    worse, better = answer_to(b=(JACKPOT,)), answer_to(a=(JACKPOT,))
    assert worse.more_games is None
    assert "too close to call" not in " ".join(said(worse))
    assert better.more_games
    assert "the effect on turn-order fairness is too close to call" in said(better)[-1].lower()


def test_a_round_limit_that_games_do_not_reach_makes_no_difference_even_if_the_games_differ():
    def answer(limit, *more, games=300):
        a, b = (("season.in_play=4", f"game.max_rounds={each}") for each in (limit, 100))
        return answer_to(a=a, b=(*b, *more), games=games, seeds=(1, 2))

    assert (answer(90).verdict, answer(90).more_games) == ("same", None)
    assert said(answer(90))[1].startswith("None of the 600 games reached round 90")
    assert answer(90, games=20).verdict == "too_close"
    assert answer(90, "comb.ties=shared").verdict == "too_close"
    assert any("round_limit" in each.metrics and each.tone == "good" for each in answer(2).sentences)


def test_a_problem_is_told_where_it_is_new_before_where_it_gets_worse():
    old = ("flowers.white-few.points=25",)
    assert said(answer_to(a=old, b=(JACKPOT,)))[0].endswith("it makes an old problem worse.")
    verdict, told, *_ = said(answer_to(a=old, b=(JACKPOT, "flowers.lilac-few.points=30")))
    assert verdict.endswith("it brings a new problem.")
    assert told.startswith("New problem: a bee that scores on the flower “0 to 1 lilac”")
    assert told.endswith("it gets worse for the flower “0 to 1 white”.")


def test_a_problem_is_told_by_its_worst_case_and_against_the_median_of_each_side():
    edit = (JACKPOT, "flowers.lilac-few.points=45")
    worse, better = answer_to(b=edit), answer_to(a=edit)
    assert worse.sentences[1].metrics == ("flower.lilac-few.prize", "flower.white-few.prize")
    low, high = re.search(r"cards goes from (.+) to (.+)\)", said(worse)[1]).groups()
    assert float(low) < float(high)
    assert f"cards goes from {high} to {low})" in said(better)[1]


def test_a_flower_whose_condition_changed_is_given_both():
    before, after = ("flowers.white-few.max=2",), (JACKPOT,)
    assert "“0 to 1 white” (formerly “0 to 2 white”) earns" in said(answer_to(a=before, b=after))[1]
    assert "“0 to 1 white” (now “0 to 2 white”) earns" in said(answer_to(a=after, b=before))[1]


def test_the_terminal_draws_a_named_bar_for_each_side_as_long_as_its_figure():
    lines = "\n".join(ComparisonPresenter().text_lines(compared(b=(JACKPOT,)), "en"))
    (before, short), (after, long) = (re.search(rf"{side} +([\d.]+) *(#*)", lines).groups() for side in SIDES)
    assert len(short) == round(len(long) * float(before) / float(after)) < len(long)


def test_ten_games_give_ranges_and_call_nothing_sound():
    answer = Presenter().answer(study_of(variant(), bots=("easy",) * 4, games=10))
    assert answer.verdict == "too_few"
    assert said(answer)[0].startswith("10 games can show only a glaring problem")
    assert "too close to call" in said(answer)[2]
    assert "% to " in said(answer)[3]


def test_a_study_opens_with_what_was_set_and_its_worst_problem():
    answer = Presenter(original=variant()).answer(study_of(variant("dice=[[0],[0]]")))
    assert answer.changes("en")[0].startswith("Die 1 has the faces 0 instead of")
    assert said(answer)[0].startswith("Problem: the game does not end by itself")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("presenter", [Presenter(original=variant("comb.cells=2")), ComparisonPresenter()])
def test_the_terminal_the_report_and_the_json_say_the_same(presenter, language):
    study = compared(b=(JACKPOT,))
    answer = json.loads(json.dumps(presenter.to_json(study, language)))["answer"]
    sentences = [*answer["changes"], *(each["text"] for each in answer["sentences"])]
    assert len(sentences) > 3
    for told in ("\n".join(presenter.text_lines(study, language)), Page(presenter.page(study, language)).text):
        places = [told.index(sentence) for sentence in sentences]
        assert places == sorted(places)


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        (["tokens.*=4"], "The number of white, yellow and lilac tokens is 4 each instead of 7."),
        (["comb.prizes=[9]", "comb.later.*.prizes=[9]"], "The prizes of every comb are 9 instead of 10/5/2."),
        (["comb.later.1.cells=2"], "The number of cells in comb 3 is 2 instead of 4."),
        (["comb.later=[]"], "Combs 2 and 3 are removed."),
        (["bees.2=6"], "2 can play, with 6 bees each."),
        (
            ["flowers.*-few.points=5"],
            "The flowers “0 to 1 white”, “0 to 1 yellow” and “0 to 1 lilac” pay 5 points instead of 2.",
        ),
        (["flowers.white-few.max=2"], "The flower “0 to 1 white: 2 points” becomes “0 to 2 white: 2 points”."),
    ],
)
def test_an_edit_is_told_once_in_plain_words(settings, told):
    numbers = ("tokens.*=7", "flowers.*-few.points=2", "comb.cells=4", "comb.prizes=[10,5,2]")
    a = variant(*numbers, "comb.later=[{cells=4,prizes=[10,5,2]},{cells=4,prizes=[10,5,2]}]")
    assert Answer("", [], edits(a, variant(*settings, of=a))).changes("en") == [told]


def test_every_key_of_a_ruleset_has_words_for_its_change():
    readings = ("share_out.answers=until-all-pass", "share_out.next=after-taker", "comb.last=closes")
    a = variant()
    numbers = ("branch.prizes=[3]", "branch.spaces=[1]", "season.*=3", "game.*=9", "comb.cells=2", "comb.prizes=[1]")
    b = variant(*readings, "comb.ties=shared", "branch.ties=shared", "comb.unfinished=pays", *numbers)
    tables = ("share_out", "comb", "branch", "season", "game")
    assert set(Ruleset.model_fields) - set(tables) == {"format", "name", "bees", "tokens", "dice", "flowers", "cards"}
    for first, second in ((a, b), (b, a)):
        keys = [each.key for each in edits(first, second)]
        assert len(keys) == sum(len(all_keys(a)[table]) for table in tables) - len(["later"])
        assert all(key.startswith("lab.edit.") for key in keys)
