"""Copies all that can be read of a database, even while servers run or when some of its pages are damaged."""

import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from bzzz.files import check_output, replacing, reserve
from bzzz.game.errors import Refused
from bzzz.server.storage import database
from bzzz.server.storage.database import REVISION, connect, explained, is_damaged, prepare
from bzzz.server.storage.location import file_of, locate, name_of
from bzzz.server.storage.schema import LAUNCH_SETTINGS, metadata, pages, presence, settings, tables

_ROWS_AT_ONCE = 500
_BLOCKS_AT_ONCE = 64
_LAST_ROWID = 2**40
_BLOCKS = sa.text("SELECT pg_relation_size(CAST(:name AS regclass)) / current_setting('block_size')::int")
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
            salvage = _Salvage(reading)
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


def _rows(reading: sa.Connection, salvage: "_Salvage") -> Iterator[tuple[sa.TableClause, list[dict[str, object]]]]:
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
    rows = connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE))
    for (table_id, version), own in groupby(rows, lambda row: (row.id, row.version)):
        try:
            if sum(zlib.decompress(row.changes).count(b"\n") + 1 for row in own) != version:
                yield table_id
        except (zlib.error, TypeError):
            yield table_id


class _Salvage:
    """Reads rows by where they are stored, and uses no index, since that may be what is damaged."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self.found_damage = False

    def rows(self, table: sa.TableClause, *conditions: sa.ColumnElement[bool]) -> Iterator[Sequence[sa.RowMapping]]:
        """Yields the rows that can be read, in batches."""
        query = table.select().where(*conditions)
        if self._connection.dialect.name == "sqlite":
            yield from self._by_rowid(query)
            return
        blocks = self._connection.execute(_BLOCKS, {"name": table.name}).scalar_one()
        for start in range(0, blocks, _BLOCKS_AT_ONCE):
            yield from self._by_block(query, start, start + _BLOCKS_AT_ONCE)

    def read(self, query: sa.Executable) -> Sequence[sa.RowMapping] | None:
        """Returns the query's rows, or None if it comes upon damage."""
        try:
            # In PostgreSQL an error would end the transaction, but for the savepoint.
            with nullcontext() if self._connection.dialect.name == "sqlite" else self._connection.begin_nested():
                return self._connection.execute(query).mappings().all()
        except sa.exc.SQLAlchemyError as error:
            if not is_damaged(error):
                raise
            self.found_damage = True
            return None

    def _by_block(self, query: sa.Select[Any], start: int, end: int) -> Iterator[Sequence[sa.RowMapping]]:
        rows = self.read(query.where(sa.text(f"ctid >= '({start},0)' AND ctid < '({end},0)'")))
        if rows:
            yield rows
        elif rows is None and end - start > 1:
            yield from self._by_block(query, start, (start + end) // 2)
            yield from self._by_block(query, (start + end) // 2, end)

    def _by_rowid(self, query: sa.Select[Any]) -> Iterator[Sequence[sa.RowMapping]]:
        rowid = sa.column("rowid", sa.Integer)
        ordered = query.add_columns(rowid).order_by(rowid)
        after, size = 0, _ROWS_AT_ONCE
        while after < _LAST_ROWID:
            rows = self.read(ordered.where(rowid > after).limit(size))
            if rows:
                yield rows
                after, size = rows[-1]["rowid"], min(2 * size, _ROWS_AT_ONCE)
            elif rows is not None:
                return
            elif size > 1:
                size //= 2
            else:
                after = _past_damage(after, lambda start: self.read(ordered.where(rowid > start).limit(1)) is not None)


def _past_damage(after: int, readable: Callable[[int], bool]) -> int:
    """Returns the next rowid after which reading works. The steps grow slowly, so as not to jump over sound pages."""
    step = 1
    while after < _LAST_ROWID:
        if not readable(after + step):
            after, step = after + step, step + step // 16 + 1
        elif step > 1:
            step = 1
        else:
            break
    return after + 1
