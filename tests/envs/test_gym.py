import copy
import random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from bzzz import BzzzError, Game, IllegalMove, Roll
from bzzz.envs import bzzz_v0
from tests.envs.playing import SETTINGS, any_legal


def play_out(env, seed=0):
    rng = random.Random(seed)
    while True:
        observation, reward, terminated, truncated, info = env.step(np.int32(any_legal(env.action_masks(), rng)))
        assert observation in env.observation_space and not truncated
        assert np.array_equal(info["action_mask"], env.action_masks())
        if terminated:
            return observation, reward, info
        assert reward == 0 and env.seat in env.game.to_move


@SETTINGS
@pytest.mark.filterwarnings("error::UserWarning")
def test_it_passes_gymnasiums_own_check(setting):
    check_env(gymnasium.make("bzzz-v0", **setting).unwrapped)


@pytest.mark.parametrize("seat", [0, 2])
def test_a_game_replays_to_the_same_scores_and_ends_as_the_learner_sees_it(seat):
    env = bzzz_v0.gym_env(3, bots=["random", "easy"], seat=seat, reward="margin")
    env.reset(seed=1, options={"unknown": 1})
    observation, reward, info = play_out(env)
    game = Game.from_record(env.record())
    assert game.over and game.scores == tuple(info["scores"])
    assert reward == game.scores[seat] - (sum(game.scores) - game.scores[seat]) / 2
    assert env.encoding.split(observation)["seats"][0, 5] * 64 == game.scores[seat]
    assert [name.split("_")[0] for name in game.players if name != f"player_{seat}"] == ["random", "easy"]


def test_a_seed_repeats_the_bots_play_and_other_bots_meet_the_same_dice():
    def played(env):
        env.reset(seed=4)
        play_out(env)
        return env.game

    env = bzzz_v0.gym_env()
    first, again, other = played(env), played(env), played(bzzz_v0.gym_env(bots="random"))
    assert first == again and first.moves != other.moves
    rolls = [[move for move in game.moves if isinstance(move, Roll)] for game in (first, other)]
    assert all(one == two for one, two in zip(*rolls, strict=False))
    assert first.record()["deck"] == other.record()["deck"]


@pytest.mark.parametrize(("reward", "worst"), [("win", -1), ("margin", -500)])
def test_a_masked_action_forfeits_the_game_and_says_so(reward, worst, caplog):
    env = bzzz_v0.gym_env(reward=reward)
    env.reset(seed=0)
    _, paid, terminated, _, info = env.step(env.action_masks().argmin())
    assert terminated and paid < worst and "not legal now" in info["illegal_action"]
    assert "forfeits" in caplog.text and not env.action_masks().any()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_an_action_outside_the_space_raises():
    env = bzzz_v0.gym_env()
    env.reset(seed=0)
    with pytest.raises(IllegalMove, match="no action -1"):
        env.step(-1)
    assert env.action_masks().any()


def test_a_copy_goes_its_own_way():
    env = bzzz_v0.gym_env()
    env.reset(seed=0)
    twin, before = copy.copy(env), env.record()
    play_out(twin)
    assert env.record() == before
    play_out(env)
    assert env.record() == twin.record()


def test_gymnasiums_vector_environment_runs_it():
    envs = gymnasium.make_vec("bzzz-v0", 3, bots="random")
    _, info = envs.reset(seed=0)
    ended = 0
    for _ in range(600):
        *_, terminated, _, info = envs.step(info["action_mask"].argmax(1))
        assert "illegal_action" not in info
        ended += terminated.sum()
    assert ended >= 3


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seat": 4}, "0 to 3"),
        ({"bots": ["easy"]}, "list of 3"),
        ({"bots": "esay"}, "easy"),
        ({"bots": "my:Bot"}, "No module named"),
        ({"bots": 7}, "a name, a bot"),
        ({"bots": random.Random}, r"give Random\(\)"),
    ],
)
def test_a_bad_option_is_explained(options, words):
    with pytest.raises((BzzzError, ValueError), match=words):
        bzzz_v0.gym_env(**options)
