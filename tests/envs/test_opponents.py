"""Gymnasium's learner can play against a user's own bots and policies."""

import copy
import pickle
import random
import subprocess
import sys
import threading

import gymnasium
import numpy as np
import pytest

from bzzz import BzzzError, Game, Pass
from bzzz.bots import make_bot
from bzzz.bots.hard.weights import BUNDLED
from bzzz.envs import bzzz_v0
from tests.bots.pools import assert_none_left, faulty, plain, write_pool

COUNTING = '''
class Counting:
    """Its moves depend on how many it has made."""

    def __init__(self, checkpoint):
        with open(checkpoint) as file:
            self.made, self.stride = 0, int(file.read())

    def choose(self, view, rng):
        self.made += self.stride
        rng.seed(self.made)
        return view.sample_move(rng)
'''
POOL = """
format = 1
bots.counting = { class = "counting_bot:Counting", paths = { checkpoint = "stride.txt" } }
bots.retrained = { bot = "hard", budget = 2, weights = "weights.json" }
"""
FINISH = """
import pickle, sys
env = pickle.load(sys.stdin.buffer).unwrapped
while not env.step(env.action_masks().argmax())[2]: pass
print(len(env.game.moves), env.game.scores)
"""


class Locked:
    def __init__(self):
        self.lock = threading.Lock()

    def choose(self, view, rng):
        return view.sample_move(rng)


def finished(env):
    while not (last := env.step(env.unwrapped.action_masks().argmax()))[2]:
        pass
    assert "illegal_action" not in last[4]
    game = Game.from_record(env.unwrapped.record())
    assert game.over and game.scores == tuple(last[4]["scores"])
    return game


def played(env, seed=1):
    env.reset(seed=seed)
    return finished(env)


def test_names_classes_bots_and_policies_share_a_table_and_a_seed_repeats_it():
    bots = ["easy", f"{__name__}:Locked", make_bot("easy"), lambda _, mask: np.flatnonzero(mask)[-1]]
    env = bzzz_v0.gym_env(5, bots=bots, seat=2)
    game = played(env)
    assert game == played(env) != played(env, 2)
    assert [name.rpartition("_")[0] for name in game.players][2:] == ["player", "BuiltIn", "policy"]


def test_a_policy_is_shown_what_an_agent_in_its_seat_would_be():
    shown, aec = [], bzzz_v0.env(3)

    def policy(observation, mask):
        shown.append((observation.tolist(), mask.tolist()))
        action = mask.argmax()
        observation[:], mask[:] = 9, 1
        return action

    game, expected = played(bzzz_v0.gym_env(3, bots=policy)), []
    aec.reset(seed=1)
    while not aec.terminations["player_0"]:
        seen = aec.last()[0]
        if aec.agent_selection != "player_0":
            expected.append((seen["observation"].tolist(), seen["action_mask"].tolist()))
        aec.step(seen["action_mask"].argmax())
    assert shown == expected and aec.game.moves == game.moves


class Passing:
    def choose(self, view, rng):
        return Pass(view.seat)


@pytest.mark.parametrize("opponent", [Passing(), lambda *_: 0, lambda *_: 999])
def test_an_opponents_illegal_move_is_not_the_learners_forfeit(opponent):
    env = bzzz_v0.gym_env(ruleset="duel", bots=opponent)
    with pytest.raises(BzzzError, match="in seat 1 gave no legal move"):
        played(env)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_has_opponents_of_its_own(copier):
    class Local:
        rng = None

        def __call__(self, observation, mask):
            self.rng = self.rng or random.Random(0)
            return self.rng.choice(np.flatnonzero(mask))

    env = bzzz_v0.gym_env(bots=[Local(), f"{__name__}:Locked", lambda _, mask: mask.argmax() % env.action_space.n])
    env.reset(seed=0)
    for _ in range(20):
        env.step(env.action_masks().argmax())
    assert finished(copier(env)) == finished(env)


def test_a_pools_bots_play_on_in_another_process_after_its_files_have_gone(tmp_path):
    (tmp_path / "counting_bot.py").write_text(COUNTING)
    (tmp_path / "weights.json").write_bytes(BUNDLED.read_bytes())
    (tmp_path / "stride.txt").write_text("3")
    (tmp_path / "pool.toml").write_text(POOL)
    bots = ["counting", "retrained", lambda _, mask: mask.argmax()]
    env = gymnasium.make("bzzz-v0", bots=bots, pool=tmp_path / "pool.toml")
    for name in ("pool.toml", "weights.json", "stride.txt"):
        (tmp_path / name).unlink()
    env.reset(seed=0)
    for _ in range(20):
        env.step(env.unwrapped.action_masks().argmax())
    done = subprocess.run([sys.executable, "-c", FINISH], input=pickle.dumps(env), capture_output=True, check=False)
    game = finished(env)
    assert done.stdout.decode().strip() == f"{len(game.moves)} {game.scores}", done.stderr.decode()
    assert game.players[1:3] == ("counting_1", "retrained_2")
    assert played(env, 0) == game, "each game has a new bot"


def test_a_command_plays_on_in_a_copy_and_close_ends_its_processes(tmp_path):
    env = gymnasium.make("bzzz-v0", bots=["x", "easy", "x"], pool=write_pool(tmp_path, x=plain()))
    game = played(env)
    assert game == played(env) != played(env, 2)
    assert len((tmp_path / "pids").read_text().split()) == 2, "each seat's process serves game after game"
    env.reset(seed=1)
    for _ in range(20):
        env.step(env.unwrapped.action_masks().argmax())
    twin = pickle.loads(pickle.dumps(env))
    assert finished(twin) == game == finished(env)
    env.close()
    twin.close()
    assert_none_left(tmp_path)


def test_a_command_that_fails_is_named_and_leaves_no_process(tmp_path):
    env = bzzz_v0.gym_env(ruleset="duel", bots="x", pool=write_pool(tmp_path, x=faulty("dies")))
    with pytest.raises(BzzzError, match=r"x.* in seat 1 gave no legal move.*status 3"):
        played(env)
    assert_none_left(tmp_path)
