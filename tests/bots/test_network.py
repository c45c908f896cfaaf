"""The network of `hard`, and how it is trained."""

import json
import random

import numpy as np
import pytest

from bzzz import Game, Ruleset
from bzzz.bots import make_bot
from bzzz.bots.hard import inputs, network
from bzzz.bots.hard.bee_policy import bee_targets
from bzzz.bots.hard.player import player
from bzzz.bots.hard.scales import set_scales
from bzzz.bots.hard.shares import ShareValues, fill_share_values, group_value
from bzzz.bots.hard.weights import as_text, install, read_weights
from bzzz.bots.training.batches import batches
from bzzz.bots.training.checkpoint import resume
from bzzz.bots.training.loop import first_optimizer, play_games
from bzzz.bots.training.model import forward
from bzzz.game.base import state_of
from bzzz.game.convert import members
from bzzz.rules import RuleConfig, State, constants
from bzzz.rules.jit.compile import from_struct
from tests.bots.playing import moments, one_of_each_step, wins_of
from tests.bots.pools import write_pool
from tests.commands import bzzz
from tests.data import READINGS, STANDARD


def evaluated(config, state, searcher=constants.NOBODY):
    net = network.Network()
    install(player().usual, player().large, net)
    for array in (net.inputs.board[0], net.inputs.seats[0], net.inputs.flowers[0, 0]):
        array[:] = np.nan  # an input that is never written spoils the result
    set_scales(config, state, net.scales, searcher)
    network.evaluate(config, state, net)
    return net


@pytest.mark.slow
def test_training_and_play_use_the_same_network():
    rulesets, samples = play_games(player().usual, 4, seed=1)
    steps, rng = samples["state"]["step"], np.random.default_rng(0)
    assert set(steps) >= {constants.PROPOSE, constants.WORK, constants.FIST, constants.ROLL}
    chosen = samples.take(np.concatenate([rng.choice(np.flatnonzero(steps == step), 6) for step in np.unique(steps)]))
    for index, sample in enumerate(chosen):
        config, state = from_struct(RuleConfig, rulesets[sample["ruleset"]]), from_struct(State, sample["state"])
        net = evaluated(config, state, int(sample["searcher"]))
        [batch] = batches(rulesets, chosen[index : index + 1], np.random.default_rng(0))
        found, seats = forward(player().usual, batch), [inputs.seat_of(state, row) for row in range(state.players)]
        odds = np.exp(found.logit[0] - found.logit.max())
        assert found.lead[0] == pytest.approx([net.value.lead[seat] for seat in seats], abs=1e-3)
        assert odds / odds.sum() == pytest.approx([net.value.chance[seat] for seat in seats], abs=0.01)
        if sample["tried"]:
            places = config.fixed + config.face_up
            network.weigh_flowers(net, places)
            for target in members(bee_targets(config, state)):
                column = target if target < places else places + target - constants.COMB
                assert found.target_gain[0, column] == pytest.approx(network.target_gain(net, target), abs=1e-3)
        if state.step in (constants.PROPOSE, constants.CUT):
            fill_share_values(config, state, net, shares := ShareValues())
            probes = zip(sample["taker"].tolist(), sample["group"].tolist(), strict=True)
            assert found.group_gain[0] == pytest.approx([group_value(shares, *each)[0] for each in probes], abs=1e-3)


@pytest.mark.parametrize("ruleset", [STANDARD, READINGS], ids=["standard", "readings"])
def test_a_seats_number_does_not_change_its_chance(ruleset):
    steps = one_of_each_step(Game.new(4, ruleset, seed=6))
    for game in (steps[step] for step in ("assign", "propose", "cut", "leave")):
        record = game.record()
        record["start"] = (record["start"] + 1) % 4
        record["moves"] = [
            move | ({"seat": (move["seat"] + 1) % 4} if "seat" in move else {}) for move in record["moves"]
        ]
        record.pop("result", None)
        one, other = (evaluated(game.ruleset.numbers, state_of(each)) for each in (game, Game.from_record(record)))
        assert one.value.chance[:4] == pytest.approx(other.value.chance[1:4] + other.value.chance[:1])


def test_it_expects_the_winner_to_win_as_the_last_round_ends():
    ruleset = Ruleset.load(STANDARD)
    chances = []
    for seed in range(20):
        *before, end = moments(Game.new(4, ruleset, seed), ["easy"], seed)
        chances.append(sum(evaluated(ruleset.numbers, state_of(before[-1])).value.chance[seat] for seat in end.winners))
    assert np.mean(chances) > 0.75


@pytest.mark.slow
def test_a_minute_of_fit_beats_the_weights_that_it_starts_from(tmp_path):
    assert bzzz("fit", "--out", tmp_path / "after", "--generations", 8, "--games", 160).returncode == 0
    (tmp_path / "before").write_text(as_text(first_optimizer(0).layers("weights")))
    pool = write_pool(tmp_path, **{name: {"bot": "hard:1", "weights": name} for name in ("before", "after")})
    assert wins_of("after", "before", 4, STANDARD, 24, pool) >= 18


@pytest.mark.slow
def test_fit_goes_on_from_its_checkpoint_to_the_same_weights(tmp_path):
    def fit(name, generations, seed=3):
        return bzzz("fit", "--out", tmp_path / name, "--generations", generations, "--games", 8, "--seed", seed)

    fit("whole", 2), fit("halves", 1)
    assert (tmp_path / "halves").read_bytes() != (tmp_path / "whole").read_bytes()
    resumed = fit("halves", 2)
    assert "Generation 2 " in resumed.stderr and "Generation 1 " not in resumed.stderr
    assert json.loads((tmp_path / "halves").read_text()) == json.loads((tmp_path / "whole").read_text())

    checkpoint = tmp_path / "halves.checkpoint"
    for content, seed, cause in ((checkpoint.read_bytes(), 4, "the seed 3"), (b"notes", 3, "not a checkpoint")):
        checkpoint.write_bytes(content)
        refused = fit("halves", 3, seed)
        assert (refused.returncode, cause in refused.stderr, checkpoint.read_bytes()) == (1, True, content)


def test_fit_leaves_weights_that_are_not_its_own_runs(tmp_path):
    out = tmp_path / "weights.json"

    def fit(*flags):
        return bzzz("fit", "--out", out, "--generations", 1, *flags)

    out.write_text("mine")
    assert "--overwrite" in fit().stderr
    resume(tmp_path / "none", 0)._replace(generation=1).save(tmp_path / "weights.json.checkpoint")
    assert (fit().returncode, out.read_text()) == (1, "mine")
    assert fit("--overwrite").returncode == 0
    assert read_weights(out)


def test_a_run_knows_the_weights_that_it_wrote_before_it_went_on(tmp_path):
    out, run = tmp_path / "weights.json", resume(tmp_path / "none", 0)._replace(generation=1)
    out.write_text(run.weights_file(), newline="")
    run.owning(out)._replace(optimizer=first_optimizer(1), generation=2).save(tmp_path / "run")
    assert resume(tmp_path / "run", 0).owning(out).written
    out.write_text("mine")
    assert not resume(tmp_path / "run", 0).owning(out).written


def test_a_move_does_not_depend_on_what_the_bot_was_asked_before():
    views = [game.view(game.to_move[0]) for game in one_of_each_step(Game.new(4, STANDARD, seed=2)).values()]
    hard = make_bot("hard:100")
    moves = [hard.choose(view, random.Random(1)) for view in views]
    assert [hard.choose(view, random.Random(1)) for view in reversed(views)] == moves[::-1]
