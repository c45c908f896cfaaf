"""Checks every ruleset that players are offered, at each number of players, between copies of one bot."""

from bench.report import figure
from bench.strength.playing import lab
from bzzz import Ruleset
from bzzz.game.ruleset.model import BUNDLED
from bzzz.lab.aims import bundled_targets
from bzzz.lab.measure.metrics import metrics_of

TABLES = [(name, players) for name in BUNDLED for players in Ruleset.load(name).bees]


def check(games: int, bot: str) -> None:
    for rules, players in TABLES:
        metrics = lab("simulate", bot, games, rules, "--players", str(players))["metrics"]
        for target in bundled_targets(metrics_of(Ruleset.load(rules), players, (bot,)), players):
            name, least, most = target.metric.name, target.low, target.high
            found = metrics[name]
            # A place in turn order misses only when its whole interval does.
            low, high = (found["low"], found["high"]) if name.startswith("order") else (found["value"],) * 2
            met = high >= least and low <= most
            figure(f"{rules}, {players}: {name}", f"{found['value']:.3f}", f"{least:.3g} to {most:.3g}", met)
        figure(f"{rules}, {players}: fists.played", f"{metrics['fists.played']['value']:.3f}")
