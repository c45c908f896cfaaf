import pytest

from bzzz import BzzzError
from bzzz.game.ruleset.diff import changes
from bzzz.game.ruleset.patch import with_settings
from bzzz.lab.tune.search_space import parse_search_space
from tests.lab.studies import variant


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (["comb.prizes=[10,4]"], [("comb.prizes", [8, 4], [10, 4])]),
        ([" Comb.Prizes[0] = 10"], [("comb.prizes", [8, 4], [10, 4])]),
        (["name=my = game"], [("name", "standard", "my = game")]),
        (["tokens.blancas=5"], [("tokens.white", 6, 5)]),
        (["Fichas.Lila=5", "partida.max-rounds=9"], [("tokens.lilac", 6, 5), ("game.max_rounds", 20, 9)]),
        (["flores.white-few.colores=[blanca, lila]"], [("flowers.white-few.colours", ["white"], ["white", "lilac"])]),
        (["bees.2=5"], [("bees.2", None, 5)]),
        (["flowers[1].points=6"], [("flowers.white-some.points", 5, 6)]),
        (["cards.direct-4*.points=5"], [("cards.direct-4a.points", 4, 5), ("cards.direct-4b.points", 4, 5)]),
        (["share_out.next=after-taker"], [("share_out.next", "first-waiting", "after-taker")]),
        (["Panal.empates=compartidos"], [("comb.ties", "earlier", "shared")]),
        (
            ["branch.prizes=[9]", "cards.all-colours.each=2"],
            [("branch.prizes", [], [9]), ("cards.all-colours.each", None, 2)],
        ),
        (["comb.later[0].prizes.0=9"], [("comb.later", [], [{"cells": 4, "prizes": [9, 4]}])]),
        (
            ["comb.later=[{cells=2,prizes=[]}]", "comb.later.1.cells=3"],
            [("comb.later", [], [{"cells": 2, "prizes": []}, {"cells": 3, "prizes": []}])],
        ),
        (["season.face_up=1", "season.in_play=1"], [("season.in_play", 10, 1), ("season.face_up", 2, 1)]),
    ],
)
def test_a_setting_changes_what_it_names_and_nothing_else(settings, expected):
    assert changes(variant(), variant(*settings)) == expected


def test_a_range_starts_from_the_value_that_a_key_has_when_it_is_left_out():
    space = parse_search_space(
        variant(), ["comb.ties=shared|earlier", "comb.later.1.cells=2..5", "cards.all-colours.each=1..3"]
    )
    assert [each.values[each.original] for each in space] == ["earlier", 4, 1]


def test_an_id_may_hold_dots_stars_and_equals_signs():
    odd = variant("flowers.0.id='=a.*'", "flowers.1.id='=a.b'")
    assert changes(odd, with_settings(odd, ["flowers.=a.*.points=9"])) == [("flowers.=a.*.points", 3, 9)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["comb.prizes"], "Expected KEY=VALUE"),
        (["comb.prices=[1]"], 'no key "comb.prices". Did you mean "comb.prizes"'),
        (["tokens.amarilas=5"], 'Did you mean "tokens.amarillas"'),
        (["fihcas.blancas=5"], 'Did you mean "fichas.blancas"'),
        (["tokens.rojas=5"], '"tokens.rojas". The keys there are: white, yellow, lilac.$'),
        (["celdas=5"], 'Did you mean "comb.cells"'),
        (["flowers.*.pionts=5"], r'Did you mean "flowers.\*.points"'),
        (["comb.prizes=[10,"], "cannot be read"),
        (["comb.cells=0"], "--set: comb.cells"),
        (["comb.cells=2026-01-01"], "--set: comb.cells"),
        (["comb.prizes=[]", "comb.prizes.1=3"], "no key"),
        (["comb.later.9.cells=3"], "no key"),
        (["comb.later.*.cells=3"], "no key"),
        (["comb.later=3", "comb.later.0.cells=3"], "no key"),
    ],
)
def test_a_bad_setting_is_refused_by_name(settings, message):
    with pytest.raises(BzzzError, match=message):
        variant(*settings)
