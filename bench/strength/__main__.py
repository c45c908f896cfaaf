"""Runs one check of the bots' strength. `--games` and `--bot` spend more or less time on it."""

import argparse
from importlib import import_module

# The games and the bot that each check takes by default.
CHECKS = {
    "gate": (600, "hard:200"),
    "ladder": (400, ""),
    "balance": (2000, "hard:30"),
    "habits": (100, "hard:30"),
    "fists": (100, "hard:200"),
    "chances": (1000, ""),
    "reasons": (10_000, ""),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.strength", description=__doc__)
    parser.add_argument("check", choices=CHECKS)
    parser.add_argument("--games", type=int, help="for `fists` and `reasons`, positions")
    parser.add_argument("--bot")
    asked = parser.parse_args()
    games, bot = CHECKS[asked.check]
    import_module(f"bench.strength.{asked.check}").check(asked.games or games, asked.bot or bot)


if __name__ == "__main__":
    main()
