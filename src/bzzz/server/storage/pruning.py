"""Deletes old tables. It is safe while servers run, and does not migrate the database."""

import time

import sqlalchemy as sa

from bzzz.server.storage import database
from bzzz.server.storage.location import file_of
from bzzz.server.storage.schema import OWNED_BY_TABLES, tables

_BATCH = 500


def prune(url: sa.URL, before: float, unfinished: bool, really: bool) -> int:
    """Counts the tables that were last changed before that time, and deletes them if `really`."""
    old = sa.and_(tables.c.changed_at < before, sa.true() if unfinished else tables.c.finished)
    with database.reading(url) as connection:
        ids = sorted(connection.scalars(sa.select(tables.c.id).where(old)))
        owned = [table for table in OWNED_BY_TABLES if sa.inspect(connection).has_table(table.name)]
    if not really:
        return len(ids)
    deleted = 0
    for start in range(0, len(ids), _BATCH):
        batch, began = ids[start : start + _BATCH], time.monotonic()
        with database.transaction(url) as connection:
            # A table that has just had a move is no longer old, and stays.
            deleted += connection.execute(tables.delete().where(old, tables.c.id.in_(batch))).rowcount
            gone = set(batch) - set(connection.scalars(sa.select(tables.c.id).where(tables.c.id.in_(batch))))
            for table in owned:
                connection.execute(table.delete().where(table.c.table_id.in_(gone)))
        # SQLite has no queue for its one writer, so a server would otherwise seldom find the lock free.
        time.sleep(time.monotonic() - began if file_of(url) else 0)
    return deleted
