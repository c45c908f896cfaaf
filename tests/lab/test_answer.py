"""Tests the sentences that open a study or a comparison."""

import json
import re
from functools import cache

import pytest

from bzzz import Ruleset
from bzzz.game.ruleset.diff import all_keys
from bzzz.game.text.edits import edits
from bzzz.lab.report.answer import MAX_SENTENCES, Answer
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
def test_an_answer_is_a_few_sentences_and_each_rests_on_figures(edit):
    _, *told = answer_to(b=(edit,)).sentences
    assert 0 < len(told) < MAX_SENTENCES
    assert all(each.metrics and each.picture for each in told)


def test_a_flower_that_takes_over_is_told_by_its_condition_and_taking_it_back_is_not_advised_against():
    worse, mended = answer_to(b=(JACKPOT,)), answer_to(a=(JACKPOT,))
    assert (worse.verdict, worse.more_games) == ("worse", None)
    assert said(worse)[1].startswith("New problem: the flower “0 to 1 white” pays far more")
    assert "white-few" not in " ".join(said(worse))
    assert mended.verdict != "worse"
    assert any(
        each.startswith("Problem mended: without the change, the flower “0 to 1 white”") for each in said(mended)
    )


def test_a_flower_that_only_one_side_has_is_judged_by_itself_unless_it_was_only_renamed():
    flowers = variant().to_json()["flowers"]
    added = variant().model_copy(update={"flowers": [*flowers, {"id": "gold", "kind": "direct", "points": 50}]})
    assert ComparisonPresenter().answer(study_of(variant(), added)).verdict == "worse"
    assert answer_to(a=(JACKPOT,), b=(JACKPOT, "flowers.white-few.id=other")).verdict == "same"


def test_a_change_that_mends_one_thing_and_breaks_another_is_never_better():
    assert answer_to(a=(JACKPOT,), b=("branch.spaces=[90]",)).verdict in ("worse", "trade_off")


def test_no_difference_needs_enough_games_and_the_games_that_are_asked_for_show_it():
    assert answer_to(games=12).verdict == "too_few"
    first = answer_to(games=120, seeds=(1, 2))
    assert first.verdict == "too_few"
    assert f"about {first.more_games:,} more games" in said(first)[0]
    assert answer_to(games=120 + first.more_games, seeds=(1, 2)).verdict == "same"


def test_a_problem_that_was_there_before_is_said_to_get_worse():
    answer = answer_to(a=("flowers.white-few.points=25",), b=(JACKPOT,))
    assert said(answer)[1].startswith("A problem gets worse: the flower “0 to 1 white”")


def test_the_terminal_draws_a_named_bar_for_each_side_as_long_as_its_figure():
    lines = "\n".join(ComparisonPresenter().text_lines(compared(b=(JACKPOT,)), "en"))
    (before, short), (after, long) = (re.search(rf"{side} +([\d.]+) *(#*)", lines).groups() for side in SIDES)
    assert len(short) == round(len(long) * float(before) / float(after)) < len(long)


def test_a_study_opens_with_what_was_set_and_its_worst_problem():
    answer = Presenter(original=variant()).answer(study_of(variant("dice=[[0],[0]]")))
    assert answer.changes("en")[0].startswith("Die 1 has the faces 0 instead of")
    assert said(answer)[0].startswith("Problem: the round limit cuts short 100% of games")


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
