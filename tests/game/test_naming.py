import json

import pytest

from bzzz import Ruleset
from bzzz.game.ruleset.diff import changes, renamed
from bzzz.game.ruleset.lint import warnings_for
from bzzz.game.ruleset.patch import with_settings
from bzzz.kit.for_browser import preview_json
from tests.lab.studies import variant

CLASSIC = Ruleset.load("classic")


@pytest.mark.parametrize(
    ("name", "steps", "expected"),
    [
        ("classic", [["comb.cells=4"]], "classic"),
        ("classic", [["comb.prizes=[10, 4]", "tokens.*=8"]], "classic + tokens.*=8, comb.prizes=[10,4]"),
        ("classic", [["comb.cells=5", "name=mine"]], "mine"),
        ("classic", [["comb.cells=5"], ["comb.ties=shared", "comb.cells=4"]], "classic + comb.ties=shared"),
        ("classic", [["comb.cells=5"], ["comb.cells=4"]], "classic"),
        ("classic", [["flowers.white-*.points=9", "game.max_rounds=9"]], "classic + game, flowers, #9b02"),
        ("A + B", [["comb.cells=5", "bees.3=2"], ["comb.cells=6"]], "A + B + bees.3=2, comb.cells=6"),
        ("x" * 60, [["comb.cells=5"], ["comb.cells=6"]], "x" * 49 + " + …, #f3f4"),
    ],
)
def test_a_changed_ruleset_is_named_for_its_changes(name, steps, expected):
    original = ruleset = CLASSIC.model_copy(update={"name": name})
    for settings in steps:
        ruleset = with_settings(ruleset, settings)
    assert ruleset.name == renamed(ruleset).name == expected
    assert ("name" in [change.key for change in changes(original, ruleset)]) == (expected == "mine")


def test_two_variants_have_different_names_even_if_their_changes_do_not_fit():
    assert len({with_settings(CLASSIC, [f"flowers.*.points={points}"]).name for points in (3, 4, 5)}) == 3


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("classic", "classic + bees.3=2"),
        ("classic + comb", "classic + bees.3=2"),
        ("classic + miel", "classic + miel"),
    ],
)
def test_a_draft_in_the_workshop_does_not_pass_for_a_bundled_ruleset(name, expected):
    draft = CLASSIC.to_json() | {"name": name, "bees": CLASSIC.bees | {3: 2}}
    valid = json.loads(preview_json(json.dumps(draft).encode()))["valid"]
    assert valid["ruleset"]["name"] == Ruleset.from_bytes(valid["toml"].encode()).name == expected


def test_only_the_standard_ruleset_itself_keeps_that_name():
    today = Ruleset.load()
    assert renamed(today).name == "standard"
    assert renamed(CLASSIC.model_copy(update={"name": "standard"})).name.startswith("standard + ")
    assert renamed(today.model_copy(update={"bees": today.bees | {3: 2}})).name == "standard + bees.3=2"


def unpaid(*settings):
    found = warnings_for(variant(*settings))
    return [
        each.say().split(", no ")[0] for each in found if each.phrase.key in ("warning.unpaid", "warning.no_flower")
    ]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (["tokens.lilac=7", "flowers.lilac-many.max=6"], ["tokens.lilac: When the fists hold exactly 7 lilac"]),
        (["tokens.white=9", "flowers.white-many.max=7"], ["tokens.white: When the fists hold 8 to 9 white"]),
        (["flowers.white-some.max=2"], ["flowers: When the fists hold exactly 3 white"]),
        (["flowers.white-few.min=1"], ["flowers: When the fists hold exactly 0 white"]),
        (["flowers.*-few.min=1"], []),
        (["flowers.white-some.colours=['white', 'lilac']"], []),
        (["flowers.lilac-*.colours=['white']"], ["tokens.lilac: No fixed flower counts the lilac tokens."]),
        (["flowers.lilac-*.colours=['white']", "tokens.lilac=0"], []),
        (["flowers=[]"], []),
    ],
)
def test_tokens_that_pay_no_flower_of_their_colour_get_a_warning(settings, expected):
    assert unpaid(*settings) == expected
