"""The one statement that the two databases spell differently."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite


def insert_new(connection: sa.Connection, table: sa.Table, row: Mapping[str, Any]) -> bool:
    """False, and nothing changes, if the table has such a row already."""
    return bool(connection.execute(_statement(connection.dialect.name, table), row).rowcount)


@cache
def _statement(dialect: str, table: sa.Table) -> sa.Executable:
    insert = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    return insert.on_conflict_do_nothing().execution_options(preserve_rowcount=True)
