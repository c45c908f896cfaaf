"""Tests the bundled rulesets, whatever they have been tuned to."""

import pytest

from bench.strength.balance import TABLES
from bzzz import Ruleset
from bzzz.bots.levels import FOR_STUDIES
from bzzz.game.ruleset.model import BUNDLED
from bzzz.lab.aims import bundled_targets, parse_targets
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
    metrics = study.plan.metrics(0)
    targets = [*bundled_targets(metrics, players), *parse_targets(["no-dead-flower"], metrics, players)]
    return [aim.metric.name for aim in targets if aim.verdict(study.figures.get(aim.metric.name)) == "missed"]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players"), TABLES)
def test_no_aim_is_plainly_missed(name, players):
    """docs/balance.md has the full study."""
    assert missed(Ruleset.load(name), players, 100) == []


def test_the_same_study_shows_what_is_wrong_with_classic():
    assert {"rounds", "round_limit", "source.comb.share"} <= set(missed(Ruleset.load("classic"), 5, 30))


def test_it_shows_an_unfair_turn_order():
    """In one round with a single prize, the queen's holder takes it."""
    changes = {"dice": [[1], [5]], "branch": {"spaces": [99]}, "game": {"max_rounds": 1}}
    found = missed(Ruleset.from_json(Ruleset.load(STANDARD).to_json() | changes), 4, 100)
    assert any(name.startswith("order.") for name in found)


def test_classic_is_release_1s_standard_and_players_are_not_offered_it():
    first = Ruleset.load(FOLDER / "releases" / "1" / "standard.toml")
    assert Ruleset.load("classic").to_json() == first.to_json() | {"name": "classic"}
    assert not {"classic", "tiny"} & set(BUNDLED)
