"""Copying a database and deleting old tables, both safe while servers run."""

import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from bzzz.files import replacing, reserve
from bzzz.game.errors import Refused
from bzzz.server.storage.database import VERSION_TABLE, connect, explained, is_damaged, prepare
from bzzz.server.storage.location import file_of, locate, name_of
from bzzz.server.storage.salvage import Salvage
from bzzz.server.storage.schema import OWNED_BY_TABLES, pages, presence, tables

_BATCH = 500
# SQLite keeps these beside a database that is open, or was not closed. They belong to that file and no other.
_JOURNALS = ("-wal", "-shm", "-journal")


class Backup(NamedTuple):
    """How many tables were copied whole, the ids of those that were not, and where an earlier backup was kept."""

    whole: int
    damaged: list[str]
    found_damage: bool
    earlier: Path | None = None


class Pruned(NamedTuple):
    """How many tables were deleted, or would be, and the ids of those that damage kept from it."""

    tables: int
    damaged: list[str]


@contextmanager
def existing(url: sa.URL, **options: Any) -> Iterator[sa.Connection]:
    file = file_of(url)
    if file and not file.is_file():
        raise Refused("no_tables_there", database=name_of(url))
    with explained(url), connect(url, writes=False, poolclass=sa.NullPool, **options).connect() as connection:
        if not sa.inspect(connection).has_table(VERSION_TABLE):
            raise Refused("no_tables_there", database=name_of(url))
        connection.rollback()
        yield connection


def back_up(source: sa.URL, target: sa.URL, overwrite: bool) -> Backup:
    """Copies all that can be read, as it is at one moment. The source is not migrated."""
    file = file_of(target)
    if file and file.exists() and not overwrite:
        raise Refused("backup_exists", database=name_of(target))
    with existing(source) as reading:
        if file_of(source):
            reading.exec_driver_sql("BEGIN")
        else:
            reading.execution_options(isolation_level="REPEATABLE READ")
        if file is None:
            return _copy(reading, target, target)
        _check_unused(file, source)
        with replacing(file) as draft:
            draft.chmod(0o600)
            try:
                backup = _copy(reading, locate(draft), target)
            finally:
                for journal in _JOURNALS:
                    Path(f"{draft}{journal}").unlink(missing_ok=True)
            _check_unused(file, source)  # a server may have started on it meanwhile
            # The earlier backup may be the last that holds what is now damaged.
            return (
                backup._replace(earlier=file.replace(reserve(file)))
                if backup.found_damage and file.exists()
                else backup
            )


def _check_unused(file: Path, source: sa.URL) -> None:
    name, source_file = str(file.resolve()), file_of(source)
    in_use = any(Path(name + journal).exists() for journal in _JOURNALS)
    is_journal = any(name.endswith(journal) and Path(name.removesuffix(journal)).exists() for journal in _JOURNALS)
    if in_use or is_journal or (source_file and file.exists() and file.samefile(source_file)):
        raise Refused("backup_not_empty", database=str(file))


def _copy(reading: sa.Connection, target: sa.URL, shown: sa.URL) -> Backup:
    salvage = Salvage(reading)
    revisions = salvage.read(sa.text(f"SELECT version_num FROM {VERSION_TABLE}"))
    prepare(target, revisions[0]["version_num"] if revisions else "head")
    with explained(shown), connect(target, poolclass=sa.NullPool).connect() as writing:
        if writing.scalar(sa.select(sa.func.count()).select_from(tables)):
            raise Refused("backup_not_empty", database=name_of(target))
        # As the source's revision has them, which may not be as this release does.
        theirs = sa.MetaData()
        theirs.reflect(writing, only=lambda name, _: name.startswith("bzzz_"))
        for name, table in theirs.tables.items():
            if name not in (VERSION_TABLE, presence.name):
                for rows in _readable(salvage, table, reading.engine.url):
                    writing.execute(table.insert(), rows)
        damaged = {*_restore_rows(writing), *_incomplete(writing)}
        copied = set(writing.scalars(sa.select(tables.c.id)))
        if salvage.found_damage:  # the index may still name tables of which nothing else is left
            with explained(reading.engine.url):
                damaged |= {row["id"] for row in salvage.read(sa.select(tables.c.id)) or ()} - copied
        writing.commit()
        if file_of(target):
            writing.exec_driver_sql("PRAGMA journal_mode = DELETE")  # one file, whole, or else an error
        return Backup(len(copied - damaged), sorted(damaged), salvage.found_damage or bool(damaged))


