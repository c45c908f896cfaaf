"""Tests how recorded games are sorted into studies."""

import json

import pytest

from bzzz import Ruleset
from bzzz.lab.recorded.playing_time import Wait, playing_time
from bzzz.lab.recorded.survey import Survey, survey_of
from bzzz.lab.report.text_summary import introduction
from tests.lab.studies import SHORT, played


def said(study):
    return " ".join(map(str, introduction(study)))


def test_games_are_grouped_by_the_rulesets_values_the_players_and_who_played():
    renamed, changed = (SHORT.model_copy(update=each) for each in ({"name": "other"}, {"dice": [[3], [4]]}))
    games = [
        played(1, 4),
        played(2).record() | {"bots": ["easy", "hard", "easy"]},
        played(3).record() | {"bots": [None, "easy", "hard"]},
        played(4).record() | {"bots": [None] * 3},
        json.dumps(played(5, ruleset=renamed).record()).encode("utf-16"),
        played(6, ruleset=changed),
        played(7).record() | {"bots": ["hard", "easy", "easy"]},
    ]
    survey = survey_of(("", game) for game in games)
    found = [(each.plan.players, each.origin.played_by, each.games) for each in survey.studies]
    assert found == [
        (3, "people", 1),
        (3, "mixed", 1),
        (3, "bots", 2),
        (3, "unknown", 1),
        (4, "unknown", 1),
        (3, "unknown", 1),
    ]
    _, mixed, bots, unknown, _, namesake = survey.studies
    assert "do not say whether people or bots played" in said(unknown)
    assert mixed.figures["bot.people.score"].value == played(3).scores[0]
    assert bots.figures["bot.hard.score"].value == (played(2).scores[1] + played(7).scores[0]) / 2
    assert "It differs from the first “short” in dice." in said(namesake)


def test_a_downloaded_record_says_whether_a_bot_stood_in_and_whether_it_continued_another_game():
    extras = ({"stand_ins": [0, 4, 0]}, {"stand_ins": "mine", "inherited": 0}, {"inherited": 12})
    survey = survey_of(("", played(n).record() | {"bots": [None] * 3} | extra) for n, extra in enumerate(extras))
    (study,) = survey.studies
    assert (study.games, study.origin.stand_ins, [each.kind for each in survey.unused]) == (2, 1, ["retried"])


def test_release_ones_standard_is_told_to_be_classic():
    old = Ruleset.load("classic").model_copy(update={"name": "standard"})
    (study,) = survey_of([("", played(1, ruleset=old))]).studies
    assert "the bundled “classic”" in said(study)


def test_what_cannot_be_used_is_listed_with_its_reason():
    record = played(1).record()
    first, *rest = record["moves"]
    games = {
        "good": record,
        "copy": record | {"players": ["A", "B", "C"]},
        "begun": record | {"moves": [first]},
        "illegal": record | {"moves": [first, first, *rest]},
        "malformed": record | {"moves": [first, {"move": "dance"}]},
        "too long": record | {"moves": [first, *rest, first]},
        "bad ruleset": record | {"ruleset": record["ruleset"] | {"dice": 2}},
        "ruleset": SHORT.to_toml().encode(),
    }
    survey = survey_of(games.items())
    assert [study.games for study in survey.studies] == [1]
    unused = {each.name: each.to_json("en") for each in survey.unused}
    assert [each["kind"] for each in unused.values()] == ["duplicate", "unfinished", *["faulty"] * 5]
    assert unused["illegal"]["message"].startswith("moves[1]: ")
    assert unused["bad ruleset"]["message"].startswith("ruleset.dice: ")


def test_a_break_counts_as_an_average_wait_and_a_game_by_post_is_not_timed():
    waits = [Wait(10, True), Wait(1, False), Wait(20, True)] * 10
    assert playing_time(waits) == (310, 300, 0)
    assert playing_time([*waits, Wait(86_400, True), Wait(-3600, False)]) == (325, 315, 1)
    assert playing_time([*waits, *[Wait(3600, True)] * 3]) is None


def test_times_come_only_from_the_games_that_were_timed():
    survey, game = Survey(), played(1)
    survey.add("", game.record() | {"bots": [None, "easy", "easy"]}, [Wait(9, True), Wait(1, False)] * 12)
    for seed, waits in ((2, [Wait(3600, True)] * 20), (3, [])):
        survey.add("", played(seed).record() | {"bots": ["easy", None, "easy"]}, waits)
    (study,) = survey.studies
    assert study.figures["minutes_played"].value == 2
    own = sum(getattr(move, "seat", None) == 0 for move in game.moves)
    assert study.figures["pace"].value == pytest.approx(108 / own)
    assert (study.games, study.origin.timed, study.origin.by_post) == (3, 1, 1)
