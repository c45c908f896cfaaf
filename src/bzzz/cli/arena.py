"""`bzzz arena`."""

from bzzz import Ruleset
from bzzz.cli import studying
from bzzz.cli.options import Json, Language, Rules


def command(
    bots: studying.Bots,
    players: studying.Players = None,
    games: studying.Games = 600,
    seed: studying.Seed = None,
    rules: Rules = "standard",
    settings: studying.Settings = None,
    jobs: studying.Jobs = None,
    scheduler: studying.Scheduler = None,
    as_json: Json = False,
    records: studying.Records = None,
    csv: studying.Csv = None,
    report: studying.Report = None,
    language: Language = "",
) -> None:
    """Set bots against each other, playing each deal from every seat. --games is rounded up to whole deals."""
    from bzzz.lab.changes import with_settings
    from bzzz.lab.presenting import ArenaPresenter

    flags = studying.Flags(players, games, bots, seed, jobs, scheduler, as_json, records, csv, report, language)
    studying.conduct(ArenaPresenter(), [with_settings(Ruleset.load(rules), settings or ())], flags, [rules])
