"""Connects to the database, explains its failures, and brings its schema up to date.

Nothing but SQLite may open an SQLite file that exists: closing any descriptor of it drops all the process's POSIX locks
on it, after which other processes corrupt it.
"""

import errno
import os
import sqlite3
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from sqlalchemy.dialects import postgresql, sqlite

from bzzz.files import reserve
from bzzz.game.errors import Refused
from bzzz.locales import system_error
from bzzz.server.storage.location import file_of, name_of

VERSION_TABLE = "bzzz_schema"
REVISION = sa.text(f"SELECT version_num FROM {VERSION_TABLE}")
# PostgreSQL ends a transaction that its process has left for this long, so that its locks hold up nobody.
STALL_SECONDS = 3

_MIGRATIONS = Path(__file__).with_name("migrations")
_REVISIONS = sorted(path.name.partition("_")[0] for path in _MIGRATIONS.glob("versions/*.py"))
_MIGRATION_LOCK = 0x425A5A5A
_BUSY_SECONDS = 10
_POSTGRESQL_DEFAULTS = {"connect_timeout": "5", "keepalives_idle": "10", "tcp_user_timeout": "15000"}
# SQLite reports a quota, or no room for its shared memory, as a plain failure to write.
_FULL = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "53100")
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_IOERR_READ", "SQLITE_IOERR_CORRUPT", "XX001", "XX002")
_UNWRITABLE = ("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_IOERR_SHM", *_FULL)


class Damaged(Refused):
    """A statement came upon a page that cannot be read."""


def code_of(error: BaseException) -> str:
    """Returns SQLite's name for the error, or PostgreSQL's SQLSTATE, or else an empty text."""
    cause = getattr(error, "orig", error)
    return getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""


def cause_of(error: BaseException) -> str:
    """Returns the driver's first line, which unlike SQLAlchemy's own text holds none of the statement's values."""
    cause = getattr(error, "orig", None) if isinstance(error, sa.exc.SQLAlchemyError) else error
    return str(cause or type(error).__name__).strip().partition("\n")[0]


def is_full(error: BaseException) -> bool:
    return code_of(error) in _FULL


def is_damaged(error: BaseException) -> bool:
    return code_of(error).startswith(_DAMAGED)


@contextmanager
def explained(url: sa.URL) -> Iterator[None]:
    """Turns the database's errors into refusals that name it, for a command to show."""
    try:
        yield
    except (sa.exc.SQLAlchemyError, sqlite3.Error) as error:
        details = {"database": name_of(url), "cause": cause_of(error)}
        if is_damaged(error):
            raise Damaged("damaged_database", **details) from None
        raise Refused("database_full" if is_full(error) else "no_database", **details) from None


def connect(url: sa.URL, stall_seconds: int = 0, **options: Any) -> sa.Engine:
    """Returns an engine for a database that is to be written. Among PostgreSQL's hosts it chooses one that can be.

    With `stall_seconds`, PostgreSQL ends a transaction that is idle for that long, or waits for a lock a little longer.
    """
    if file_of(url):
        engine = sa.create_engine(url, hide_parameters=True, connect_args={"timeout": _BUSY_SECONDS}, **options)
        sa.event.listen(engine, "connect", _set_up_sqlite)
        return engine
    engine = _postgresql_engine(url, "read-write", **options)
    if stall_seconds:
        # They are set for each transaction, since a pooler refuses them at connection and shares a session's settings.
        timeouts = (
            f"SELECT set_config('idle_in_transaction_session_timeout', '{stall_seconds}s', true), "
            f"set_config('lock_timeout', '{stall_seconds + 1}s', true)"
        )
        sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(timeouts))
    return engine


def _postgresql_engine(url: sa.URL, target: str, **options: Any) -> sa.Engine:
    arguments = {**_POSTGRESQL_DEFAULTS, "target_session_attrs": target, "password": url.password, **url.query}
    # A pooler gives each transaction any of its connections, where a prepared statement would be missing.
    fixed = {"prepare_threshold": None, "client_encoding": "utf8"}
    return sa.create_engine(f"{url.drivername}://", hide_parameters=True, connect_args=arguments | fixed, **options)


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


class WriteLock:
    """Makes the processes that write one SQLite file take turns. For PostgreSQL it does nothing.

    SQLite's own lock does not cover the checkpoint that follows a commit, and before 3.51.3 another process's write at
    that instant can corrupt the file (https://sqlite.org/wal.html#walresetbug). This lock does. It is SQLite's lock on
    a second, empty database, so it works on every system and ends with its process.
    """

    def __init__(self, url: sa.URL) -> None:
        self._connection = None
        if file := file_of(url):
            path, like = Path(f"{file.resolve()}-lock"), file.stat()
            with suppress(FileExistsError):
                path.touch(like.st_mode & 0o666, exist_ok=False)
                if sys.platform != "win32" and os.geteuid() == 0:
                    os.chown(path, like.st_uid, like.st_gid)  # a command run by root must not lock the server out
            self._connection = sqlite3.connect(path, _BUSY_SECONDS, check_same_thread=False)
            self._connection.execute("PRAGMA journal_mode = MEMORY")

    def __enter__(self) -> None:
        if self._connection:
            self._connection.execute("BEGIN IMMEDIATE")

    def __exit__(self, *raised: object) -> None:
        if self._connection:
            self._connection.rollback()

    def close(self) -> None:
        if self._connection:
            self._connection.close()


