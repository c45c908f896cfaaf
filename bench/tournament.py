"""Measures what a command adds to a move, and whether a tournament's statistics hold on made-up players."""

import random
import shutil
import time
from pathlib import Path

from bench.report import figure
from bzzz import Game
from bzzz.bots import make_bot, warm_up
from tests.lab.made_up import coverage, verdicts

_POOL = Path(__file__).parent.parent / "examples" / "pool.toml"
_GAMES, _RUNS = 40, 1000
_FIELDS = (
    ("2 entrants, 100 games each", (0, 50), 100),
    ("6 entrants, 400 games each", (0, -200, -50, 30, 100, 300), 400),
    ("12 entrants, 60 games each", (0, *range(-250, 300, 50)), 60),
    ("5 entrants 500 apart, 200 games each", (0, -1000, -500, 500, 1000), 200),
)


def _command_seconds() -> float:
    """Returns the mean time of a whole move of the JavaScript example against `easy`, its own thinking included."""
    warm_up("javascript", _POOL)
    easy, seconds = make_bot("easy"), []
    for seed in range(_GAMES):
        game, rng, command = Game.new(4, seed=seed), random.Random(seed), make_bot("javascript", _POOL)
        while not game.over:
            if not game.to_move:
                game = game.roll()
                continue
            view, start = game.view(game.to_move[0]), time.perf_counter()
            move = (easy if view.seat else command).choose(view, rng)
            if not view.seat:
                seconds.append(time.perf_counter() - start)
            game = game.play(move)
        del command  # Otherwise the next game's bot would start a second process.
    return sum(seconds) / len(seconds)


def main() -> None:
    if shutil.which("node"):
        taken = _command_seconds() * 1000
        figure("a move of the JavaScript bot, there and back", f"{taken:.2f} ms", "under 0.5 ms", taken < 0.5)
    else:
        figure("a move of the JavaScript bot", "needs Node")
    for name, strengths, games in _FIELDS:
        held = coverage(strengths, games, _RUNS)
        figure(f"intervals that hold: {name}", f"{held:.1%}", "93% or more", held >= 0.93)
    for wins, rightly in ((0.25, False), (0.30, True), (0.50, True)):
        stronger, length = verdicts(wins, _RUNS)
        wrong = 1 - stronger if rightly else stronger
        # The target allows for the chance in so few runs.
        figure(f"wrong verdicts on a bot that wins {wins:.0%}", f"{wrong:.1%}, {length:.0f} games", "5%", wrong < 0.064)


if __name__ == "__main__":
    main()
