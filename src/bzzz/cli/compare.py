"""`bzzz compare` plays two rulesets on the same deals."""

from typing import Annotated

import typer

from bzzz import BzzzError, Ruleset
from bzzz.cli.lab_common import Details, Flags, Stronger, run_study, with_flags
from bzzz.locales import Phrase


@with_flags()
def command(
    flags: Flags,
    first: Annotated[str | None, typer.Argument(metavar="[A]", help="A bundled ruleset's name, or a file.")] = None,
    second: Annotated[str | None, typer.Argument(metavar="[B]", help="The other ruleset, which --set changes.")] = None,
    seed_b: Annotated[int | None, typer.Option(help="Play B on other deals than A.", show_default="--seed")] = None,
    stronger: Stronger = None,
    details: Details = False,
) -> None:
    """Play two rulesets on the same deals, and report what differs.

    Given one ruleset, it compares that with itself as changed by --set or, if there is no --set, with --rules.
    """
    from bzzz.lab.report.presenters import ComparisonPresenter

    if second is None and not flags.settings:
        if first is None:
            raise BzzzError("nothing_to_compare", Phrase("lab.error.nothing_to_compare"))
        first, second = flags.rules, first
    a = Ruleset.load(flags.rules if first is None else first)
    b = flags.changed(a if second is None else Ruleset.load(second))
    run_study(ComparisonPresenter(details), [a, b], flags, stronger, [first, second], seed_b)
