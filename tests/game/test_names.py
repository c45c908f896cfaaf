"""A name that shows nothing is refused when it is new, and still read where it was stored."""

import pytest

from bzzz import BadFile, BzzzError, Game, Ruleset
from bzzz.game.ruleset.lint import warnings_for
from bzzz.game.ruleset.patch import with_settings
from bzzz.lab.tune.search_space import parse_search_space
from bzzz.tables import seating
from bzzz.tables.table import Seat
from tests.tables.helpers import opened

BLANK = [*"\u3164\u2800\ufe0f\u115f\uffa0\u034f\u200b\u00ad\u0301\u20dd\U000e0100\U000e0fff\U0001d159", "\u2800 \u3164"]


@pytest.mark.parametrize("name", [*BLANK, " ", "\u3000"], ids=ascii)
def test_a_new_player_needs_a_name_that_shows(name):
    with pytest.raises(BzzzError, match="shows nothing"):
        Game.new(["Ana", "Luis", name])
    with pytest.raises(BzzzError):
        seating.read_name(name)


@pytest.mark.parametrize("name", ["❤\ufe0f", "👩\u200d🔬", "李", "\u2801", "कि", ".", "\U0001faff"], ids=ascii)
def test_any_name_that_shows_will_do(name):
    assert Game.new(["Ana", "Luis", name]).players[2] == seating.read_name(name) == name


@pytest.mark.parametrize("name", BLANK[:3], ids=ascii)
def test_a_ruleset_cannot_be_given_a_name_that_shows_nothing(name):
    standard = Ruleset.load()
    with pytest.raises(BadFile, match="shows nothing"):
        with_settings(standard, [f"name={name}"])
    with pytest.raises(BadFile, match="shows nothing"):
        parse_search_space(standard, [f"name=mine|{name}"])
    with pytest.raises(BadFile, match="shows nothing"):
        opened(*[Seat("Ana")] * 3, ruleset=standard.model_copy(update={"name": name}))


def test_what_was_stored_with_such_names_opens_whole():
    record = Game.new(3).roll().record() | {"players": BLANK[:3]}
    record["ruleset"]["name"] = BLANK[0]
    game = Game.from_record(record)
    assert game.record() == record
    assert Ruleset.from_bytes(game.ruleset.to_toml().encode()) == game.ruleset
    assert with_settings(game.ruleset, ["comb.cells=5"]).name == BLANK[0]
    assert [warning.where for warning in warnings_for(game.ruleset)] == ["name"]
