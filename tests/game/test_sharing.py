"""Nothing that a ruleset, a game or a view hands out can change it."""

import copy
import dataclasses
import json
import pickle
from contextlib import suppress

import pytest

from bzzz import Game, Ruleset
from tests.data import STANDARD
from tests.strategies import random_play


def spoil(value):
    """Changes all that lets itself be changed."""
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            spoil(getattr(value, field.name))
            with suppress(AttributeError):
                setattr(value, field.name, None)
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            spoil(item)
        with suppress(AttributeError):
            value.clear()


@pytest.mark.parametrize(
    "take",
    [
        lambda ruleset: ruleset.bees,
        lambda ruleset: ruleset.numbers,
        lambda ruleset: copy.copy(ruleset).bees,
        dict,
        Ruleset.to_json,
        Ruleset.model_dump,
    ],
)
def test_a_ruleset_cannot_be_changed(take):
    ruleset, untouched = Ruleset.load(STANDARD), Ruleset.load(STANDARD)
    spoil(take(ruleset))
    assert (ruleset.to_json(), ruleset.numbers) == (untouched.to_json(), untouched.numbers)


def test_a_game_and_a_view_cannot_be_changed():
    game = next(game for game in random_play(Game.new(3, STANDARD, 1)) if game.step == "leave")
    for public in (game, game.view(0)):
        before = public.position.to_json(), game.record(), [event.to_json() for event in game.events]
        assert public.position.flowers and public.position.yields
        spoil((public.position, public.moves, game.events, game.record()))
        assert (public.position.to_json(), game.record(), [event.to_json() for event in game.events]) == before


def test_what_is_handed_out_is_still_plain_data():
    ruleset, position = Ruleset.load(), Game.new().position
    assert type(ruleset.bees) is type(position.flowers) is dict
    assert json.loads(json.dumps(ruleset.bees)) == ruleset.to_json()["bees"]
    for value in (ruleset, ruleset.bees, ruleset.numbers, position):
        assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == value
    assert json.dumps(dataclasses.asdict(ruleset.numbers))
