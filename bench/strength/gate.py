"""Seats `hard` against a table of the last release's, which plays with its own code and weights."""

import json
import sys
from pathlib import Path

from bench.report import figure
from bench.strength.playing import RELEASE_FOLDER, ROOT, SPRAWL, lab, one_against_the_rest, released_source
from bzzz import Ruleset

_TO_WIN = 0.33  # of the games of `standard` with four
_OTHER_TABLES = (("standard", 3), ("standard", 5), ("duel", 2), ("classic", 4), (SPRAWL, 4))
_TIMED_GAMES = 60


def _pool(bot: str) -> Path:
    """Returns a pool in which the unpacked release's bot is called `released`."""
    command = json.dumps([sys.executable, str(ROOT / "examples" / "other_release.py"), bot])
    pool = RELEASE_FOLDER / "pool.toml"
    entry = f'command = {command}\nenvironment = {{ PYTHONPATH = "src" }}\nstart_seconds = 600\nseconds = 600\n'
    pool.write_text(f"format = 1\n[bots.released]\n{entry}", encoding="utf-8")
    return pool


def _time_ratio(bot: str, released: Path) -> float:
    """Returns the time of a move over the release's, each among its own kind under today's `standard`."""
    rules = RELEASE_FOLDER / "standard.toml"
    rules.write_text(Ruleset.load().to_toml(), encoding="utf-8")
    now, then = (
        lab("arena", ",".join([bot] * 3 + ["random"]), _TIMED_GAMES, str(rules), "--jobs", "1", source=source)
        for source in (ROOT / "src", released)
    )
    return float(now["standings"][0]["seconds_per_move"] / then["standings"][0]["seconds_per_move"])


def check(games: int, bot: str) -> None:
    ratio, pool = _time_ratio(bot, released_source()), _pool(bot)
    figure(f"{bot}: a move's time, over the last release's", f"{ratio:.2f}", "at most 1", ratio <= 1)
    rate = one_against_the_rest(bot, "released", games, pool=pool)
    figure(f"{bot} against the last release: standard", str(rate), f"{_TO_WIN:.0%}", rate.mean >= _TO_WIN)
    for rules, players in _OTHER_TABLES:
        rate = one_against_the_rest(bot, "released", games, players, rules, pool)
        name = f"{bot} against the last release: {Path(rules).stem}, {players} players"
        figure(name, str(rate), f"not under {1 / players:.0%}", rate.high >= 1 / players)
