"""One `hard` against a table of release 1's, which is installed from its commit and plays as a command."""

import json
import subprocess
import sys
from pathlib import Path

from bench.report import figure
from bench.strength.playing import ROOT, SPRAWL, one_against_the_rest

_RELEASE = "fb485b8"
_FOLDER = ROOT / "build" / "release-1"
_OLD = "old-hard"
_TARGET = 0.5
_FIRST_DUEL = str(ROOT / "tests" / "data" / "releases" / "1" / "duel.toml")
_OTHER_TABLES = (("classic", 3), ("classic", 5), (_FIRST_DUEL, 2), (SPRAWL, 4))


def release_1() -> Path:
    """The folder that holds its package, which runs on this environment's libraries."""
    if not (_FOLDER / "bzzz").exists():
        install = [
            "pip",
            "install",
            "--quiet",
            "--no-deps",
            "--target",
            str(_FOLDER),
            f"git+{ROOT.as_uri()}@{_RELEASE}",
        ]
        subprocess.run([sys.executable, "-m", *install], check=True)
    return _FOLDER


def _pool() -> Path:
    pool = release_1() / "pool.toml"
    command = json.dumps([sys.executable, str(ROOT / "examples" / "other_release.py"), "hard:200"])
    lines = (f"[bots.{_OLD}]", f"command = {command}", 'environment = { PYTHONPATH = "." }', "start_seconds = 900")
    pool.write_text("\n".join(["format = 1", *lines, ""]), encoding="utf-8")
    return pool


def check(games: int, bot: str) -> None:
    pool = _pool()
    rate = one_against_the_rest(bot, _OLD, games, rules="classic", pool=pool)
    figure(f"{bot} against release 1's hard:200: classic, 4 players", str(rate), f"{_TARGET:.0%}", rate.mean >= _TARGET)
    for rules, players in _OTHER_TABLES:
        rate = one_against_the_rest(bot, _OLD, games // 10, players, rules, pool)  # enough to show that it beats par
        name = f"the same: {Path(rules).stem}, {players} players"
        figure(name, str(rate), f"above {1 / players:.0%}", rate.low > 1 / players)
