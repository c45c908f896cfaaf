"""Measures how long the bots and the coach take, on one core. `python -m bench.strength` checks how well they play."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

from bench.report import figure
from bench.strength.playing import SPRAWL, lab, played
from bzzz import Game
from bzzz.bots import make_bot, warm_up
from bzzz.bots.levels import FOR_STUDIES, LADDER
from bzzz.coach.review import chances, review

servers: Any = import_module("tests.servers")
playing: Any = import_module("tests.server.playing")

_STUDIES = (20, 420)  # games. The difference leaves out starting up
_REVIEWED = 300  # moves


def _seconds_a_move(rules: str, games: int) -> list[float]:
    """Times the unforced moves of one `hard` among three of level 4."""
    hard, other, seconds = make_bot("hard"), make_bot("level:4"), []
    for seed in range(games):
        game, rng = Game.new(4, rules, seed), random.Random(seed)
        while not game.over:
            if not game.to_move:
                game = game.roll()
                continue
            view, start = game.view(game.to_move[0]), time.perf_counter()
            game = game.play((other if view.seat else hard).choose(view, rng))
            if not view.seat and view.count_moves() > 1:
                seconds.append(time.perf_counter() - start)
    return seconds


def _seconds_of_study(games: int) -> float:
    start = time.perf_counter()
    lab("arena", ",".join([FOR_STUDIES] * 4), games, "standard", "--jobs", "1")
    return time.perf_counter() - start


def _cold_start(bot: str) -> float:
    with tempfile.TemporaryDirectory() as empty:
        start, code = time.perf_counter(), f"from bzzz.bots import warm_up; warm_up({bot!r})"
        subprocess.run([sys.executable, "-c", code], env=os.environ | {"BZZZ_CACHE": empty}, check=True)
        return time.perf_counter() - start


def _first_bot_move(site: Any) -> None:
    table = playing.Device.host(site, *[{"bot": LADDER[-2]}] * 4, ruleset="standard")
    servers.eventually(lambda: any(entry.get("by") == "bot" for entry in table.entries()))


def first_answer() -> None:
    """Times the strongest level that does not wait for the compiler, on a new server with an empty cache."""
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.Server(folder, env={"BZZZ_CACHE": str(Path(folder, "cache"))}) as site,
    ):
        start = time.perf_counter()
        _first_bot_move(site)
        seconds = time.perf_counter() - start
    figure(f"first move of {LADDER[-2]}, with an empty cache", f"{seconds:.1f} s", "under 5 s", seconds < 5)


def reviews() -> None:
    """Times the review of a weak table, whose moves give the coach most to weigh."""
    games = (played(["level:1"] * 4, seed)[-1] for seed in count())
    game = next(each for each in games if _REVIEWED <= len(each.moves) < 1.1 * _REVIEWED)
    for name, work, aim in (("the chart", chances, 2), ("the whole review", review, 10)):
        start = time.perf_counter()
        work(game)
        seconds = time.perf_counter() - start
        figure(f"{name} of a game of {len(game.moves)} moves", f"{seconds:.1f} s", f"under {aim} s", seconds < aim)


def main() -> None:
    first_answer()
    figure("compiling the search, on a first run", f"{_cold_start('hard'):.0f} s")
    warm_up("hard")
    _, short, long = (_seconds_of_study(games) for games in (4, *_STUDIES))  # the first may compile
    rate = (_STUDIES[1] - _STUDIES[0]) / (long - short)
    figure(f"games a second of the lab's default, {FOR_STUDIES}", f"{rate:.1f}", "15 or more", rate >= 15)
    for name, rules, games in (("standard", "standard", 2), ("sprawl", SPRAWL, 1)):
        slow = statistics.quantiles(_seconds_a_move(rules, games), n=20)[-1]
        figure(f"95% of hard's moves on {name} take under", f"{slow:.2f} s", "under 0.5 s", slow < 0.5)
    reviews()


if __name__ == "__main__":
    main()
