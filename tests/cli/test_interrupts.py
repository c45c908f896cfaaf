"""Ctrl-C, sent at exact moments by the command's own process."""

import os
import signal
import subprocess
import sys

import pytest

from bzzz import Game
from tests.commands import bzzz

AT_IMPORT = """
import runpy, signal, sys
module, sys.argv[1:] = sys.argv[1], sys.argv[2:]
sys.addaudithook(lambda event, about: event == "import" and about[0] == module and signal.raise_signal(signal.SIGINT))
runpy.run_module("bzzz", run_name="__main__")
"""

ENDLESS_BOT = """
import os, signal, threading, time
import numba, numpy as np

@numba.njit(nogil=True)
def think(flag):
    flag[0] = 1
    while np.random.random() < 2:
        pass

def press(flag):
    while not flag[0]:
        time.sleep(0.01)
    for _ in range(int(os.environ.get("PRESSES", 1))):
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(0.05)

class Bot:
    def choose(self, view, rng):
        flag = np.zeros(1)
        threading.Thread(target=press, args=(flag,), daemon=True).start()
        think(flag)
"""


def as_from_a_shell():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize(
    "module", ["bzzz.interrupts", "typer", "pydantic", "bzzz.game.game", "bzzz.lab.run.plan", "numpy"]
)
def test_ctrl_c_during_an_import_is_quiet(module):
    program = [sys.executable, "-c", AT_IMPORT, module, "simulate"]
    done = subprocess.run(program, capture_output=True, text=True, preexec_fn=as_from_a_shell, timeout=300, check=False)
    assert (done.returncode, done.stderr.strip()) == (130, "")


@pytest.fixture
def endless(tmp_path):
    (tmp_path / "endless.py").write_text(ENDLESS_BOT)
    Game.new(seed=1).roll().save(tmp_path / "game.json")
    return {"cwd": tmp_path, "preexec_fn": as_from_a_shell, "timeout": 120}


def test_ctrl_c_stops_a_hint_in_compiled_code(endless):
    assert bzzz("hint", "game.json", "--bot", "endless:Bot", **endless).returncode == 130


@pytest.mark.parametrize("presses", ["1", "3"])
def test_ctrl_c_stops_a_study_in_compiled_code(endless, presses):
    assert bzzz("simulate", "--bots", "endless:Bot", "--jobs", 1, env={"PRESSES": presses}, **endless).returncode == 130


def test_ctrl_c_saves_a_game_whose_bot_is_in_compiled_code(endless, tmp_path):
    done = bzzz("play", "--bots", "endless:Bot", input="1\n2\n3\n4\n5\n6\neven\n" * 9, **endless)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Saved. To go on: bzzz play bzzz-game-1.json")
    assert Game.load(tmp_path / "bzzz-game-1.json").moves


def test_ctrl_c_while_a_studys_workers_start_is_quiet(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, signal, sys\nif '--multiprocessing-fork' in sys.argv:\n    os.killpg(0, signal.SIGINT)\n"
    )
    (tmp_path / "mine.py").write_text("class Bot:\n    def choose(self, view, rng): return view.sample_move(rng)")
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    flags = ("--bots", "mine:Bot", "--jobs", 2)
    done = bzzz("simulate", *flags, env={"PYTHONPATH": path}, preexec_fn=as_from_a_shell, start_new_session=True)
    assert done.returncode == 130
