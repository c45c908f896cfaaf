"""Coarse guards, on fixed seeds. `python -m bench.strength` has the real measures."""

import random
from collections import Counter

import pytest

from bench.strength.fists import gains
from bzzz import Fist, Game, Group, Ruleset
from bzzz.bots import make_bot
from tests.bots.playing import finished, moments
from tests.data import DUEL, STANDARD


@pytest.mark.parametrize(
    ("above", "below", "least"), [("easy", "random", 19), ("medium", "easy", 17), ("hard:100", "medium", 13)]
)
def test_each_level_beats_the_one_below(above, below, least):
    ends = [finished(Game.new(2, DUEL, seed), [above, below], seed) for seed in range(20)]
    assert sum(end.winners == (0,) for end in ends) >= least


def matching_pennies():
    """One round. Each has a token and a bee: the first wins if one token is played, and the second otherwise."""
    flower = {"kind": "range", "colours": ["white"], "min": 1, "max": 1, "points": 4}
    changes = {
        "tokens": {"white": 1, "yellow": 1, "lilac": 0},
        "dice": [[2], [2]],
        "comb": {"cells": 9, "prizes": []},
        "branch": {"spaces": []},
        "game": {"max_rounds": 1},
        "flowers": [
            {"id": "one", **flower, "colours": ["white", "yellow"]},
            {"id": "sure", "kind": "direct", "points": 2},
        ],
    }
    game = Game.new(2, Ruleset.from_json(Ruleset.load(DUEL).to_json() | changes), seed=0).roll()
    first = game.to_move[0]
    second = 1 - first
    for move in (
        {"move": "assign", "seat": first, "honey": 2, "workers": 2},
        {"move": "cut", "seat": first, "group": {"white": 1, "honey": 1, "workers": 1, "queen": 1}},
        {"move": "choose", "seat": second, "pile": 1},
        {"move": "place", "seat": first, "from": "hive", "to": "one"},
        {"move": "place", "seat": second, "from": "hive", "to": "sure"},
        {"move": "pass", "seat": first},
        {"move": "pass", "seat": second},
    ):
        game = game.play(move)
    return game


@pytest.mark.parametrize("seat", [0, 1])
def test_in_a_pure_guessing_game_hard_tosses_a_coin(seat):
    view, hard = matching_pennies().view(seat), make_bot("hard:100")
    fists = Counter(hard.choose(view, random.Random(seed)) for seed in range(400))
    assert 160 < fists[Fist(seat, Group())] < 240


def test_knowing_how_hard_mixes_its_fists_gains_little():
    games = [each for seed in range(4) for each in moments(Game.new(4, STANDARD, seed), ["medium:20"])]
    found = [gain for game in games if game.step == "fist" and len(game.to_move) == 4 for gain in gains(game, 500)]
    assert len(found) > 30
    assert sum(gain.in_all for gain in found) / len(found) < 0.1
