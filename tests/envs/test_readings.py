"""The environments follow the other readings of the rules."""

import os
import random
import subprocess
import sys
import tracemalloc

import numpy as np
import pyspiel
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

from bzzz import Game, Ruleset
from bzzz.envs import bzzz_v0, openspiel
from tests.data import FOLDER, STANDARD
from tests.envs.longest_games import trim_slowly
from tests.envs.playing import turns

EVERY_READING = {
    "share_out": {"answers": "until-all-pass", "next": "after-taker"},
    "comb": {
        "cells": 2,
        "prizes": [12, 6],
        "later": [{"cells": 4, "prizes": [8, 4]}],
        "last": "closes",
        "ties": "shared",
        "unfinished": "pays",
    },
    "branch": {"spaces": [0, 0, 1, 0], "prizes": [15, 8, 3], "ties": "shared"},
    "game": {"max_rounds": 3},
}


def variant(**changes):
    return Ruleset.from_json(Ruleset.load(STANDARD).to_json() | changes)


@pytest.mark.parametrize(
    ("changes", "added"),
    [
        ({"share_out": {"answers": "once"}, "comb": {"cells": 4, "prizes": [1], "ties": "shared"}}, []),
        ({"share_out": {"next": "after-taker"}}, ["proposer"]),
        ({"comb": {"cells": 4, "prizes": [1], "last": "closes"}}, ["combs_finished"]),
        ({"comb": {"cells": 4, "prizes": [], "later": [{"cells": 6, "prizes": []}]}}, ["combs_finished", "more_cells"]),
        ({"branch": {"spaces": [0, 0], "prizes": [9]}}, ["branch_bees", "branch_prizes"]),
    ],
)
def test_a_reading_adds_only_the_fields_that_it_needs_and_at_the_end(changes, added):
    plain, other = bzzz_v0.Encoding(4, STANDARD), bzzz_v0.Encoding(4, variant(**changes))
    assert list(other.fields) == [*plain.fields, *added] and other.actions == plain.actions
    assert plain.fields.items() <= other.fields.items()


def test_the_added_fields_hold_what_the_manual_says_and_a_closed_comb_is_masked():
    env, met = bzzz_v0.env(4, variant(**EVERY_READING | {"game": {"max_rounds": 6}})), set()
    to_comb = [name.endswith(" comb") for name in env.encoding.actions]
    env.reset(seed=1)
    for seen, _ in turns(env, random.Random(0)):
        position, fields = env.game.position, env.encoding.split(seen["observation"])
        order = [(position.to_move[0] + row) % 4 for row in range(4)]

        def flags(holders, rows, order=order):
            return [[holder == seat for seat in order] for holder in (*holders, *[None] * (rows - len(holders)))]

        assert seen in env.observation_space(env.agent_selection)
        assert fields["proposer"].tolist() == [seat == position.proposer for seat in order]
        assert fields["combs_finished"].tolist() == [count == position.combs_finished for count in range(3)]
        assert [*fields["comb"].tolist(), *fields["more_cells"].tolist()] == flags(position.comb, 4)
        assert fields["branch_bees"].tolist() == flags(position.branch, 4)
        bees = [position.branch.count(seat) for seat in order]
        for own, prize in zip(bees, fields["branch_prizes"] * 8, strict=True):
            ranks = [15, 8, 3, 0][sum(other > own for other in bees) :][: bees.count(own)]
            assert prize == (sum(ranks) // len(ranks) if own else 0)
        if position.step == "work" and seen["action_mask"].sum() > 1:
            assert seen["action_mask"][to_comb].any() == (position.combs_finished < 2)
            met |= {position.combs_finished, *(name for name, field in fields.items() if field.any())}
    assert met >= {0, 1, 2, "more_cells", "branch_prizes"}


@pytest.mark.filterwarnings("ignore:Observations between agents are different classes")
def test_the_libraries_own_checks_pass_with_every_reading():
    ruleset = variant(**EVERY_READING)
    api_test(bzzz_v0.env(3, ruleset), num_cycles=100)
    check_env(bzzz_v0.gym_env(5, ruleset), skip_render_check=True)
    pyspiel.random_sim_test(openspiel.load_game(4, ruleset, reward="margin"), 1, serialize=True, verbose=False)


def test_openspiels_longest_game_has_room_for_the_slowest_trimming():
    game = openspiel.load_game(5, variant(**EVERY_READING | {"game": {"max_rounds": 1}}))
    state, once = game.new_initial_state(), variant(game={"max_rounds": 1})
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(state.legal_actions()[-1])
        else:
            observation, mask = np.array([state.observation_tensor()]), np.array([state.legal_actions_mask()])
            state.apply_action(trim_slowly(game.encoding, observation, mask)[0])
    assert Game.from_record(state.record()).over
    assert openspiel.load_game(5, once).max_game_length() < len(state.history()) <= game.max_game_length()


@pytest.mark.slow
def test_the_longest_share_outs_overflow_nothing_and_their_records_open(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.envs.longest_games", tmp_path],
        cwd=FOLDER.parents[1],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr


def test_a_batch_keeps_no_room_for_the_longest_game():
    limits = {"tokens": dict.fromkeys(("white", "yellow", "lilac"), 20), "dice": [[20], [20]]}
    ruleset = variant(**EVERY_READING | limits | {"game": {"max_rounds": 100}})
    tracemalloc.start()
    bzzz_v0.batch_env(1024, 5, ruleset, records=True)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 64 << 20