def _readable(salvage: Salvage, table: sa.Table, source: sa.URL) -> Iterator[list[dict[str, object]]]:
    columns = (sa.column(column.name, column.type.as_generic()) for column in table.columns)
    with explained(source):
        for rows in salvage.rows(sa.table(table.name, *columns)):
            yield [{column.name: row[column.name] for column in table.columns} for row in rows]


def _restore_rows(connection: sa.Connection) -> list[str]:
    """Gives a row to each table that has lost it but kept pages, and their ids. Their last moves may be missing."""
    orphans = sa.select(pages.c.table_id, sa.func.max(pages.c.version)).group_by(pages.c.table_id)
    found = connection.execute(orphans.where(~sa.exists().where(tables.c.id == pages.c.table_id))).all()
    now = time.time()
    for table_id, version in found:
        row = {"id": table_id, "version": version, "changed_at": now, "due_at": now, "finished": False}
        connection.execute(tables.insert(), row)
    return [table_id for table_id, _ in found]


def _incomplete(connection: sa.Connection) -> Iterator[str]:
    """The tables whose pages do not hold a change for each version. A database does not notice all its damage."""
    query = (
        sa.select(tables.c.id, tables.c.version, pages.c.changes)
        .outerjoin(pages, pages.c.table_id == tables.c.id)
        .order_by(tables.c.id)
    )
    rows = connection.execute(query.execution_options(yield_per=_BATCH))
    for (table_id, version), own in groupby(rows, lambda row: (row.id, row.version)):
        try:
            if sum(zlib.decompress(row.changes).count(b"\n") + 1 for row in own) != version:
                yield table_id
        except (zlib.error, TypeError):
            yield table_id


def prune(url: sa.URL, before: float, unfinished: bool, really: bool) -> Pruned:
    """Finds the tables that were last changed before that time, and deletes them if `really`."""
    old = sa.and_(tables.c.changed_at < before, sa.true() if unfinished else tables.c.finished)
    with existing(url):
        pass
    prepare(url)
    with explained(url), connect(url, poolclass=sa.NullPool).connect() as connection:
        ids = sorted({row["id"] for rows in Salvage(connection).rows(tables, old) for row in rows})
        connection.rollback()
        if not really:
            return Pruned(len(ids), [])
        deleted, damaged = 0, list[str]()
        for start in range(0, len(ids), _BATCH):
            began = time.monotonic()
            deleted += _delete(connection, old, ids[start : start + _BATCH], damaged)
            # SQLite has no queue for its one writer, so a server would otherwise seldom find the lock free.
            time.sleep(time.monotonic() - began if file_of(url) else 0)
        return Pruned(deleted, damaged)


def _delete(connection: sa.Connection, old: sa.ColumnElement[bool], ids: Sequence[str], damaged: list[str]) -> int:
    """A table that has just had a move is no longer old, and stays."""
    try:
        deleted = connection.execute(tables.delete().where(old, tables.c.id.in_(ids))).rowcount
        kept = set(connection.scalars(sa.select(tables.c.id).where(tables.c.id.in_(ids))))
        for owned in OWNED_BY_TABLES:
            connection.execute(owned.delete().where(owned.c.table_id.in_(set(ids) - kept)))
        connection.commit()
        return deleted
    except sa.exc.SQLAlchemyError as error:
        if not is_damaged(error):
            raise
    connection.rollback()
    if len(ids) == 1:
        damaged.extend(ids)
        return 0
    return _delete(connection, old, ids[::2], damaged) + _delete(connection, old, ids[1::2], damaged)
