"""`bzzz simulate`."""

from bzzz import Ruleset
from bzzz.cli import studying
from bzzz.cli.options import Json, Language, Rules


def command(
    players: studying.Players = None,
    games: studying.Games = 1000,
    bots: studying.Bots = "medium",
    seed: studying.Seed = None,
    rules: Rules = "standard",
    settings: studying.Settings = None,
    stronger: studying.Stronger = None,
    jobs: studying.Jobs = None,
    scheduler: studying.Scheduler = None,
    as_json: Json = False,
    records: studying.Records = None,
    csv: studying.Csv = None,
    report: studying.Report = None,
    language: Language = "",
) -> None:
    """Study a ruleset by having bots play it."""
    from bzzz.lab.changes import with_settings
    from bzzz.lab.presenting import Presenter

    flags = studying.Flags(
        players, games, bots, seed, jobs, scheduler, as_json, records, csv, report, language, stronger
    )
    studying.conduct(Presenter(), [with_settings(Ruleset.load(rules), settings or ())], flags, [rules])
