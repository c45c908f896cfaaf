"""`bzzz sweep` plays every setting of one value."""

from typing import Annotated

import typer

from bzzz import Ruleset
from bzzz.cli.lab_common import Details, Flags, Stronger, run_study, with_flags

_VARY = 'The value and its settings, as in "tokens.*=4..9" or "comb.prizes=[8,4]|[10,4]".'


@with_flags()
def command(
    flags: Flags,
    vary: Annotated[list[str], typer.Option(metavar="KEY=LOW..HIGH", help=_VARY)],
    metric: Annotated[
        str | None, typer.Option(metavar="METRIC", help="What the chart shows.", show_default="what moves most")
    ] = None,
    stronger: Stronger = None,
    details: Details = False,
) -> None:
    """Play every setting of one value on the same deals, and give a table and a chart."""
    from bzzz.lab.sweep import SweepPresenter, sweep_of

    ruleset = flags.changed(Ruleset.load(flags.rules))
    sweep = sweep_of(ruleset, vary)
    presenter = SweepPresenter(details, name=ruleset.name, key=sweep.parameter.key, metric=metric)
    run_study(presenter, sweep.rulesets, flags, stronger, sweep=sweep)
