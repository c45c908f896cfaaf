"""Connecting to the database, and bringing its schema up to date.

Nothing but SQLite may open an SQLite file that exists: closing any descriptor of it drops all the process's POSIX locks
on it, after which other processes corrupt it.
"""

import errno
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from bzzz.game.errors import Refused
from bzzz.server.storage.location import file_of, name_of

VERSION_TABLE = "bzzz_schema"
_MIGRATING = 0x425A5A5A
_BUSY_SECONDS = 10


def cause_of(error: sa.exc.SQLAlchemyError) -> str:
    """The driver's first line, which unlike SQLAlchemy's own text holds none of the statement's values."""
    return str(getattr(error, "orig", None) or type(error).__name__).strip().partition("\n")[0]


def is_full(error: sa.exc.SQLAlchemyError) -> bool:
    cause = getattr(error, "orig", None)
    # SQLite reports a quota, or no room for its shared memory, as a plain failure to write.
    full = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
    return getattr(cause, "sqlite_errorname", "") in full or getattr(cause, "sqlstate", "") == "53100"


def is_damaged(error: sa.exc.SQLAlchemyError) -> bool:
    """Whether the statement came upon a page of the database that cannot be read."""
    cause = getattr(error, "orig", None)
    if getattr(cause, "sqlite_errorname", "").startswith(
        ("SQLITE_CORRUPT", "SQLITE_IOERR_READ", "SQLITE_IOERR_CORRUPT")
    ):
        return True
    return getattr(cause, "sqlstate", "") in ("XX001", "XX002")


@contextmanager
def explained(url: sa.URL) -> Iterator[None]:
    try:
        yield
    except sa.exc.SQLAlchemyError as error:
        code = "database_full" if is_full(error) else "no_database"
        raise Refused(code, database=name_of(url), cause=cause_of(error)) from None


def connect(url: sa.URL, writes: bool = True, **options: Any) -> sa.Engine:
    """Unless it `writes`, an SQLite file keeps its journal mode, and may be read-only."""
    if file_of(url) is None:
        # A pooler gives each transaction any of its connections, where a prepared statement would be missing.
        return sa.create_engine(url, hide_parameters=True, connect_args={"prepare_threshold": None}, **options)
    engine = sa.create_engine(url, hide_parameters=True, connect_args={"timeout": _BUSY_SECONDS}, **options)
    if writes:
        sa.event.listen(engine, "connect", _set_up_sqlite)
    return engine


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    give_up = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:  # SQLite does not wait its turn for this one
            if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > give_up:
                raise
            time.sleep(0.05)
    connection.execute("PRAGMA synchronous = FULL")  # an acknowledged move outlasts a power cut
    connection.execute("PRAGMA fullfsync = ON")  # on macOS too, whose plain fsync stops at the drive's cache


def _create(file: Path) -> None:
    """Only its owner may read it, since it holds decks and closed fists."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        file.resolve().touch(0o600, exist_ok=False)
    if file.is_dir() or not os.access(file, os.R_OK | os.W_OK):
        code = errno.EISDIR if file.is_dir() else errno.EACCES
        raise OSError(code, os.strerror(code), str(file))


def prepare(url: sa.URL, revision: str = "head") -> None:
    """Makes or migrates the database. Processes that start together take turns."""
    if file := file_of(url):
        _create(file)
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    with explained(url), connect(url, poolclass=sa.NullPool).begin() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if file else f"SELECT pg_advisory_xact_lock({_MIGRATING})")
        config.attributes.update(connection=connection, version_table=VERSION_TABLE)
        try:
            command.upgrade(config, revision)
        except CommandError:
            raise Refused("newer_database", database=name_of(url)) from None
