"""The tables that each device link leads to."""

from collections.abc import Sequence

import sqlalchemy as sa

from bzzz.server.storage.schema import devices, tables
from bzzz.server.storage.upserts import insert_new

MOST_TABLES = 1000


def add(connection: sa.Connection, device: str, table_id: str) -> None:
    insert_new(connection, devices, {"device": device, "table_id": table_id})


def tables_of(connection: sa.Connection, device: str) -> Sequence[str]:
    """The latest to change come first."""
    query = sa.select(tables.c.id).join(devices, devices.c.table_id == tables.c.id).where(devices.c.device == device)
    return connection.scalars(query.order_by(tables.c.changed_at.desc()).limit(MOST_TABLES)).all()
