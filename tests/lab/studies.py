"""Plays studies in this process, on the frozen standard ruleset."""

import random

from bzzz import Game, Ruleset
from bzzz.game.ruleset.patch import with_settings
from bzzz.lab.run.batch import play_batch
from bzzz.lab.run.plan import Plan, Side
from bzzz.lab.run.study import Study
from tests.data import STANDARD


def variant(*settings, of=STANDARD):
    return with_settings(Ruleset.load(of), settings)


def study_of(*rulesets, bots=("random",) * 4, games=300, seeds=(1, 1), **options):
    plan = Plan(tuple(map(Side, rulesets, seeds)), bots, games, **options)
    return Study(plan, play_batch(plan, range(plan.deals)).counts)


SHORT = variant("game.max_rounds=2", "name=short")


def played(seed, players=3, ruleset=SHORT):
    game, rng = Game.new(players, ruleset, seed), random.Random(seed)
    while not game.over:
        game = game.play(game.sample_move(rng))
    return game
