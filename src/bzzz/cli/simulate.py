"""`bzzz simulate` studies one ruleset."""

from bzzz import Ruleset
from bzzz.bots.levels import FOR_STUDIES
from bzzz.cli import lab_common
from bzzz.cli.options import Json, Language, Overwrite, PoolFile, Rules


def command(
    players: lab_common.Players = None,
    games: lab_common.Games = 1000,
    bots: lab_common.Bots = FOR_STUDIES,
    seed: lab_common.Seed = None,
    rules: Rules = "standard",
    settings: lab_common.Settings = None,
    stronger: lab_common.Stronger = None,
    jobs: lab_common.Jobs = None,
    scheduler: lab_common.Scheduler = None,
    details: lab_common.Details = False,
    as_json: Json = False,
    records: lab_common.Records = None,
    csv: lab_common.Csv = None,
    report: lab_common.Report = None,
    overwrite: Overwrite = False,
    pool: PoolFile = None,
    language: Language = "",
) -> None:
    """Study a ruleset by having bots play it."""
    from bzzz.game.ruleset.patch import with_settings
    from bzzz.lab.report.presenters import Presenter

    flags = lab_common.Flags(
        players,
        games,
        bots,
        seed,
        jobs,
        scheduler,
        as_json,
        records,
        csv,
        report,
        language,
        stronger,
        pool=pool,
        overwrite=overwrite,
    )
    original = Ruleset.load(rules)
    lab_common.run_study(Presenter(details, original), [with_settings(original, settings or ())], flags, [rules])
