"""Checks each of the coach's reasons and summaries by playing the rules out. It stops at the first that is false."""

from collections import Counter
from importlib import import_module
from itertools import count
from typing import Any

from bench.report import figure
from bzzz.locales import catalogue

coached: Any = import_module("tests.bots.coached_games")


def check(games: int, bot: str) -> None:
    """Checks so many positions as `games` says."""
    clauses: Counter[str] = Counter()
    positions = 0
    for seed in count():
        game = coached.coached_game(seed, [bot] if bot else coached.BOTS)
        clauses.update(coached.check_review(game, seed))
        for keys in coached.check_game(game):
            clauses.update(keys)
            positions += 1
        if positions >= games:
            break
    figure(f"positions of {seed + 1} games with true reasons and distinct words", f"{positions:,}")
    prefixes = ("why.", "mistake.", "habit.", "reason.trials.", "summary.")
    kinds = {key for key in catalogue("en") if key.startswith(prefixes)}
    kinds -= {"summary.gap", "why.both", "why.next.sure", "why.next.maybe"}
    figure("kinds of clause that came up", f"{len(kinds & set(clauses))} of {len(kinds)}")
    print(f"  never: {', '.join(sorted(kinds - set(clauses))) or 'none'}")
