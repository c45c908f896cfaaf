"""Reading and writing a table's changes. A table's row decides which of two writers comes first."""

import json
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress

import sqlalchemy as sa

from bzzz.server.storage.database import insert_new
from bzzz.server.storage.schema import pages, tables
from bzzz.tables.changes import Change
from bzzz.tables.store import Write

_ADVANCE = tables.update().where(tables.c.id == sa.bindparam("table"), tables.c.version == sa.bindparam("after"))
_ADD_PAGES = pages.insert()
_READ = (
    sa.select(tables.c.version, pages.c.version, pages.c.changes)
    .outerjoin(pages, sa.and_(pages.c.table_id == tables.c.id, pages.c.version > sa.bindparam("after")))
    .where(tables.c.id == sa.bindparam("table"))
    .order_by(pages.c.version)
)
# Compacting a game that is longer still would hold up other tables' writes.
_MOST_COMPACTED = 3000
_encode = json.JSONEncoder(separators=(",", ":")).encode


def write(connection: sa.Connection, writes: Sequence[Write]) -> list[Write]:
    """Returns those that were stored. It must come first in its transaction."""
    stored = _advance(connection, [each for each in writes if each.after])
    for each in writes:
        if not each.after and insert_new(connection, tables, _row(each, id=each.table_id)):
            stored.append(each)
    if stored:
        connection.execute(_ADD_PAGES, [_page(connection, each) for each in stored])
    return stored


def _row(write: Write, **more: object) -> dict[str, object]:
    return {
        "version": write.version,
        "changed_at": time.time(),
        "due_at": write.due_at,
        "finished": write.finished,
        **more,
    }


def _advance(connection: sa.Connection, writes: list[Write]) -> list[Write]:
    rows = [_row(each, table=each.table_id, after=each.after) for each in writes]
    # Nearly always no other writer has come first, and one exchange with the database does for them all.
    if not writes or connection.execute(_ADVANCE, rows).rowcount == len(rows):
        return writes
    connection.rollback()
    return [each for each, row in zip(writes, rows, strict=True) if connection.execute(_ADVANCE, row).rowcount]


def _page(connection: sa.Connection, write: Write) -> dict[str, object]:
    lines = "\n".join(map(_encode, write.changes)).encode()
    lines = (
        _compacted(connection, write.table_id, lines) if write.finished and write.version <= _MOST_COMPACTED else lines
    )
    return {"table_id": write.table_id, "version": write.version, "changes": zlib.compress(lines)}


def _compacted(connection: sa.Connection, table_id: str, last: bytes) -> bytes:
    """Takes out a finished game's pages, to be stored as one that is a tenth of their size."""
    own = pages.c.table_id == table_id
    earlier = connection.scalars(sa.select(pages.c.changes).where(own).order_by(pages.c.version)).all()
    with suppress(zlib.error, TypeError):  # damaged pages stay as they are, and fail nobody else's write
        last = b"\n".join([*map(zlib.decompress, earlier), last])
        connection.execute(pages.delete().where(own))
    return last


def read(connection: sa.Connection, table_id: str, after: int) -> tuple[int, list[tuple[int, bytes]]] | None:
    """Returns a table's version and its pages that end past `after`, or None if there is no such table."""
    rows = connection.execute(_READ, {"table": table_id, "after": after}).all()
    return (rows[0][0], [(version, page) for _, version, page in rows if version is not None]) if rows else None


def changes_in(stored: Sequence[tuple[int, bytes]], after: int) -> Iterator[Change]:
    """Yields the changes past `after` in these pages, and raises where one is damaged or missing."""
    for last, page in stored:
        lines = zlib.decompress(page).split(b"\n")[after - last :]
        if len(lines) != last - after:
            raise ValueError(f"version {after + 1} is missing")
        yield from map(json.loads, lines)
        after = last
