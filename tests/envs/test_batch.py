import copy
import pickle

import numpy as np
import pytest

from bzzz import Game, IllegalMove
from bzzz.envs import bzzz_v0
from tests.envs.playing import SETTINGS, batch_actions, same


@SETTINGS
def test_each_row_plays_as_the_aec_environment_does_game_after_game(setting):
    batch, env, rng = bzzz_v0.batch_env(3, records=True, **setting), bzzz_v0.env(**setting), np.random.default_rng(0)
    step, ended = batch.reset([10, 11, 12]), 0
    env.reset(seed=11)
    while ended < 2:
        seen = env.last()[0]
        assert env.agent_selection == f"player_{step.seat[1]}"
        assert same((step.observation[1], step.action_mask[1]), seen.values())
        actions = batch_actions(step, rng)
        step = batch.step(actions.astype(np.int32))
        env.step(actions[1])
        assert step.terminated[1] == env.terminations["player_0"]
        assert step.rewards[1].tolist() == list(env.rewards.values())
        assert tuple(step.scores[1]) == env.game.scores
        if step.terminated[1]:
            assert batch.record(1) == env.record()
            env.reset()
            ended += 1


@pytest.mark.parametrize("bots", [{0: "easy", 2: "random"}, {3: "level:1", 0: "random", 1: "easy"}])
def test_bots_play_their_seats_and_the_games_replay_to_the_same_scores(bots):
    env, rng, ended = bzzz_v0.batch_env(4, bots=bots, records=True), np.random.default_rng(0), 0
    step = env.reset(0)
    while ended < 6:
        assert not set(step.seat) & set(bots)
        step = env.step(batch_actions(step, rng))
        for row in np.flatnonzero(step.terminated):
            game = Game.from_record(env.record(row))
            assert game.over and game.scores == tuple(step.scores[row])
            assert step.rewards[row].argmax() == game.winners[0] and step.rewards[row].sum() == pytest.approx(0)
            ended += 1


def test_each_bot_sits_where_it_was_put():
    env, rng = bzzz_v0.batch_env(64, 3, bots={2: "easy", 0: "random"}, reward="margin"), np.random.default_rng(0)
    step, total = env.reset(0), np.zeros(3)
    for _ in range(400):
        step = env.step(batch_actions(step, rng))
        total += step.rewards.sum(0)
    assert total[2] > 0 > total[0]


def lowest_play(env, step, count):
    steps = [step]
    for _ in range(count):
        steps.append(env.step(steps[-1].action_mask.argmax(1)))
    return steps


def test_a_seed_gives_the_same_games_in_a_batch_of_any_size_and_after_another_reset():
    small, large = (bzzz_v0.batch_env(games, bots={1: "easy"}) for games in (2, 9))
    first = lowest_play(small, small.reset(5), 900)
    assert any(step.terminated.any() for step in first)
    assert all(map(same, first, lowest_play(small, small.reset(np.int32(5), options={"unknown": 1}), 900)))
    among_more = lowest_play(large, large.reset(5), 900)
    assert all(same(few, (array[:2] for array in many)) for few, many in zip(first, among_more, strict=True))


def test_neighbouring_seeds_share_no_game():
    env = bzzz_v0.batch_env(8)
    ends = [lowest_play(env, env.reset(seed), 200)[-1].observation for seed in (0, 1)]
    assert len(np.unique(np.concatenate(ends), axis=0)) == 16


@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_its_own_way(copier):
    env = bzzz_v0.batch_env(4, bots={1: "easy"})
    step = lowest_play(env, env.reset(0), 30)[-1]
    twin = copier(env)
    assert all(map(same, lowest_play(twin, step, 100), lowest_play(env, step, 100)))


@pytest.mark.parametrize("illegal", [0, -1, 10**6])
def test_one_illegal_action_is_named_and_no_game_changes(illegal):
    env, twin = bzzz_v0.batch_env(3), bzzz_v0.batch_env(3)
    env.reset(0).action_mask[:] = 1
    twin.reset(0)
    with pytest.raises(IllegalMove, match="Game 2: "):
        env.step([1, 1, illegal])
    assert env.moves == 0 and same(env.step([1, 1, 1]), twin.step([1, 1, 1])) and env.moves == 3


def test_moves_counts_whole_moves_and_no_rolls():
    env, rng = bzzz_v0.batch_env(1, records=True), np.random.default_rng(0)
    step = env.reset(0)
    while not step.terminated[0]:
        step = env.step(batch_actions(step, rng))
    assert env.moves == sum(move["move"] != "roll" for move in env.record(0)["moves"])


def test_misuse_is_explained():
    env = bzzz_v0.batch_env(2, records=True)
    with pytest.raises(RuntimeError, match="reset"):
        env.step([1, 1])
    with pytest.raises(ValueError, match="2 games and 3 seeds"):
        env.reset([1, 2, 3])
    env.reset()
    with pytest.raises(TypeError, match="whole numbers"):
        env.step([1.0, 1.0])
    for actions in ([1], [[1], [1]], np.zeros(0, int)):
        with pytest.raises(ValueError, match="shape"):
            env.step(actions)
    with pytest.raises(RuntimeError, match="no game has ended"):
        env.record(0)
    with pytest.raises(RuntimeError, match="records=True"):
        bzzz_v0.batch_env(2).record(0)
    with pytest.raises(ValueError, match="1 or more"):
        bzzz_v0.batch_env(0)
    with pytest.raises(ValueError, match="built-in"):
        bzzz_v0.batch_env(2, bots={1: "my:Bot"})
    with pytest.raises(ValueError, match="cannot start from a record"):
        env.reset(options={"record": Game.new()})
    for bots, words in (({4: "easy"}, "0 to 3"), (["easy"], "maps"), (dict.fromkeys(range(4), "easy"), "free")):
        with pytest.raises(ValueError, match=words):
            bzzz_v0.batch_env(2, bots=bots)
