"""These positions compare the search's WebAssembly with its native code."""

import base64
import gzip
import random
import subprocess
import tempfile
from pathlib import Path

from bzzz import Game, Ruleset
from bzzz.bots import searching
from bzzz.browser import search
from bzzz.game.base import state_of
from bzzz.game.ruleset.model import BUNDLED
from tests.data import READINGS, SPRAWL, conformance
from tests.readings import other_readings


def positions(count):
    """Returns views from whole games of every bundled ruleset with every number of players, and of every reading."""
    chance = random.Random(1)
    rulesets = [*map(Ruleset.load, (*BUNDLED, "classic", READINGS, SPRAWL)), other_readings()]
    games = [_played(Game.new(players, rules, seed=1), chance) for rules in rulesets for players in rules.bees]
    games += [Game.from_record(case["record"]) for case in conformance("games")]
    views = [
        [each.view(each.to_move[0]) for each in game.history() if each.step not in ("roll", "over")] for game in games
    ]
    return [chance.choice(views[number % len(views)]) for number in range(count)]


def _played(game, chance):
    while game.step != "over":
        game = game.roll() if game.step == "roll" else game.play(game.sample_move(chance))
    return game


def arguments(level, view, seed):
    return level, view.ruleset.numbers, state_of(view), view.seat, seed


def native_moves(level, views):
    return [searching.run(*arguments(level, view, seed)) for seed, view in enumerate(views)]


def questions(level, views):
    return [search.question(*arguments(level, view, seed)) for seed, view in enumerate(views)]


def answers_in_node(engine, asked):
    with tempfile.TemporaryDirectory() as scratch:
        (module := Path(scratch, "search.wasm")).write_bytes(gzip.decompress(engine.parts["search"]))
        command = ["node", Path(__file__).with_name("search.mjs"), module]
        lines = subprocess.check_output(command, input=b"\n".join(map(base64.b64encode, asked))).split()
    return [base64.b64decode(line) for line in lines]
