"""Reads the finished tables of any release's database. It writes nothing, and servers can go on running."""

import os
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import sqlalchemy as sa

from bzzz.game.errors import Refused
from bzzz.server.storage import change_log
from bzzz.server.storage.database import VERSION_TABLE, is_damaged
from bzzz.server.storage.location import file_of, name_of
from bzzz.server.storage.maintenance import existing
from bzzz.server.storage.salvage import Salvage
from bzzz.server.storage.schema import tables
from bzzz.tables.changes import Change

_MIGRATIONS = Path(__file__).with_name("migrations") / "versions"
_REVISION = sa.text(f"SELECT version_num FROM {VERSION_TABLE}")


class FinishedTables:
    """`ids` are in the order in which the tables last changed."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection, salvage = connection, Salvage(connection)
        finished, self.unfinished = list[tuple[float, str]](), 0
        for rows in salvage.rows(tables):
            finished += [(row["changed_at"], row["id"]) for row in rows if row["finished"]]
            self.unfinished += sum(not row["finished"] for row in rows)
        connection.rollback()
        self.ids, self.found_damage = [table_id for _, table_id in sorted(finished)], salvage.found_damage

    def changes(self, table_id: str) -> Sequence[Change]:
        """Empty if the table has been deleted meanwhile. Raises `Refused` if it is damaged."""
        try:
            version, pages = change_log.read(self._connection, table_id, 0) or (0, [])
        except sa.exc.SQLAlchemyError as error:
            if not is_damaged(error):
                raise
            raise Refused("table_damaged") from None
        finally:
            self._connection.rollback()  # a long transaction would keep a server's journal growing
        try:
            changes = [change for last, page in pages for change in change_log.read_page(last, page, 0)[1]]
        except (zlib.error, TypeError, ValueError):
            raise Refused("table_damaged") from None
        if len(changes) != version:
            raise Refused("table_damaged")
        return changes


@contextmanager
def finished_tables(url: sa.URL) -> Iterator[FinishedTables]:
    file = file_of(url)
    options: dict[str, object] = {"execution_options": {"postgresql_readonly": True}}
    with existing(url, **({"creator": lambda: _open(file)} if file else options)) as connection:
        known = {path.name.partition("_")[0] for path in _MIGRATIONS.glob("*.py")}
        if any(row["version_num"] not in known for row in Salvage(connection).read(_REVISION) or ()):
            raise Refused("newer_database", database=name_of(url))
        yield FinishedTables(connection)


def _open(file: Path) -> sqlite3.Connection:
    # A writer would fold a killed server's journal into the file. A reader would leave a new, empty journal behind.
    mode = "ro" if Path(f"{file.resolve()}-wal").exists() else "rw"
    connection = sqlite3.connect(f"file:{quote(os.fsencode(file), safe='')}?mode={mode}", uri=True)
    connection.execute("PRAGMA query_only = ON")
    return connection
