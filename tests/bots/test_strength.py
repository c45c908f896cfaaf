"""Coarse guards, on fixed seeds. `python -m bench.strength` has the real measures."""

import random
from collections import Counter
from itertools import islice
from statistics import fmean

import pytest

from bench.strength.fists import gain, positions
from bzzz import Fist, Game, Group, Pass, Propose, Ruleset, Trim
from bzzz.bots import analyse, make_bot
from tests.bots.playing import moments, wins_of
from tests.data import DUEL, READINGS, STANDARD


@pytest.mark.slow
@pytest.mark.parametrize(
    ("above", "below", "players", "ruleset", "least"),
    [
        ("easy", "random", 4, STANDARD, 19),
        ("level:7", "level:4", 4, STANDARD, 10),
        ("hard:30", "level:4", 2, DUEL, 19),
        ("hard:30", "level:4", 3, STANDARD, 17),
        ("hard:100", "level:4", 4, STANDARD, 12),
        ("hard:100", "level:4", 5, STANDARD, 10),
        ("hard:30", "level:4", 4, READINGS, 14),
        ("hard:100", "hard:1", 4, STANDARD, 10),
    ],
)
def test_of_twenty_games_a_stronger_bot_wins_far_more_than_its_share(above, below, players, ruleset, least):
    assert wins_of(above, below, players, ruleset, 20) >= least


@pytest.mark.parametrize("seed", range(6))
def test_hard_trims_a_greedy_proposal_and_passes_a_poor_one(seed):
    game = next(each for each in moments(Game.new(4, STANDARD, seed), ["easy"]) if each.step == "propose")
    proposer, hard = game.to_move[0], make_bot("hard:30")
    for group, kind in ((game.view(proposer).group_bounds(), Trim), (Group(white=1, honey=1), Pass)):
        asked = game.play(Propose(proposer, group))
        asked = asked.play(Pass(asked.to_move[0]))
        asked = asked.play(Pass(asked.to_move[0]))
        assert isinstance(hard.choose(asked.view(asked.to_move[0]), random.Random(seed)), kind)


def test_with_no_search_the_first_cut_gives_little_away():
    def chance_after_cutting(seed):
        game = next(each for each in moments(Game.new(2, "duel", seed), ["hard:1"], seed) if each.step == "choose")
        return 1 - analyse(game.view(game.to_move[0]), "hard:60", seed).chances[game.to_move[0]]

    assert fmean(map(chance_after_cutting, range(40))) > 0.46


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


def test_knowing_how_hard_mixes_its_fists_gains_far_less_than_knowing_how_easy_does():
    games = list(islice(positions(), 60))
    hard, easy = (fmean(gain(game, spec) for game in games) for spec in ("hard:30", "easy"))
    assert hard < 0.01 < easy
