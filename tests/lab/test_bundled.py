"""Tests the bundled rulesets, whatever they have been tuned to."""

import pytest

from bench.strength.balance import TABLES
from bzzz import Ruleset
from bzzz.bots.levels import FOR_STUDIES
from bzzz.game.ruleset.model import BUNDLED
from bzzz.lab.report.findings import checks_of
from tests.data import FOLDER, STANDARD
from tests.lab.studies import study_of


@pytest.mark.parametrize("name", BUNDLED)
def test_what_the_published_summary_gives_is_left_alone(name):
    bundled, first = Ruleset.load(name), Ruleset.load(STANDARD)
    assert bundled.season == first.season
    assert all(3 <= bees <= 5 for bees in bundled.bees.values())
    for card in ("yellow-plus-lilac", "direct-3a"):
        assert bundled.flower(card) == first.flower(card)
    for card in ("white-over-lilac", "total-4-10"):
        assert bundled.flower(card).condition == first.flower(card).condition


def missed(ruleset, players, games):
    study = study_of(ruleset, bots=(FOR_STUDIES,) * players, games=games)
    return {check.target.aim.name for check in checks_of(study) if check.missed}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players"), TABLES)
def test_no_aim_is_plainly_missed(name, players):
    assert missed(Ruleset.load(name), players, 100) == set()


def test_the_same_study_shows_what_is_wrong_with_classic():
    assert {"length", "ends", "modest-place", "tokens-played", "bees-score"} <= missed(Ruleset.load("classic"), 5, 100)


def test_classic_is_release_1s_standard_and_players_are_not_offered_it():
    first = Ruleset.load(FOLDER / "releases" / "1" / "standard.toml")
    assert Ruleset.load("classic").to_json() == first.to_json() | {"name": "classic"}
    assert not {"classic", "tiny"} & set(BUNDLED)
