"""Every ruleset that players are offered, at each number of players, between copies of one bot."""

from bench.report import figure
from bench.strength.playing import lab
from bzzz import Ruleset
from bzzz.game.convert import SOURCES
from bzzz.game.ruleset.model import BUNDLED

_FAIR = 0.03
AIMS = {
    "rounds": (7, 11),
    "round_limit": (0, 0.01),
    **{f"source.{source}.share": (0.08, 0.25 if source == "comb" else 0.45) for source in SOURCES},
    "fists.decide": (0.6, 1),
}
TABLES = [(name, players) for name in BUNDLED for players in Ruleset.load(name).bees]


def aims(players: int) -> dict[str, tuple[float, float]]:
    return AIMS | {f"order.{place + 1}.wins": (1 / players - _FAIR, 1 / players + _FAIR) for place in range(players)}


def check(games: int, bot: str) -> None:
    for rules, players in TABLES:
        metrics = lab("simulate", bot, games, rules, "--players", str(players))["metrics"]
        for name, (least, most) in aims(players).items():
            found = metrics[name]
            # A place in turn order misses only when its whole interval does.
            low, high = (found["low"], found["high"]) if name.startswith("order") else (found["value"],) * 2
            met = high >= least and low <= most
            figure(f"{rules}, {players}: {name}", f"{found['value']:.3f}", f"{least:.3g} to {most:.3g}", met)
        figure(f"{rules}, {players}: fists.played", f"{metrics['fists.played']['value']:.3f}")
