"""`bzzz arena` ranks the bots of one table."""

from inspect import Parameter

from bzzz import Ruleset
from bzzz.cli.lab_common import Flags, run_study, with_flags


@with_flags(games=600, bots=Parameter.empty)
def command(flags: Flags) -> None:
    """Rank bots. Each deal is played with every rotation of the seats. --games is rounded up to whole deals."""
    from bzzz.lab.report.presenters import ArenaPresenter

    run_study(ArenaPresenter(), [flags.changed(Ruleset.load(flags.rules))], flags)
