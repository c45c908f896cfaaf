"""Copies a database and deletes old tables. Both are safe while servers run, and neither migrates the database."""

import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from bzzz.files import check_output, replacing, reserve
from bzzz.game.errors import Refused
from bzzz.server.storage import database
from bzzz.server.storage.database import REVISION, connect, explained, prepare
from bzzz.server.storage.location import file_of, locate, name_of
from bzzz.server.storage.salvage import Salvage
from bzzz.server.storage.schema import LAUNCH_SETTINGS, OWNED_BY_TABLES, metadata, pages, presence, settings, tables

_BATCH = 500
# SQLite keeps these beside a database that is open, or was not closed. They belong to that file and no other.
_JOURNALS = ("-wal", "-shm", "-journal")


class Backup(NamedTuple):
    """This says how many tables were copied whole, which were not, and where an earlier backup was kept."""

    whole: int
    damaged: list[str]
    found_damage: bool
    earlier: Path | None = None


def back_up(source: sa.URL, target: sa.URL, overwrite: bool) -> Backup:
    """Copies all that can be read, as it is at one moment."""
    if not (file := file_of(target)):
        return _copy(source, target, target)
    check_output(file, overwrite)
    _check_unused(file, source)
    with replacing(file) as draft:
        draft.chmod(0o600)
        try:
            backup = _copy(source, locate(draft), target)
        finally:
            for journal in _JOURNALS:
                Path(f"{draft}{journal}").unlink(missing_ok=True)
        _check_unused(file, source)  # a server may have started on it meanwhile
        if backup.found_damage and file.exists():  # the earlier backup may be the last that holds what is now damaged
            return backup._replace(earlier=file.replace(reserve(file)))
        return backup


def _check_unused(file: Path, source: sa.URL) -> None:
    name, source_file = str(file.resolve()), file_of(source)
    in_use = any(Path(name + journal).exists() for journal in _JOURNALS)
    is_journal = any(name.endswith(journal) and Path(name.removesuffix(journal)).exists() for journal in _JOURNALS)
    if in_use or is_journal or (source_file and file.exists() and file.samefile(source_file)):
        raise Refused("backup_not_empty", database=str(file))


def _copy(source: sa.URL, target: sa.URL, shown: sa.URL) -> Backup:
    with explained(shown), ExitStack() as stack:
        with database.reading(source) as reading:
            if file_of(source):
                reading.exec_driver_sql("BEGIN")
            else:
                reading.execution_options(isolation_level="REPEATABLE READ")
            salvage = Salvage(reading)
            prepare(target, *(row["version_num"] for row in salvage.read(REVISION) or ()))
            with explained(shown):
                writing = stack.enter_context(connect(target, poolclass=sa.NullPool).connect())
                if writing.scalar(sa.select(sa.func.count()).select_from(tables)):
                    raise Refused("backup_not_empty", database=name_of(target))
            for table, rows in _rows(reading, salvage):
                with explained(shown):
                    writing.execute(table.insert(), rows)
            # The index may still name tables of which nothing else is left.
            indexed = {row["id"] for row in salvage.read(sa.select(tables.c.id)) or ()}
        damaged = {*_restore_rows(writing), *_incomplete(writing)}
        copied = set(writing.scalars(sa.select(tables.c.id)))
        damaged |= indexed - copied
        writing.commit()
        if file_of(target):
            writing.exec_driver_sql("PRAGMA journal_mode = DELETE")  # this leaves one whole file, or else an error
        return Backup(len(copied - damaged), sorted(damaged), salvage.found_damage or bool(damaged))


def _rows(reading: sa.Connection, salvage: Salvage) -> Iterator[tuple[sa.TableClause, list[dict[str, object]]]]:
    """Yields batches of all that is worth copying, with the columns that the source's revision has."""
    inspector = sa.inspect(reading)
    for name, known in metadata.tables.items():
        if known is not presence and inspector.has_table(name):
            names = [column["name"] for column in inspector.get_columns(name) if column["name"] in known.c]
            table = sa.table(name, *(sa.column(each, known.c[each].type) for each in names))
            conditions = [table.c.name.not_in(LAUNCH_SETTINGS)] if known is settings else []
            for rows in salvage.rows(table, *conditions):
                yield table, [{each: row[each] for each in names} for row in rows]


def _restore_rows(connection: sa.Connection) -> list[str]:
    """Gives a row to each table that has lost its own but kept pages, and returns their ids."""
    orphans = sa.select(pages.c.table_id, sa.func.max(pages.c.version)).group_by(pages.c.table_id)
    found = connection.execute(orphans.where(~sa.exists().where(tables.c.id == pages.c.table_id))).all()
    now = time.time()
    for table_id, version in found:
        row = {"id": table_id, "version": version, "changed_at": now, "due_at": now, "finished": False}
        connection.execute(tables.insert(), row)
    return [table_id for table_id, _ in found]


def _incomplete(connection: sa.Connection) -> Iterator[str]:
    """Yields the tables whose pages lack a change for some version. A database does not notice all its damage."""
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
