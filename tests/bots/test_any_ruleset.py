import random
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bzzz import Game, Ruleset, rules
from bzzz.bots import make_bot, searching
from bzzz.bots.levels import Level
from bzzz.game.base import state_of
from tests.bots.playing import QUICK, finished, moments, one_of_each_step
from tests.data import DUEL, READINGS, STANDARD
from tests.lab.studies import variant
from tests.strategies import largest_ruleset, largest_with_readings, random_play, rulesets

BOTS = ("easy", "hard")


def moved_by(run, name, game, seed, budget):
    return run(Level(name, budget), game.ruleset.numbers, state_of(game), game.to_move[0], seed)


# Python checks every index and every division, which compiled code does not.
uncompiled, compiled = partial(moved_by, searching.run_uncompiled), partial(moved_by, searching.run)


@settings(max_examples=25)
@given(rulesets(max_rounds=3), st.integers(0, 100))
def test_every_game_between_bots_is_legal_and_ends(ruleset, seed):
    game = Game.new(random.Random(seed).choice(sorted(ruleset.bees)), ruleset, seed)
    assert finished(game, QUICK[::-1], seed).over


@pytest.mark.parametrize(
    ("players", "largest"), [(2, largest_ruleset), (5, largest_ruleset), (5, largest_with_readings)]
)
def test_bots_play_at_the_limits_of_the_format(players, largest):
    ruleset = Ruleset.from_json(largest().to_json() | {"game": {"max_rounds": 3}})
    assert finished(Game.new(players, ruleset, seed=1), QUICK[::-1]).round == 3


@pytest.mark.parametrize("spec", QUICK)
def test_bots_play_when_there_is_nothing_to_win(spec):
    bare = {
        "bees": {"3": 1},
        "tokens": {"white": 0, "yellow": 0, "lilac": 0},
        "dice": [[0], [0]],
        "comb": {"cells": 1, "prizes": []},
        "branch": {"spaces": []},
        "flowers": [],
    }
    ruleset = Ruleset.from_json(Ruleset.load(STANDARD).to_json() | bare)
    assert finished(Game.new(3, ruleset, seed=1), [spec]).scores == (0, 0, 0)


@pytest.mark.parametrize("spec", QUICK)
def test_a_bot_can_take_over_any_position_and_any_open_fist(spec):
    for game in random_play(Game.new(5, STANDARD, seed=4)):
        for seat in game.to_move if game.round <= 6 else ():
            assert game.refusal(make_bot(spec).choose(game.view(seat), random.Random(0))) is None


@pytest.mark.parametrize("name", BOTS)
@pytest.mark.parametrize(
    ("players", "ruleset"), [(4, STANDARD), (2, DUEL), (4, READINGS)], ids=["standard", "duel", "readings"]
)
def test_a_bot_makes_the_same_move_compiled_and_uncompiled(name, players, ruleset):
    for seed, game in enumerate(one_of_each_step(Game.new(players, ruleset, seed=6)).values()):
        assert compiled(name, game, seed, 16) == uncompiled(name, game, seed, 16)


@pytest.mark.parametrize("name", BOTS)
def test_they_agree_and_keep_out_once_the_comb_has_closed(name):
    ruleset = variant("comb={cells=1,prizes=[30],last='closes'}", "game.max_rounds=3")
    closed = next(each for each in moments(Game.new(3, ruleset, seed=1), ["easy"]) if each.position.combs_finished)
    for seed, game in enumerate(one_of_each_step(closed).values()):
        move = uncompiled(name, game, seed, 8)
        assert move == compiled(name, game, seed, 8)
        assert rules.check(ruleset.numbers, state_of(game), move) == rules.Reason.OK


@pytest.mark.parametrize("name", BOTS)
@settings(max_examples=6)
@given(ruleset=rulesets(most=4, max_rounds=2))
def test_they_also_agree_on_random_rulesets(name, ruleset):
    game = Game.new(max(ruleset.bees), ruleset, seed=0)
    asked = [each for each in moments(game, ["easy"]) if each.to_move]
    for seed, moment in enumerate(random.Random(0).sample(asked, 3)):
        assert compiled(name, moment, seed, 12) == uncompiled(name, moment, seed, 12)
