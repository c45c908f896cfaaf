"""One compiled entry point serves moves, hints and reviews."""

import subprocess
import sys

import numpy as np
import pytest
from numba.core import event

from bzzz import Game
from bzzz.bots import searching, warm_up
from bzzz.bots.hard.query import ANALYSE, EVALUATE, PLAY_OUT, SHORTFALL, query_about
from bzzz.bots.levels import Level
from bzzz.bots.runtime.intrinsics import compiled
from bzzz.bots.runtime.structs import copy_into
from bzzz.coach.hints import hint
from bzzz.coach.judge import judge
from bzzz.coach.review import review
from bzzz.game.base import state_of
from bzzz.rules import Rng, State, sample_move
from bzzz.rules.jit.compile import dtype_of
from tests.bots.playing import finished, one_of_each_step
from tests.bots.test_strength import matching_pennies
from tests.data import STANDARD


def test_once_hard_is_ready_no_hint_or_review_compiles_or_loads_anything():
    game = finished(matching_pennies(), ["easy"])
    warm_up("hard")
    with event.install_recorder("numba:compiler_lock") as recorder:
        hint(matching_pennies().view(0))
        review(game)
        judge(game, 2, game.moves[2])
    assert recorder.buffer == []


@pytest.mark.parametrize(("task", "moves"), [(EVALUATE, 0), (EVALUATE, 2), (SHORTFALL, 1), (PLAY_OUT, 1), (ANALYSE, 0)])
def test_a_query_has_the_same_answer_compiled_and_uncompiled(task, moves):
    steps, answered = one_of_each_step(Game.new(3, STANDARD, seed=6)), 0
    level = Level("hard", 2, temperature=0.05)
    for game in (steps["work"], steps["fist"]):
        config, state, seat, rng = game.ruleset.numbers, state_of(game), game.to_move[0], Rng(1)
        tried = [sample_move(config, state, seat, rng) for _ in range(moves)]
        plain, native, unasked = (query_about(task, *tried, searches=max(1, moves)) for _ in range(3))
        searching.run_uncompiled(level, config, state, seat, 5, plain)
        move = searching.run(level, config, state, seat, 5)
        searching.run(level, config, state, seat, 5, native)
        assert searching.run(level, config, state, seat, 5) == move
        assert plain == native
        answered += native != unasked
    assert answered


@compiled
def copy_first(states):
    copy_into(states[1], states[0])


def test_a_compiled_copy_fills_its_target_and_nothing_beyond_it():
    numbers = np.arange(3 * dtype_of(State).itemsize // 8).reshape(3, -1)
    expected = numbers[[0, 0, 2]]
    copy_first(numbers.view(dtype_of(State)).ravel())
    assert (numbers == expected).all()


@pytest.mark.parametrize("module", ["runtime.dispatch", "training.batches", "training.self_play"])
def test_whatever_compiles_a_bot_has_the_compiled_forms_when_imported_alone(module):
    code = f"import sys, bzzz.bots.{module}; print('bzzz.bots.runtime.intrinsics' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True\n"
