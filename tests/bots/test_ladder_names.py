"""`level:NUMBER`, wherever a bot is named."""

import pickle
import random
import shutil

import pytest

from bzzz import BadFile, BzzzError, Game
from bzzz.bots import Pool, make_bot
from bzzz.bots.hard.weights import BUNDLED
from bzzz.bots.levels import LADDER, NAMES, NUMBERED, level_below, read_level
from bzzz.bots.names import bot_title
from bzzz.bots.registry import level_of, uncompiled
from bzzz.envs import bzzz_v0
from tests.bots.playing import one_of_each_step
from tests.bots.pools import write_pool
from tests.commands import bzzz


def test_the_last_level_is_hard():
    assert list(map(read_level, NUMBERED)) == list(map(read_level, LADDER))


def test_only_the_top_level_waits_for_the_compiler():
    assert [name for name in (*NAMES, *NUMBERED) if read_level(name).needs_compiler] == ["hard", NUMBERED[-1]]


@pytest.mark.parametrize("spec", ["medium", "medium:20"])
def test_medium_is_level_4(spec):
    assert (read_level(spec), bot_title(spec, "es")) == (read_level("level:4"), "nivel 4")


def test_a_wrong_name_is_told_of_the_levels():
    with pytest.raises(BzzzError, match=f"level:1 to {NUMBERED[-1]}.*Did you mean .level:3"):
        make_bot("level3")


@pytest.mark.parametrize("spec", ["level:1", "level:7"])
def test_uncompiled_a_level_makes_the_very_moves_that_it_makes_compiled(spec):
    bots = uncompiled(read_level(spec)), make_bot(spec)
    for seed, game in enumerate(one_of_each_step(Game.new(3, seed=6)).values()):
        plain, compiled = (bot.choose(game.view(game.to_move[0]), random.Random(seed)) for bot in bots)
        assert plain == compiled


def test_the_level_below_is_a_whole_step_down():
    def below(spec):
        return level_below(read_level(spec))

    assert list(map(below, ("random", "easy", "medium", "medium:5"))) == [None, "random", "level:3", "level:3"]
    assert list(map(below, NUMBERED)) == ["random", *LADDER[:-1]]
    assert below(f"hard:{read_level('hard').budget - 1}") == LADDER[-3]
    assert LADDER.index(below("hard:1")) <= LADDER.index(below("hard:8")) < len(LADDER) - 2


def test_a_pool_takes_a_level_with_weights_and_cannot_shadow_one_or_change_its_budget(tmp_path):
    bots = {"mine": {"bot": "level:3", "weights": str(BUNDLED)}, "level 3": {"bot": "easy"}}
    pool = Pool.load(write_pool(tmp_path, **bots))
    assert level_of("level:3", pool) == read_level("level:3")
    assert level_of("mine", pool) == read_level("level:3")._replace(weights=BUNDLED)
    with pytest.raises(BadFile, match="name has 1 to"):
        Pool.load(write_pool(tmp_path, **{"level:3": {"bot": "easy"}}))
    with pytest.raises(BadFile, match="given twice"):
        Pool.load(write_pool(tmp_path, mine={"bot": "level:3", "budget": 777}))


def test_the_arena_seats_levels():
    done = bzzz("arena", "--bots", "level:3,level:1,easy", "--games", 3, "--jobs", 1)
    assert done.returncode == 0
    assert "level:3" in done.stdout


@pytest.mark.slow
def test_an_environment_keeps_a_levels_noise_with_weights_of_its_own_and_in_a_copy(tmp_path):
    def moves(bot, pool=None):
        env = pickle.loads(pickle.dumps(bzzz_v0.batch_env(1, 3, bots={1: bot, 2: bot}, records=True, pool=pool)))
        step = env.reset(0)
        while not step.terminated[0]:
            step = env.step(step.action_mask.argmax(1))
        return env.record(0)["moves"]

    shutil.copy(BUNDLED, tmp_path / "copy.json")
    pool = write_pool(tmp_path, mine={"bot": "level:1", "weights": "copy.json"})
    assert moves("mine", pool) == moves("level:1") != moves(f"hard:{read_level('level:1').budget}")
