"""`bzzz compare` plays two rulesets on the same deals."""

from typing import Annotated

import typer

from bzzz import BzzzError, Ruleset
from bzzz.bots.levels import FOR_STUDIES
from bzzz.cli import lab_common
from bzzz.cli.options import Json, Language, Overwrite, PoolFile, Rules
from bzzz.locales import Phrase


def command(
    first: Annotated[str | None, typer.Argument(metavar="[A]", help="A bundled ruleset's name, or a file.")] = None,
    second: Annotated[str | None, typer.Argument(metavar="[B]", help="The other ruleset, which --set changes.")] = None,
    players: lab_common.Players = None,
    games: lab_common.Games = 1000,
    bots: lab_common.Bots = FOR_STUDIES,
    seed: lab_common.Seed = None,
    seed_b: Annotated[int | None, typer.Option(help="Play B on other deals than A.", show_default="--seed")] = None,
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
    """Play two rulesets on the same deals, and report what differs.

    Given one ruleset, it compares that with itself as changed by --set or, if there is no --set, with --rules.
    """
    from bzzz.game.ruleset.patch import with_settings
    from bzzz.lab.report.presenters import ComparisonPresenter

    if second is None and not settings:
        if first is None:
            raise BzzzError("nothing_to_compare", Phrase("lab.error.nothing_to_compare"))
        first, second = rules, first
    a = Ruleset.load(rules if first is None else first)
    b = with_settings(a if second is None else Ruleset.load(second), settings or ())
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
        seed_b,
        pool=pool,
        overwrite=overwrite,
    )
    lab_common.run_study(ComparisonPresenter(details), [a, b], flags, [first, second, rules])
