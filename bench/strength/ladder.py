"""One of each level against a table of the level below."""

from itertools import pairwise
from pathlib import Path

from bench.report import figure
from bench.strength.playing import one_against_the_rest

SPRAWL = str(Path(__file__).parents[2] / "tests" / "data" / "rulesets" / "sprawl.toml")
_OTHER_TABLES = (("standard", 3), ("standard", 5), ("duel", 2), (SPRAWL, 4))
_TARGETS = (0.95, 0.8, 0.5)


def check(games: int, hard: str) -> None:
    for (below, above), target in zip(pairwise(("random", "easy", "medium", hard)), _TARGETS, strict=True):
        rate = one_against_the_rest(above, below, games)
        figure(f"{above} against {below}: standard, 4 players", str(rate), f"{target:.0%}", rate.mean >= target)
        for rules, players in _OTHER_TABLES:
            # Beating par is shown with fewer games, and those of `hard` are the ones that cost.
            rate = one_against_the_rest(above, below, games // 10 if above == hard else games, players, rules)
            name = f"{above} against {below}: {Path(rules).stem}, {players} players"
            figure(name, str(rate), f"above {1 / players:.0%}", rate.low > 1 / players)
