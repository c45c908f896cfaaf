import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands import bzzz

ROOT = Path(__file__).parents[2]


def test_training_does_not_replace_an_agent(tmp_path):
    (tmp_path / "agent.npz").write_text("mine")
    command = [sys.executable, ROOT / "examples" / "train.py", "--updates", "0"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, (tmp_path / "agent.npz").read_text()) == (2, "mine")
    assert "--overwrite" in done.stderr


@pytest.mark.slow
def test_a_short_training_learns_and_its_agent_plays_in_the_arena(tmp_path):
    settings = {"OMP_NUM_THREADS": "1", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, ROOT / "examples" / "train.py", "--updates", "100"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | settings, capture_output=True, text=True, check=True)
    early, late = map(float, re.findall(r"won ([\d.]+)%", done.stdout))
    assert late > early + 10
    bots = "examples.train:Agent,random,random,random"
    flags = ("--rules", "classic", "--bots", bots, "--games", 12)
    arena = bzzz("arena", *flags, "--seed", 1, "--jobs", 1, "--json", cwd=tmp_path, env=settings)
    assert arena.returncode == 0, arena.stderr
    assert json.loads(arena.stdout)["wins"][0] >= 9


@pytest.mark.slow
def test_a_little_distilling_beats_random_play(tmp_path):
    flags = ["--games", "12", "--teacher", "hard:2", "--epochs", "6", "--rated-games", "8"]
    said = subprocess.check_output([sys.executable, ROOT / "examples" / "distil.py", *flags], cwd=tmp_path, text=True)
    losses = [float(loss) for loss in re.findall(r"cross-entropy (\S+)", said)]
    assert losses[-1] < 0.9 * losses[0]
    assert int(re.search(r"against three random: it wins (\d+)%", said)[1]) >= 50
    assert "against three level:1" in said
