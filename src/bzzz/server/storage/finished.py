"""Reads the finished tables of any release's database. It writes nothing, and servers can go on running."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import sqlalchemy as sa

from bzzz.game.errors import Refused
from bzzz.server.storage import change_log
from bzzz.server.storage.database import is_damaged, reading
from bzzz.server.storage.schema import tables
from bzzz.tables.changes import Change


class FinishedTables:
    """Gives the finished tables' `ids`, in the order in which they last changed, and counts the `unfinished`."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        rows = connection.execute(sa.select(tables.c.changed_at, tables.c.id, tables.c.finished)).all()
        connection.rollback()
        self.ids: list[str] = [row.id for row in sorted(rows) if row.finished]
        self.unfinished = len(rows) - len(self.ids)

    def changes(self, table_id: str) -> Sequence[Change]:
        """Returns a table's changes, or none if it has been deleted meanwhile. Raises `Refused` if it is damaged."""
        try:
            version, pages = change_log.read(self._connection, table_id, 0) or (0, [])
        except sa.exc.SQLAlchemyError as error:
            if not is_damaged(error):
                raise
            raise Refused("table_damaged") from None
        finally:
            self._connection.rollback()  # a long transaction would keep a server's journal growing
        try:
            changes = list(change_log.changes_in(pages, 0))
        except (zlib.error, TypeError, ValueError):
            raise Refused("table_damaged") from None
        if len(changes) != version:
            raise Refused("table_damaged")
        return changes


@contextmanager
def finished_tables(url: sa.URL) -> Iterator[FinishedTables]:
    with reading(url) as connection:
        yield FinishedTables(connection)
