"""Episodes that start from a record, and PettingZoo's global state."""

import pickle
import random

import numpy as np
import pytest

from bzzz import Fist, Game, Group
from bzzz.envs import bzzz_v0
from tests.data import DUEL, STANDARD
from tests.envs.playing import any_legal, turns
from tests.strategies import random_play

MOMENTS = list(random_play(Game.new(["Ana", "Luis", "Marta"], STANDARD, seed=1)))


def with_secrets():
    """Makes two games that differ in the deck to come, and in the fist that the last seat has closed."""
    game = next(game for game in MOMENTS if game.step == "fist" and any(game.group_bounds(2) or ()))
    other = game.view(0).imagine(1)
    assert other.record()["deck"] != game.record()["deck"]
    return game.play(Fist(2, Group())), other.play(Fist(2, game.group_bounds(2)))


@pytest.mark.parametrize("step", ["roll", "respond", "choose", "work", "fist", "leave"])
def test_an_episode_goes_on_from_a_record_with_its_deck_and_the_seeds_rolls(step):
    start, env = [game for game in MOMENTS if game.step == step][3], bzzz_v0.env(3, STANDARD)
    env.reset(seed=5, options={"record": start.record()})
    env = pickle.loads(pickle.dumps(env))
    list(turns(env, random.Random(0)))
    game = Game.from_record(start.record(), seed=5)
    for move in env.game.moves[len(start.moves) :]:
        game = game.roll() if game.step == "roll" else game.play(move)
    assert game == env.game and game.over and game.scores == tuple(info["score"] for info in env.infos.values())
    env.reset(seed=5)
    assert env.game == Game.new(env.possible_agents, STANDARD, seed=5).roll()


def test_a_records_deck_and_closed_fists_show_to_nobody_else():
    envs = [bzzz_v0.env(3, STANDARD, "ansi") for _ in range(2)]
    for env, game in zip(envs, with_secrets(), strict=True):
        env.reset(seed=0, options={"record": game})
    first, second = envs
    while first.game.step == "fist":
        alike = [np.array_equal(*(env.observe(agent)["observation"] for env in envs)) for agent in first.agents]
        assert alike == [True, True, False] and (first.render(), first.infos) == (second.render(), second.infos)
        action = first.last()[0]["action_mask"].argmax()
        for env in envs:
            env.step(action)
    assert first.game.position.sky != second.game.position.sky


def test_gymnasium_starts_from_a_file_and_its_opponents_see_no_secret(tmp_path):
    seen = []
    for game in with_secrets():
        game.save(tmp_path / "game.json")
        shown = []
        env = bzzz_v0.gym_env(3, STANDARD, seat=1, bots=lambda o, mask, to=shown: to.append(o) or mask.argmax())
        observation, info = env.reset(seed=0, options={"record": tmp_path / "game.json"})
        assert env.game.moves[: len(game.moves)] == game.moves and env.game.to_move == (1,)
        seen.append([each.tolist() for each in (*shown, observation, info["action_mask"])])
    assert seen[0] == seen[1] and len(seen[0]) > 2
    rng = random.Random(0)
    while not env.step(any_legal(env.action_masks(), rng))[2]:
        pass
    assert Game.from_record(env.record()).over and env.game.players == ("Ana", "Luis", "Marta")


@pytest.mark.parametrize(
    ("game", "words"),
    [(MOMENTS[-1], "is over"), (Game.new(4, STANDARD), "4 players"), (Game.new(2, DUEL), "2 players")],
)
def test_a_record_that_does_not_fit_is_refused_and_changes_nothing(game, words):
    env = bzzz_v0.env(3, STANDARD)
    env.reset(options={"record": MOMENTS[9]})
    with pytest.raises(ValueError, match=words):
        env.reset(options={"record": game})
    assert env.game == MOMENTS[9]


def test_other_rules_and_a_game_with_no_turn_left_for_the_learner_are_refused():
    with pytest.raises(ValueError, match="other rules"):
        bzzz_v0.env(3).reset(options={"record": MOMENTS[9]})
    env = bzzz_v0.gym_env(3, STANDARD, seat=(MOMENTS[-2].to_move[0] + 1) % 3, bots="random")
    with pytest.raises(ValueError, match="had a turn"):
        env.reset(options={"record": MOMENTS[-2]})


def test_the_state_is_every_agents_observation():
    env = bzzz_v0.env(3, STANDARD)
    with pytest.raises(RuntimeError, match="reset"):
        env.state()
    env.reset(options={"record": with_secrets()[1]})
    for _ in turns(env, random.Random(0)):
        assert env.state() in env.state_space
        assert np.array_equal(env.state().reshape(3, -1), [env.observe(agent)["observation"] for agent in env.agents])
