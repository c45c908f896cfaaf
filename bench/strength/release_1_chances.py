"""Run by `chances.py` on release 1's package: its review's chances at some positions of some records."""

import json
import sys
from importlib import import_module

from bzzz import Game

if __name__ == "__main__":
    review, core, answers = import_module("bzzz.bots.review"), import_module("bzzz.game.core"), []
    for asked in json.load(sys.stdin):
        game = Game.from_record(asked["record"])
        states = [core.state_of(moment) for moment in game.history()]
        answers.append([review.chances_at(game.ruleset.numbers, states[at], review.PLAYOUTS, 0) for at in asked["ats"]])
    json.dump(answers, sys.stdout)
