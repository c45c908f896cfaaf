"""`bzzz simulate` studies one ruleset."""

from bzzz import Ruleset
from bzzz.cli.lab_common import Details, Flags, Stronger, run_study, with_flags


@with_flags()
def command(flags: Flags, stronger: Stronger = None, details: Details = False) -> None:
    """Study a ruleset by having bots play it."""
    from bzzz.lab.report.presenters import Presenter

    original = Ruleset.load(flags.rules)
    run_study(Presenter(details, original), [flags.changed(original)], flags, stronger)
