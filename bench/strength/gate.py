"""Seats `hard` against a table of the same bot with the last release's weights."""

import subprocess
from pathlib import Path

from bench.report import figure
from bench.strength.playing import ROOT, SPRAWL, one_against_the_rest

_RELEASED_WEIGHTS = "db5122c:src/bzzz/bots/hard/weights.json"
_FOLDER = ROOT / "build" / "gate"
_TABLES = (("standard", 4), ("standard", 3), ("standard", 5), ("duel", 2), (SPRAWL, 4))


def _pool(bot: str) -> Path:
    _FOLDER.mkdir(parents=True, exist_ok=True)
    (_FOLDER / "released.json").write_bytes(subprocess.check_output(["git", "show", _RELEASED_WEIGHTS], cwd=ROOT))
    pool = _FOLDER / "pool.toml"
    pool.write_text(f'format = 1\n[bots.released]\nbot = "{bot}"\nweights = "released.json"\n', encoding="utf-8")
    return pool


def check(games: int, bot: str) -> None:
    pool = _pool(bot)
    for rules, players in _TABLES:
        rate = one_against_the_rest(bot, "released", games, players, rules, pool)
        name = f"{bot} against the last release: {Path(rules).stem}, {players} players"
        figure(name, str(rate), f"not under {1 / players:.0%}", rate.high >= 1 / players)
