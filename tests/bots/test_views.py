import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bzzz import BzzzError, Game
from bzzz.bots import make_bot, make_view
from bzzz.bots.command.protocol import request
from tests.data import STANDARD
from tests.strategies import rulesets


def views(game, rng, most):
    while not game.over and len(game.moves) < most:
        if game.to_move:
            yield (view := game.view(rng.choice(game.to_move)))
        game = game.play(view.sample_move(rng)) if game.to_move else game.roll()
    yield game.view(0)


def from_protocol(view):
    game, turn = map(json.loads, request(view, None, 0, 1).splitlines())
    known = {key: (game | turn)[key] for key in ("players", "start", "moves", "drawn")}
    return make_view(view.ruleset, turn["position"], game["seat"], **known)


@settings(max_examples=15)
@given(rulesets(), st.integers(0, 99))
def test_a_view_from_the_protocol_plays_on_as_the_real_one(ruleset, seed):
    rng = random.Random(seed)
    for view in views(Game.new(max(ruleset.bees), ruleset, seed), rng, 70):
        made = from_protocol(view)
        assert (made.position, made.moves, made.players) == (view.position, view.moves, view.players)
        if not view.over:
            move = view.imagine(1).sample_move(rng)
            assert made.imagine(1).play(move).position == view.imagine(1).play(move).position
    assert made.imagine(1).record() == view.imagine(1).record()


@pytest.mark.parametrize("name", ["easy", "hard:8"])
def test_a_built_in_bot_chooses_the_same_from_json_and_legally_from_a_position_alone(name):
    bot = make_bot(name)
    for view in list(views(Game.new(4, STANDARD, 3), random.Random(3), 150))[:-1]:
        assert bot.choose(from_protocol(view), random.Random(0)) == bot.choose(view, random.Random(0))
        alone = make_view(view.ruleset, view.position.to_json(), view.seat)
        assert not view.refusal(bot.choose(alone, random.Random(0)))


def test_a_damaged_position_is_refused_or_else_can_be_played():
    rng, refused = random.Random(0), 0
    for view in list(views(Game.new(4, STANDARD, 5), rng, 120)) * 8:
        position = part = view.position.to_json()
        while True:
            key = rng.choice(list(part) if isinstance(part, dict) else range(len(part)))
            if not (part[key] and isinstance(part[key], dict | list) and rng.random() < 0.7):
                break
            part = part[key]
        part[key] = rng.choice([None, -1, 0, 1, 3, 7, 300, 10**30, "x", "leave", "choose", [], [0], [9] * 30, {}])
        refused += 1
        with suppress(BzzzError):
            made = make_view(view.ruleset, position, view.seat)
            refused -= 1
            if made.seat in made.to_move:
                assert not made.refusal(make_bot("easy").choose(made, rng))
    assert refused > 600
