"""Plays games for the checks."""

import json
import os
import random
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bzzz import Game, Ruleset
from bzzz.bots import make_bot

SEED = 1
ROOT = Path(__file__).parents[2]
SPRAWL = str(ROOT / "tests" / "data" / "rulesets" / "sprawl.toml")
RELEASE_FOLDER = ROOT / "build" / "release"
_RELEASE = "db5122c"


class Rate(NamedTuple):
    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.1%} ({self.low:.1%} to {self.high:.1%})"


def released_source() -> Path:
    """Unpacks the last release from the history, and returns its `src`."""
    RELEASE_FOLDER.mkdir(parents=True, exist_ok=True)
    archive = RELEASE_FOLDER / "src.zip"
    subprocess.run(["git", "archive", "-o", archive, _RELEASE, "src"], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, RELEASE_FOLDER)
    return RELEASE_FOLDER / "src"


def lab(command: str, bots: str, games: int, rules: str, *flags: str, source: Path = ROOT / "src") -> Any:
    """Runs a command of the lab, from that copy of the source, and returns its JSON."""
    flags += ("--bots", bots, "--games", str(games), "--rules", rules, "--seed", str(SEED), "--json")
    environment = os.environ | {"PYTHONPATH": str(source)}
    return json.loads(subprocess.check_output([sys.executable, "-m", "bzzz", command, *flags], env=environment))


def one_against_the_rest(
    one: str, rest: str, games: int, players: int = 4, rules: str = "standard", pool: Path | None = None
) -> Rate:
    found = lab(
        "arena", ",".join([one] + [rest] * (players - 1)), games, rules, *(["--pool", str(pool)] if pool else [])
    )
    standing = next(each for each in found["standings"] if each["bot"] == one)
    return Rate(standing["win_rate"], standing["low"], standing["high"])


def played(specs: Sequence[str], seed: int, ruleset: Ruleset | str = "standard") -> list[Game]:
    """Returns every moment of one game."""
    bots, rng, moments = [make_bot(spec) for spec in specs], random.Random(seed), [Game.new(len(specs), ruleset, seed)]
    while not (game := moments[-1]).over:
        seats = game.to_move
        moments.append(game.play(bots[seats[0]].choose(game.view(seats[0]), rng)) if seats else game.roll())
    return moments
