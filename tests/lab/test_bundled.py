"""The bundled rulesets, whatever they have been tuned to."""

import pytest

from bzzz import Ruleset
from bzzz.game.ruleset.model import BUNDLED
from bzzz.lab.tune.targets import DEFAULT_TARGETS, parse_targets
from tests.data import STANDARD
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


@pytest.mark.parametrize(("name", "players"), [(name, count) for name in BUNDLED for count in Ruleset.load(name).bees])
def test_no_aim_is_plainly_missed(name, players):
    """So few games cannot judge turn order. docs/lab.md has the full study."""
    study = study_of(Ruleset.load(name), bots=("medium",) * players, games=40)
    aims = parse_targets([aim for aim in DEFAULT_TARGETS if aim != "fair-seats"], study.plan)
    assert [aim.metric.name for aim in aims if aim.verdict(study.figures.get(aim.metric.name)) == "missed"] == []
