"""`bzzz backup`."""

from typing import Annotated

import typer

from bzzz.cli.options import Language
from bzzz.cli.output import tell
from bzzz.cli.serve import Database
from bzzz.locales import text


def command(
    target: Annotated[str, typer.Argument(help="An SQLite file to make, or the URL of an empty database.")],
    database: Database = "",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    language: Language = "",
) -> None:
    """Copy every table to a file or to another database. The server can go on running."""
    from bzzz.tables.storage.database import default_file, locate, name_of
    from bzzz.tables.storage.upkeep import back_up

    copied = back_up(locate(database or default_file()), locate(target), overwrite)
    tell(text(language, "cli.backup.done", count=copied, database=name_of(locate(target))))
