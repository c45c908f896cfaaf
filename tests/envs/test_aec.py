import copy
import pickle
import random
import subprocess
import sys

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, bombardment_test, render_test, seed_test

from bzzz import BzzzError, Game, IllegalMove, Pass
from bzzz.envs import bzzz_v0
from tests.commands import bzzz
from tests.envs.playing import SETTINGS, play_until, turns


def started(seed=0, **options):
    env = bzzz_v0.env(**options)
    env.reset(seed=seed)
    return env


def rest_of_game(env, seed=0):
    return [(seen["observation"].tobytes(), action) for seen, action in turns(env, random.Random(seed))]


@SETTINGS
@pytest.mark.filterwarnings("ignore:Observations between agents are different classes")  # it compares with the dict
@pytest.mark.filterwarnings("error::UserWarning")
def test_it_passes_pettingzoos_own_tests(setting):
    api_test(bzzz_v0.env(**setting), num_cycles=1000)
    seed_test(lambda: bzzz_v0.env(**setting))
    bombardment_test(bzzz_v0.env(**setting), cycles=200)
    render_test(lambda **options: bzzz_v0.env(**setting, **options))


def test_pettingzoos_registry_makes_it():
    assert pettingzoo.make("aec", "bzzz_v0", players=3).possible_agents == ["player_0", "player_1", "player_2"]


@SETTINGS
@pytest.mark.parametrize("reward", ["win", "margin"])
def test_a_game_replays_to_the_same_scores_and_pays_at_its_end_alone(setting, reward):
    env = started(5, reward=reward, **setting)
    for _ in turns(env, random.Random(1)):
        assert not any(env.rewards.values())
        assert env.agent_selection == f"player_{env.game.to_move[0]}"
    game, paid, scores = Game.from_record(env.record()), [], []
    for _ in env.agent_iter():
        seen, earned, terminated, truncated, info = env.last()
        assert terminated and not truncated and not seen["action_mask"].any()
        paid.append(earned)
        scores.append(info["score"])
        env.step(None)
    assert game.over and tuple(scores) == game.scores
    won = [(seat in game.winners) / len(game.winners) for seat in range(len(scores))]
    own = np.array(scores if reward == "margin" else won)
    assert paid == pytest.approx(own - (own.sum() - own) / (len(own) - 1))
    assert sum(paid) == pytest.approx(0)


def test_the_command_line_replays_an_agents_game(tmp_path):
    env = started()
    rest_of_game(env)
    env.game.save(tmp_path / "game.json")
    assert '"step":"over"' in bzzz("replay", tmp_path / "game.json", "--json").stdout.replace(" ", "")


def test_a_player_who_has_passed_is_not_terminated():
    env = started()
    play_until(env, random.Random(0), lambda game: game.step == "work" and isinstance(game.last_move, Pass))
    assert env.agents == env.possible_agents and not any(env.terminations.values())


def test_a_seed_gives_the_same_game_whatever_was_played_before():
    env = started(7)
    assert env.game == Game.new(env.possible_agents, env.encoding.ruleset, seed=7).roll()
    first = rest_of_game(env)
    env.reset()
    second = rest_of_game(env)
    env.reset(seed=8)
    env.step(1)
    env.reset(seed=np.int64(7), options={"unknown": 1})
    assert rest_of_game(env) == first != second
    env.reset()
    assert rest_of_game(env) == second


def test_unseeded_environments_play_different_games():
    assert rest_of_game(started(None)) != rest_of_game(started(None))


@pytest.mark.parametrize("end", [0, -1], ids=["lowest action", "highest action"])
def test_stubborn_play_ends(end):
    env = started()
    for _ in env.agent_iter(10_000):
        seen, _, terminated, *_ = env.last()
        env.step(None if terminated else np.flatnonzero(seen["action_mask"])[end])
    assert env.game.over and not env.agents


@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_its_own_way_from_the_middle_of_a_move(copier):
    env = started()
    play_until(env, random.Random(0), lambda game: game.round == 2 and game.step == "propose")
    env.step(np.flatnonzero(env.last()[0]["action_mask"])[1])
    twin, before = copier(env), env.record()
    played = rest_of_game(twin)
    assert env.record() == before and not env.terminations["player_0"]
    assert rest_of_game(env) == played and env.record() == twin.record()


def test_a_pickled_environment_plays_on_in_another_process():
    env = bzzz_v0.gym_env(bots="easy")
    env.reset(seed=3)
    script = """if True:
        import pickle, sys
        env = pickle.load(sys.stdin.buffer)
        while not env.step(env.action_masks().argmax())[2]: pass
        print(env.game.scores)
    """
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(env), capture_output=True, check=True)
    while not env.step(env.action_masks().argmax())[2]:
        pass
    assert done.stdout.decode().strip() == str(env.game.scores)


def test_every_illegal_action_is_refused_and_changes_nothing():
    env, twin = started(), started()
    for number, (seen, _) in enumerate(turns(env, random.Random(0))):
        if number < 100:
            for action in (*np.flatnonzero(seen["action_mask"] == 0), -1, len(seen["action_mask"]), 10**30):
                with pytest.raises(IllegalMove):
                    env.step(action)
    rest_of_game(twin)
    assert env.record() == twin.record()


def test_a_refusal_names_the_action_and_the_legal_ones():
    with pytest.raises(IllegalMove, match=r"Action 0 \(pass\) is not legal now.* 1 \(assign more honey\)"):
        started().step(0)


@pytest.mark.parametrize("action", [1.0, "1", None, True, [1], np.float32(1), np.True_])
def test_what_is_not_a_whole_number_is_not_an_action(action):
    with pytest.raises(TypeError, match="whole number"):
        started().step(action)


@pytest.mark.parametrize("kind", [np.int32, np.uint8, np.int64, np.array])
def test_numpys_whole_numbers_are_actions(kind):
    env = started()
    env.step(kind(1))
    assert env.game.step == "propose"


def test_changing_an_observation_changes_nothing_else():
    env = started()
    seen = env.last()[0]
    seen["action_mask"][:], seen["observation"][:] = 1, 9
    assert env.observation_space("player_0").contains(env.last()[0])
    with pytest.raises(IllegalMove):
        env.step(0)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"players": 2}, "3, 4, 5"),
        ({"ruleset": "standrad"}, "standard"),
        ({"reward": "points"}, "margin"),
        ({"render_mode": "svg"}, "rgb_array"),
    ],
)
def test_a_bad_option_is_explained(options, words):
    with pytest.raises((BzzzError, ValueError), match=words):
        bzzz_v0.env(**options)


@pytest.mark.parametrize("call", [lambda env: env.step(1), lambda env: env.last(), lambda env: env.record()])
def test_it_asks_to_be_reset_first(call):
    with pytest.raises((AttributeError, RuntimeError), match="reset"):
        call(bzzz_v0.env())


def test_the_picture_and_the_text_follow_the_game(capsys):
    pictures, text, human = (started(render_mode=mode) for mode in ("rgb_array", "ansi", "human"))
    before, words = pictures.render(), text.render()
    assert capsys.readouterr().out.strip() == words.strip() and "player_3" in words
    for env in (pictures, text, human):
        env.step(1)
    assert capsys.readouterr().out.strip() == text.render().strip() != words.strip()
    assert before.shape == (600, 800, 3) and 0 < (pictures.render() != before).any(2).mean() < 0.1
