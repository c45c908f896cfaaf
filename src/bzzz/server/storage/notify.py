"""Sends and hears PostgreSQL's notifications. Each holds a table's id and version, so losing one loses nothing."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import sqlalchemy as sa

from bzzz.server.storage.database import connect

_CHANNEL = "bzzz"
_SEND = sa.text(f"SELECT pg_notify('{_CHANNEL}', notice) FROM unnest(CAST(:notices AS text[])) AS notice")
_PAUSE = 0.5


def send(connection: sa.Connection, process: str, versions: Iterable[tuple[str, int]]) -> None:
    """Sends notifications, which go out if and when the transaction commits."""
    notices = [f"{process} {table_id} {version}" for table_id, version in versions]
    if notices and connection.dialect.name == "postgresql":
        connection.execute(_SEND, {"notices": notices})


def ignore_strays(engine: sa.Engine) -> None:
    """Drops the notifications that a pooler passes to the wrong connection, which psycopg would keep for ever."""
    if engine.dialect.name == "postgresql":
        sa.event.listen(engine, "connect", lambda connection, _: connection.add_notify_handler(lambda notice: None))


def listen(
    url: sa.URL,
    process: str,
    on_notification: Callable[[str, int], object],
    stop: threading.Event,
    again: threading.Event,
) -> None:
    """Listens until `stop` is set. It connects anew when its connection is lost, or `again` is set."""
    import psycopg

    engine = connect(url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT", pool_reset_on_return=None)
    while not stop.is_set():
        again.clear()
        with suppress(sa.exc.SQLAlchemyError, psycopg.Error), engine.connect() as connection:
            connection.exec_driver_sql(f"LISTEN {_CHANNEL}")
            driver: Any = connection.connection.driver_connection
            while not (stop.is_set() or again.is_set()):
                for notice in driver.notifies(timeout=_PAUSE):
                    match notice.payload.split():
                        case [sender, table_id, version] if sender != process and version.isdecimal():
                            on_notification(table_id, int(version))
        stop.wait(_PAUSE)
