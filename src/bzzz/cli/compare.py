"""`bzzz compare`."""

from typing import Annotated

import typer

from bzzz import BzzzError, Ruleset
from bzzz.cli import studying
from bzzz.cli.options import Json, Language, Rules
from bzzz.locales import Phrase


def command(
    first: Annotated[str | None, typer.Argument(metavar="[A]", help="A bundled ruleset's name, or a file.")] = None,
    second: Annotated[str | None, typer.Argument(metavar="[B]", help="Another. --set changes B, or makes it.")] = None,
    players: studying.Players = None,
    games: studying.Games = 1000,
    bots: studying.Bots = "medium",
    seed: studying.Seed = None,
    seed_b: Annotated[int | None, typer.Option(help="Play B on other deals than A.", show_default="--seed")] = None,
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
    """Play two rulesets on the same deals, and say what changed. One alone is compared with --rules."""
    from bzzz.lab.changes import with_settings
    from bzzz.lab.presenting import ComparisonPresenter

    if second is None and not settings:
        if first is None:
            raise BzzzError("nothing_to_compare", Phrase("lab.error.nothing_to_compare"))
        first, second = rules, first
    a = Ruleset.load(rules if first is None else first)
    b = with_settings(a if second is None else Ruleset.load(second), settings or ())
    flags = studying.Flags(
        players, games, bots, seed, jobs, scheduler, as_json, records, csv, report, language, stronger, seed_b
    )
    studying.conduct(ComparisonPresenter(), [a, b], flags, [first, second, rules])
