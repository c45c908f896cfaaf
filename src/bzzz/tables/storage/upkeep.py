"""Copying a database and deleting old tables, both safe while servers run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from bzzz.files import replacing
from bzzz.tables.errors import Refused
from bzzz.tables.storage.database import VERSION_TABLE, connect, explained, file_of, locate, name_of, prepare
from bzzz.tables.storage.schema import pages, presence, tables

_BATCH = 500


@contextmanager
def _existing(url: sa.URL) -> Iterator[sa.Connection]:
    file = file_of(url)
    if file and not file.is_file():
        raise Refused("no_tables_there", database=name_of(url))
    with explained(url), connect(url, poolclass=sa.NullPool).connect() as connection:
        if not sa.inspect(connection).has_table(VERSION_TABLE):
            raise Refused("no_tables_there", database=name_of(url))
        connection.rollback()
        yield connection


def back_up(source: sa.URL, target: sa.URL, overwrite: bool) -> int:
    """Copies every table as it is at one moment, and says how many. The source is not migrated."""
    file = file_of(target)
    if file and file.exists() and not overwrite:
        raise Refused("backup_exists", database=name_of(target))
    with _existing(source) as reading:
        if file_of(source):
            reading.exec_driver_sql("BEGIN")
        else:
            reading.execution_options(isolation_level="REPEATABLE READ")
        revision = reading.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar_one()
        if file is None:
            return _copy(reading, target, revision)
        # SQLite keeps this file beside a database that is open, the source included, or was not closed.
        if Path(f"{file.resolve()}-wal").exists():
            raise Refused("backup_not_empty", database=name_of(target))
        with replacing(file) as draft:
            draft.chmod(0o600)
            try:
                return _copy(reading, locate(draft), revision, shown=target)
            finally:
                for leftover in ("-wal", "-shm"):
                    Path(f"{draft}{leftover}").unlink(missing_ok=True)


def _copy(reading: sa.Connection, target: sa.URL, revision: str, shown: sa.URL | None = None) -> int:
    prepare(target, revision)
    with explained(shown or target), connect(target, poolclass=sa.NullPool).connect() as writing:
        count = sa.select(sa.func.count()).select_from(tables)
        if writing.scalar(count):
            raise Refused("backup_not_empty", database=name_of(target))
        # As the source's revision has them, which may not be as this release does.
        theirs = sa.MetaData()
        theirs.reflect(writing, only=lambda name, _: name.startswith("bzzz_"))
        for name, table in theirs.tables.items():
            if name not in (VERSION_TABLE, presence.name):
                columns = (sa.column(column.name, column.type.as_generic()) for column in table.columns)
                rows = reading.execute(sa.table(name, *columns).select().execution_options(yield_per=_BATCH))
                for batch in rows.mappings().partitions():
                    writing.execute(table.insert(), [dict(row) for row in batch])
        copied = writing.execute(count).scalar_one()
        writing.commit()
        if file_of(target):
            writing.exec_driver_sql("PRAGMA journal_mode = DELETE")  # one file, whole, or else an error
        return copied


def prune(url: sa.URL, before: float, unfinished: bool, really: bool) -> int:
    """How many tables were last changed before that time; they are deleted only if `really`."""
    old = sa.and_(tables.c.changed_at < before, sa.true() if unfinished else tables.c.finished)
    with _existing(url) as connection:
        prepare(url)
        ids = connection.scalars(sa.select(tables.c.id).where(old).order_by(tables.c.id)).all()
        if not really:
            return len(ids)
        deleted = 0
        # A few at a time, so that no move waits for long; and a table that has just had one is no longer old.
        for start in range(0, len(ids), _BATCH):
            batch = tables.c.id.in_(ids[start : start + _BATCH])
            deleted += connection.execute(tables.delete().where(old, batch)).rowcount
            kept = set(connection.scalars(sa.select(tables.c.id).where(batch)))
            connection.execute(pages.delete().where(pages.c.table_id.in_(set(ids[start : start + _BATCH]) - kept)))
            connection.commit()
        return deleted
