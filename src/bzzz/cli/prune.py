"""`bzzz prune` deletes old tables."""

import time
from typing import Annotated

import typer

from bzzz.cli.options import Language
from bzzz.cli.output import print_line
from bzzz.cli.serve import Database
from bzzz.locales import text

_DAY = 24 * 3600


def command(
    older_than: Annotated[int, typer.Option(metavar="DAYS", min=0, max=100_000, help="Days since the last change.")],
    unfinished: Annotated[bool, typer.Option("--unfinished", help="Also games that are not over.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Delete them. Without this, they are only counted.")] = False,
    database: Database = "",
    language: Language = "",
) -> None:
    """Delete old tables. The server can go on running."""
    from bzzz.server.storage.location import locate
    from bzzz.server.storage.pruning import prune

    count = prune(locate(database), time.time() - older_than * _DAY, unfinished, yes)
    print_line(text(language, "cli.prune.done" if yes or not count else "cli.prune.would", count=count))