@contextmanager
def transaction(url: sa.URL) -> Iterator[sa.Connection]:
    """Gives a command one short transaction on a database that servers may be using."""
    engine = connect(url, STALL_SECONDS, poolclass=sa.NullPool)
    with explained(url), closing(WriteLock(url)) as lock, lock, engine.begin() as connection:
        yield connection


@contextmanager
def reading(url: sa.URL) -> Iterator[sa.Connection]:
    """Opens a database of this release or an earlier one, and changes nothing. Its disk may be full or read-only."""
    file = file_of(url)
    if file and not file.is_file():
        raise Refused("no_tables_there", database=name_of(url))
    with explained(url), _reading_engine(url) as engine, engine.connect() as connection:
        if not sa.inspect(connection).has_table(VERSION_TABLE):
            raise Refused("no_tables_there", database=name_of(url))
        with suppress(Damaged), explained(url):  # a backup can still save the rest
            _check_revision(connection.scalar(REVISION), url)
        connection.rollback()
        yield connection


@contextmanager
def _reading_engine(url: sa.URL) -> Iterator[sa.Engine]:
    if not (file := file_of(url)):
        yield _postgresql_engine(url, "any", poolclass=sa.NullPool, execution_options={"postgresql_readonly": True})
        return
    log = Path(f"{file.resolve()}-wal")

    def engine(options: str) -> sa.Engine:
        return sa.create_engine("sqlite://", creator=lambda: _open_to_read(file, options), poolclass=sa.NullPool)

    def state() -> list[tuple[int, int]]:
        stats = (path.stat() for path in (file, log) if path.exists())
        return [(stat.st_size, stat.st_mtime_ns) for stat in stats if stat.st_size]

    # A writer would fold a killed server's log into the file. A reader would leave a new, empty log behind.
    shared = "mode=ro" if log.exists() else "mode=rw"
    if (log.exists() or os.access(file, os.W_OK)) and _opens(file, shared):
        yield engine(shared)
        return
    # SQLite cannot make the file through which processes share a database, so no server is running. It reads with no
    # locks instead, which is sound unless a server starts meanwhile.
    before, unlocked = state(), "win32-none" if sys.platform == "win32" else "unix-none"
    yield engine(f"mode=ro&vfs={unlocked}" if log.exists() and log.stat().st_size else "immutable=1")
    if state() != before:
        raise Refused("database_changed", database=str(file))


def _opens(file: Path, options: str) -> bool:
    try:
        _open_to_read(file, options).close()
    except sqlite3.Error as error:
        if not code_of(error).startswith(_UNWRITABLE):
            raise
        return False
    return True


def _open_to_read(file: Path, options: str) -> sqlite3.Connection:
    connection = sqlite3.connect(f"file:{quote(os.fsencode(file), safe='')}?{options}", _BUSY_SECONDS, uri=True)
    try:
        if "vfs=" in options:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # this keeps the log's index in memory
        connection.executescript("PRAGMA query_only = ON; PRAGMA schema_version")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def prepare(url: sa.URL, revision: str = _REVISIONS[-1]) -> Path | None:
    """Makes or migrates the database. It copies an SQLite file before migrating it, and returns the copy's path."""
    if file := file_of(url):
        _create(file)
    # Processes that start together take turns, and the first may have a long migration to make.
    with explained(url), connect(url, 20 * STALL_SECONDS, poolclass=sa.NullPool).begin() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if file else f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        # SQL_ASCII stores whatever bytes it is given.
        if not file and (encoding := connection.scalar(sa.text("SHOW server_encoding"))) not in ("UTF8", "SQL_ASCII"):
            raise Refused("database_encoding", database=name_of(url), encoding=encoding)
        current = connection.scalar(REVISION) if sa.inspect(connection).has_table(VERSION_TABLE) else None
        _check_revision(current, url)
        if current and current >= revision:
            return None
        copy = _copy_file(file, current) if file and current else None
        config = Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
        config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, revision)
        return copy


def _check_revision(revision: str | None, url: sa.URL) -> None:
    if revision and revision not in _REVISIONS:
        raise Refused("newer_database", database=name_of(url))


def _create(file: Path) -> None:
    """Makes the file if it is missing. Only its owner may read it, since it holds decks and closed fists."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            file.resolve().touch(0o600, exist_ok=False)
        if file.is_dir() or not all(os.access(path, os.R_OK | os.W_OK) for path in (file, file.resolve().parent)):
            code = errno.EISDIR if file.is_dir() else errno.EACCES
            raise OSError(code, os.strerror(code))
    except OSError as error:
        raise Refused("database_unwritable", database=str(file), cause=system_error(error)) from None


def _copy_file(file: Path, revision: str) -> Path:
    path = reserve(file.with_stem(f"{file.stem}-schema-{revision}"), lambda path: path.touch(0o600, exist_ok=False))
    try:
        with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(path)) as copy:
            source.backup(copy)
    except BaseException:
        path.unlink()
        raise
    return path


def insert_new(connection: sa.Connection, table: sa.Table, row: Mapping[str, Any]) -> bool:
    """Inserts the row and returns True, unless the table has such a row already."""
    return bool(connection.execute(_insert_new(connection.dialect.name, table), row).rowcount)


@cache
def _insert_new(dialect: str, table: sa.Table) -> sa.Executable:
    insert = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    return insert.on_conflict_do_nothing().execution_options(preserve_rowcount=True)
