"""What release 1 did, in a form to compare. Run at that release, this wrote its behaviour.json."""

import hashlib
import random

import numpy as np

from bzzz import Game, Ruleset
from bzzz.bots import make_bot
from bzzz.envs import bzzz_v0
from tests.data import DUEL, FOLDER, SPRAWL, STANDARD

RELEASE = FOLDER / "releases" / "1"
RULESETS = {
    "standard": RELEASE / "standard.toml",
    "duel": RELEASE / "duel.toml",
    "conformance standard": STANDARD,
    "conformance duel": DUEL,
    "sprawl": SPRAWL,
}
TABLES = [("standard", 3), ("standard", 4), ("standard", 5), ("duel", 2), ("conformance standard", 4), ("sprawl", 4)]
AWKWARD = "a \"b\" \\ ñ 🐝 \t\n\r\b\f\x00\x1b\x7f\x85\u2028 'c' #"


def seeded_game(bot, ruleset, players):
    """Its moves, a short line each."""
    game, player, rng = Game.new(players, RULESETS[ruleset], seed=players), make_bot(bot), random.Random(1)
    while not game.over:
        game = game.roll() if game.step == "roll" else game.play(player.choose(game.view(game.to_move[0]), rng))
    return [" ".join(_values(move.to_json())) for move in game.moves]


def _values(move):
    for value in move.values():
        yield (
            ",".join(f"{token[:2]}{count}" for token, count in value.items()) if isinstance(value, dict) else str(value)
        )


def toml_texts():
    rulesets = {name: Ruleset.load(file) for name, file in RULESETS.items()}
    bare = {"name": AWKWARD, "flowers": [], "branch": {"spaces": []}, "comb": {"cells": 1, "prizes": []}}
    cards = [{"id": AWKWARD, "kind": "direct", "points": 1}]
    season = {"in_play": 1, "face_up": 1}
    rulesets["awkward"] = Ruleset.from_json(rulesets["duel"].to_json() | bare | {"cards": cards, "season": season})
    return {name: ruleset.to_toml() for name, ruleset in rulesets.items()}


def environment_digest(ruleset, players):
    """Of every array that some whole games give, with actions chosen by a fixed rule."""
    batch, digest = bzzz_v0.batch_env(4, players=players, ruleset=RULESETS[ruleset]), hashlib.sha256()
    step = batch.reset(seed=1)
    for turn in range(1500):
        for array in step:
            digest.update(np.asarray(array, "<f8").tobytes())
        order = (np.arange(step.action_mask.shape[1]) * 7919 + turn * 104_729) % 1009 + 1
        step = batch.step((step.action_mask * order).argmax(1))
    return digest.hexdigest()
