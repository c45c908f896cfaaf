"""This is the `bzzz` command. It imports next to nothing, so that Ctrl-C is handled before the slow imports."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    import typer


def application() -> "typer.Typer":
    """Returns the Typer application with every subcommand."""
    from bzzz.cli.dispatch import COMMANDS, application_of

    return application_of(COMMANDS)


def main(arguments: "Sequence[str] | None" = None) -> None:
    """Runs a command line. With no arguments it runs the process's own, and takes charge of Ctrl-C."""
    try:
        from bzzz import interrupts
    except KeyboardInterrupt:
        sys.exit(130)
    try:
        if arguments is None:
            interrupts.handle_interrupts()
        from bzzz.cli.dispatch import run

        run(sys.argv[1:] if arguments is None else arguments)
    except (KeyboardInterrupt, SystemExit) as end:
        if arguments is None and getattr(end, "code", interrupts.INTERRUPTED) == interrupts.INTERRUPTED:
            interrupts.exit_now()
        raise
