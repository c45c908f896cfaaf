import pytest

from bzzz import BzzzError
from bzzz.game.ruleset.patch import changes, with_settings
from tests.lab.studies import variant


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (["comb.prizes=[10,4]"], [("comb.prizes", [8, 4], [10, 4])]),
        ([" Comb.Prizes[0] = 10"], [("comb.prizes", [8, 4], [10, 4])]),
        (["name=my = game"], [("name", "standard", "my = game")]),
        (["bees.2=5"], [("bees.2", None, 5)]),
        (["flowers[1].points=6"], [("flowers.white-some.points", 5, 6)]),
        (["cards.direct-4*.points=5"], [("cards.direct-4a.points", 4, 5), ("cards.direct-4b.points", 4, 5)]),
        (["season.face_up=1", "season.in_play=1"], [("season.in_play", 10, 1), ("season.face_up", 2, 1)]),
    ],
)
def test_a_setting_changes_what_it_names_and_nothing_else(settings, expected):
    assert changes(variant(), variant(*settings)) == expected


def test_an_id_may_hold_dots_stars_and_equals_signs():
    odd = variant("flowers.0.id='=a.*'", "flowers.1.id='=a.b'")
    assert changes(odd, with_settings(odd, ["flowers.=a.*.points=9"])) == [("flowers.=a.*.points", 3, 9)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["comb.prizes"], "Expected KEY=VALUE"),
        (["comb.prices=[1]"], 'no key "comb.prices". Did you mean "comb.prizes"'),
        (["comb.prizes=[10,"], "cannot be read"),
        (["comb.cells=0"], "--set: comb.cells"),
        (["comb.cells=2026-01-01"], "--set: comb.cells"),
        (["comb.prizes=[]", "comb.prizes.1=3"], "no key"),
    ],
)
def test_a_bad_setting_is_refused_by_name(settings, message):
    with pytest.raises(BzzzError, match=message):
        variant(*settings)
