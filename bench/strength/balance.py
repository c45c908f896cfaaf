"""Checks every ruleset that players are offered against the lab's aims, at each number of players."""

from bench.report import figure
from bench.strength.playing import lab
from bzzz import Ruleset
from bzzz.game.ruleset.model import BUNDLED

TABLES = [(name, players) for name in BUNDLED for players in Ruleset.load(name).bees]


def check(games: int, bot: str) -> None:
    """Prints each verdict, and every figure that is not shown to be within its bounds."""
    for rules, players in TABLES:
        study = lab("simulate", bot, games, rules, "--players", str(players))
        verdict = study["answer"]["verdict"]
        figure(f"{rules}, {players}", verdict, "sound", verdict == "sound")
        for each in study["aims"]:
            if each["status"] in ("missed", "open"):
                bounds = " to ".join(
                    "any" if each[end] is None else f"{each[end]:.3g}" for end in ("at_least", "at_most")
                )
                figure(f"  {each['metric']}, {each['status']}", f"{each['value']:.3f}", bounds)
