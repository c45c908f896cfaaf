"""`bzzz arena` ranks the bots of one table."""

from bzzz import Ruleset
from bzzz.cli import lab_common
from bzzz.cli.options import Json, Language, Overwrite, PoolFile, Rules


def command(
    bots: lab_common.Bots,
    players: lab_common.Players = None,
    games: lab_common.Games = 600,
    seed: lab_common.Seed = None,
    rules: Rules = "standard",
    settings: lab_common.Settings = None,
    jobs: lab_common.Jobs = None,
    scheduler: lab_common.Scheduler = None,
    as_json: Json = False,
    records: lab_common.Records = None,
    csv: lab_common.Csv = None,
    report: lab_common.Report = None,
    overwrite: Overwrite = False,
    pool: PoolFile = None,
    language: Language = "",
) -> None:
    """Rank bots. Each deal is played with every rotation of the seats. --games is rounded up to whole deals."""
    from bzzz.game.ruleset.patch import with_settings
    from bzzz.lab.report.presenters import ArenaPresenter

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
        pool=pool,
        overwrite=overwrite,
    )
    lab_common.run_study(ArenaPresenter(), [with_settings(Ruleset.load(rules), settings or ())], flags, [rules])
