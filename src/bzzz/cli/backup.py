"""`bzzz backup` copies a database."""

from typing import Annotated

import typer

from bzzz.cli.options import Language, Overwrite
from bzzz.cli.output import print_error, print_line
from bzzz.cli.serve import Database
from bzzz.locales import text


def command(
    target: Annotated[str, typer.Argument(help="An SQLite file to make, or the URL of an empty database.")],
    database: Database = "",
    overwrite: Overwrite = False,
    language: Language = "",
) -> None:
    """Copy every table to a file or to another database. The server can go on running."""
    from bzzz.server.storage.backup import back_up
    from bzzz.server.storage.location import locate, name_of

    source, copy = locate(database), locate(target or ".")
    backup = back_up(source, copy, overwrite)
    print_line(text(language, "cli.backup.done", count=backup.whole, database=name_of(copy)))
    if backup.earlier:
        print_line(text(language, "cli.backup.earlier", file=str(backup.earlier)))
    if backup.found_damage:
        print_error(text(language, "cli.backup.damaged", database=name_of(source)))
        if backup.damaged:
            print_error(
                "\n".join([text(language, "cli.backup.incomplete", count=len(backup.damaged)), *backup.damaged])
            )
        raise typer.Exit(1)
