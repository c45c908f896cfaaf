"""Reading and writing a table's changes. A table's row decides which of two writers comes first."""

import json
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from bzzz.tables.changes import Change
from bzzz.tables.storage.schema import pages, tables

_OPEN = {
    "sqlite": sqlite.insert(tables).on_conflict_do_nothing().execution_options(preserve_rowcount=True),
    "postgresql": postgresql.insert(tables).on_conflict_do_nothing().execution_options(preserve_rowcount=True),
}
_ADVANCE = tables.update().where(tables.c.id == sa.bindparam("table"), tables.c.version == sa.bindparam("after"))
_ADD_PAGES = pages.insert()
_READ = (
    sa.select(tables.c.version, pages.c.version, pages.c.changes)
    .outerjoin(pages, sa.and_(pages.c.table_id == tables.c.id, pages.c.version > sa.bindparam("after")))
    .where(tables.c.id == sa.bindparam("table"))
    .order_by(pages.c.version)
)
_encode = json.JSONEncoder(separators=(",", ":")).encode


class Write(NamedTuple):
    """Changes that are stored only if the table is still at the version `after`."""

    table_id: str
    after: int
    changes: Sequence[Change]
    due_at: float | None
    finished: bool

    @property
    def version(self) -> int:
        return self.after + len(self.changes)


def write(connection: sa.Connection, writes: Sequence[Write]) -> list[bool]:
    """Whether each was stored."""
    stored, now = [False] * len(writes), time.time()
    new_pages = []
    # Every process locks rows in the same order, so none can wait for another that waits for it.
    for index, each in sorted(enumerate(writes), key=lambda pair: pair[1].table_id):
        row = {"version": each.version, "changed_at": now, "due_at": each.due_at, "finished": each.finished}
        if each.after:
            result = connection.execute(_ADVANCE, {"table": each.table_id, "after": each.after, **row})
        else:
            result = connection.execute(_OPEN[connection.dialect.name], {"id": each.table_id, **row})
        if result.rowcount == 1:
            stored[index] = True
            lines = "\n".join(map(_encode, each.changes)).encode()
            lines = _bound(connection, each.table_id, lines) if each.finished else lines
            new_pages.append({"table_id": each.table_id, "version": each.version, "changes": zlib.compress(lines)})
    if new_pages:
        connection.execute(_ADD_PAGES, new_pages)
    return stored


def _bound(connection: sa.Connection, table_id: str, last: bytes) -> bytes:
    """Takes out a finished game's pages, to be stored as one that is a tenth of their size."""
    own = pages.c.table_id == table_id
    earlier = connection.scalars(sa.select(pages.c.changes).where(own).order_by(pages.c.version)).all()
    with suppress(zlib.error, TypeError):  # damaged pages stay as they are, and fail nobody else's write
        last = b"\n".join([*map(zlib.decompress, earlier), last])
        connection.execute(pages.delete().where(own))
    return last


def read(connection: sa.Connection, table_id: str, after: int) -> tuple[int, list[tuple[int, bytes]]] | None:
    """A table's version, and its pages that end past `after`; None if there is no such table."""
    rows = connection.execute(_READ, {"table": table_id, "after": after}).all()
    return (rows[0][0], [(version, page) for _, version, page in rows if version is not None]) if rows else None


def read_page(last: int, page: bytes, after: int) -> tuple[int, Iterator[Change]]:
    """A page's changes past `after`, and the version of the first."""
    lines = zlib.decompress(page).split(b"\n")[after - last :]
    return last - len(lines) + 1, map(json.loads, lines)
