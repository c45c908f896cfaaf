"""The two sets of weights, for usual games and for large ones."""

import json
import random
from dataclasses import fields

import numpy as np
import pytest

from bzzz import BadFile, Game, Ruleset
from bzzz.bots import make_bot
from bzzz.bots.hard.network import Network, Weights, blend_weights, largeness
from bzzz.bots.hard.player import player
from bzzz.bots.hard.weights import BUNDLED, as_text, install, read_weights
from bzzz.bots.training import checkpoint
from bzzz.game.ruleset.model import NAMED
from tests.bots.playing import one_of_each_step
from tests.bots.pools import write_pool
from tests.bots.test_any_ruleset import compiled, uncompiled
from tests.data import SPRAWL, STANDARD


def test_the_bundled_rulesets_are_played_by_the_usual_weights_alone():
    assert {largeness(each.numbers, players) for each in map(Ruleset.load, NAMED) for players in each.bees} == {0}


def test_every_layer_is_blended_and_comes_back_exactly():
    net, usual, large = Network(), player().usual, player().large
    install(usual, large, net)
    blend_weights(net, 0.25)
    for name in (layer.name for layer in fields(Weights)):
        assert not np.array_equal(usual[name], large[name])
        assert getattr(net.weights, name) == pytest.approx(0.75 * usual[name] + 0.25 * large[name], abs=1e-6)
    blend_weights(net, 0.0)
    assert all(np.array_equal(getattr(net.weights, name), layer) for name, layer in usual.items())


def test_one_compiled_bot_goes_between_sizes_and_moves_as_a_new_uncompiled_one():
    for players, ruleset in ((2, SPRAWL), (4, STANDARD), (4, SPRAWL)):
        game = one_of_each_step(Game.new(players, ruleset, seed=1))["propose" if players > 2 else "cut"]
        assert compiled("hard", game, 0, 2) == uncompiled("hard", game, 0, 2)


def test_a_file_with_one_set_plays_usual_games_the_same_and_large_ones_otherwise(tmp_path):
    (tmp_path / "one").write_text(as_text(player().usual))
    bots = make_bot("hard:1"), make_bot("one", write_pool(tmp_path, one={"bot": "hard:1", "weights": "one"}))
    for ruleset, alike in ((STANDARD, True), (SPRAWL, False)):
        views = [each.view(each.to_move[0]) for each in one_of_each_step(Game.new(4, ruleset, seed=1)).values()]
        both, one = ([bot.choose(view, random.Random(0)) for view in views] for bot in bots)
        assert (both == one) == alike


def test_half_a_second_set_is_refused(tmp_path):
    stored = json.loads(BUNDLED.read_text())
    del stored["large.deep"]
    (tmp_path / "half").write_text(json.dumps(stored))
    with pytest.raises(BadFile, match="not weights"):
        read_weights(tmp_path / "half")


@pytest.mark.slow
def test_training_goes_on_from_a_checkpoint_that_holds_both_sets(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "_LARGE_AFTER", 1)
    files = []
    for resumed in (False, True):
        run = checkpoint.resume(tmp_path / "none", 3)
        for _ in range(3):
            run, _ = run.advance(4)
            if resumed:
                run.save(tmp_path / "run")
                run = checkpoint.resume(tmp_path / "run", 3)
        files.append(json.loads(run.weights_file()))
    assert files[0] == files[1]
    assert files[0]["deep"] != files[0]["large.deep"]
