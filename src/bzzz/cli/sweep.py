"""`bzzz sweep` plays every setting of one value."""

from typing import Annotated

import typer

from bzzz import Ruleset
from bzzz.bots.levels import FOR_STUDIES
from bzzz.cli import lab_common
from bzzz.cli.options import Json, Language, Overwrite, PoolFile, Rules

_VARY = 'The value and its settings, as in "tokens.*=4..9" or "comb.prizes=[8,4]|[10,4]".'


def command(
    vary: Annotated[list[str], typer.Option(metavar="KEY=LOW..HIGH", help=_VARY)],
    metric: Annotated[
        str | None, typer.Option(metavar="METRIC", help="What the chart shows.", show_default="what moves most")
    ] = None,
    players: lab_common.Players = None,
    games: Annotated[int, typer.Option(min=1, max=10**12, metavar="N", help="Games for each value.")] = 1000,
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
    """Play every setting of one value on the same deals, and give a table and a chart."""
    from bzzz.game.ruleset.patch import with_settings
    from bzzz.lab.sweep import SweepPresenter, sweep_of

    ruleset = with_settings(Ruleset.load(rules), settings or ())
    sweep = sweep_of(ruleset, vary)
    presenter = SweepPresenter(details, name=ruleset.name, key=sweep.parameter.key, metric=metric)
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
    lab_common.run_study(presenter, sweep.rulesets, flags, [rules], sweep)
