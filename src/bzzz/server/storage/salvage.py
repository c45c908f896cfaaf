"""Reads all that can be read of an SQL table, when some of the database's pages are damaged."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import sqlalchemy as sa

from bzzz.server.storage.database import is_damaged

_ROWS_AT_ONCE = 500
_BLOCKS_AT_ONCE = 64
_LAST_ROWID = 2**40
_BLOCKS = sa.text("SELECT pg_relation_size(CAST(:name AS regclass)) / current_setting('block_size')::int")


class Salvage:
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
            with self._savepoint():
                return self._connection.execute(query).mappings().all()
        except sa.exc.SQLAlchemyError as error:
            if not is_damaged(error):
                raise
            self.found_damage = True
            return None

    def _savepoint(self) -> AbstractContextManager[object]:
        """Keeps an error from ending the transaction, as in PostgreSQL it would."""
        driver: Any = self._connection.connection.driver_connection
        needed = self._connection.dialect.name == "postgresql" and not driver.autocommit
        return self._connection.begin_nested() if needed else nullcontext()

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
