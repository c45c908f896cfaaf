"""Finding the database, connecting to it, and bringing its schema up to date."""

import getpass
import os
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs
import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from bzzz.extras import need
from bzzz.tables.errors import Refused

VERSION_TABLE = "bzzz_schema"
FILE_NAME = "tables.sqlite"
_MIGRATING = 0x425A5A5A
_BUSY_SECONDS = 10
_POSTGRESQL_DEFAULTS = {"connect_timeout": "5", "keepalives_idle": "10", "tcp_user_timeout": "15000"}


def default_file() -> Path:
    return platformdirs.user_data_path("bzzz", appauthor=False) / FILE_NAME


def spare_file() -> Path:
    """For a user whose home cannot be written."""
    user = str(os.getuid()) if hasattr(os, "getuid") else getpass.getuser()
    folder = Path(tempfile.gettempdir()) / f"bzzz-{user}"
    with suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)
        if not hasattr(os, "getuid") or folder.lstat().st_uid == os.getuid():
            return folder / FILE_NAME
    return Path(tempfile.mkdtemp(prefix="bzzz-")) / FILE_NAME


def locate(given: str | Path) -> sa.URL:
    """A URL, or the path of an SQLite file."""
    if isinstance(given, str) and "://" in given:
        try:
            url = sa.make_url(given)
        except (sa.exc.ArgumentError, ValueError):
            raise Refused("bad_database") from None
        if url.get_backend_name() in ("postgresql", "postgres"):
            need("postgres", "psycopg")
            return url.set(drivername="postgresql+psycopg", query={**_POSTGRESQL_DEFAULTS, **url.query})
        if url.get_backend_name() != "sqlite" or url.host or url.database in (None, "", ":memory:"):
            raise Refused("bad_database")
        given = str(url.database)
    return sa.URL.create("sqlite", database=str(Path(given).expanduser().absolute()))


def file_of(url: sa.URL) -> Path | None:
    return Path(str(url.database)) if url.get_backend_name() == "sqlite" else None


def name_of(url: sa.URL) -> str:
    """With no password."""
    return str(file_of(url) or url.set(drivername="postgresql", query={}).render_as_string(hide_password=True))


def cause_of(error: sa.exc.SQLAlchemyError) -> str:
    """The driver's first line, which unlike SQLAlchemy's own text holds none of the statement's values."""
    return str(getattr(error, "orig", None) or type(error).__name__).strip().partition("\n")[0]


def is_full(error: sa.exc.SQLAlchemyError) -> bool:
    cause = getattr(error, "orig", None)
    # SQLite reports a quota, or no room for its shared memory, as a plain failure to write.
    full = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
    return getattr(cause, "sqlite_errorname", "") in full or getattr(cause, "sqlstate", "") == "53100"


@contextmanager
def explained(url: sa.URL) -> Iterator[None]:
    try:
        yield
    except sa.exc.SQLAlchemyError as error:
        code = "database_full" if is_full(error) else "no_database"
        raise Refused(code, database=name_of(url), cause=cause_of(error)) from None


def connect(url: sa.URL, **options: Any) -> sa.Engine:
    if file_of(url) is None:
        return sa.create_engine(url, hide_parameters=True, **options)
    engine = sa.create_engine(url, hide_parameters=True, connect_args={"timeout": _BUSY_SECONDS}, **options)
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


def prepare(url: sa.URL, revision: str = "head") -> None:
    """Makes or migrates the database. Processes that start together take turns."""
    if file := file_of(url):
        file.parent.mkdir(parents=True, exist_ok=True)
        os.close(os.open(file, os.O_RDWR | os.O_CREAT, 0o600))  # it holds decks and closed fists
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    with explained(url), connect(url, poolclass=sa.NullPool).begin() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if file else f"SELECT pg_advisory_xact_lock({_MIGRATING})")
        config.attributes.update(connection=connection, version_table=VERSION_TABLE)
        try:
            command.upgrade(config, revision)
        except CommandError:
            raise Refused("newer_database", database=name_of(url)) from None
