"""A running server's connections to its database. Statements run in threads."""

import asyncio
import logging
import os
import secrets
import shutil
import sqlite3
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa

from bzzz.game.errors import Refused
from bzzz.server.storage import database, notify
from bzzz.server.storage.database import STALL_SECONDS
from bzzz.server.storage.database import Damaged as Damaged
from bzzz.server.storage.location import file_of
from bzzz.server.storage.schema import pages, tables

T = TypeVar("T")
P = ParamSpec("P")

_READERS = 4
_CHECK_SECONDS = 10
_LITTLE_ROOM = 2**20
# These are PostgreSQL's codes.
_READ_ONLY, _LOCK_TIMEOUT = "25006", "55P03"
# A process that stops halfway through a pipeline of statements counts as active, so no timeout ends its transaction.
_END_STALLED = sa.text(
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() "
    "AND usename = current_user AND state = 'active' AND wait_event = 'ClientRead' AND backend_xid IS NOT NULL "
    "AND query ~ '^(UPDATE|INSERT INTO) bzzz_' AND state_change < now() - make_interval(secs => :seconds)"
)

_log = logging.getLogger(__name__)


class Connections:
    """Runs statements for the event loop, and turns every failure of the database into a refusal."""

    def __init__(self, url: sa.URL) -> None:
        self._url, self._process = url, secrets.token_hex(8)
        self._reading = database.connect(url, pool_size=_READERS, isolation_level="AUTOCOMMIT")
        self._writing = database.connect(url, STALL_SECONDS, pool_size=1)
        notify.ignore_strays(self._reading)
        notify.ignore_strays(self._writing)
        self._file = file_of(url)
        self._opened = self._file.stat() if self._file else None
        self._write_lock = database.WriteLock(url)
        self._readers, self._writer = ThreadPoolExecutor(_READERS), ThreadPoolExecutor(1)
        self._stop, self._relisten = threading.Event(), threading.Event()
        self._checking: asyncio.Future[None] | None = None
        # This is true until a health check has stored something, and again after any failure.
        self._in_doubt = True
        self._logged_at = float("-inf")

    def listen(self, on_notification: Callable[[str, int], None]) -> None:
        """Calls back with the id and version of what other processes change, where the database can tell."""
        loop = asyncio.get_running_loop()

        def pass_on(table_id: str, version: int) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(on_notification, table_id, version)

        if self._file is None:
            arguments = (self._url, self._process, pass_on, self._stop, self._relisten)
            threading.Thread(target=notify.listen, args=arguments, daemon=True).start()

    async def close(self) -> None:
        self._stop.set()
        for threads, engine in ((self._readers, self._reading), (self._writer, self._writing)):
            threads.shutdown(cancel_futures=True)
            engine.dispose()
        self._write_lock.close()

    async def check(self) -> None:
        """Raises `Refused` if a move could not be stored now. Checks that overlap share one trial."""
        if self._checking is None or self._checking.done():
            self._checking = asyncio.get_running_loop().run_in_executor(self._writer, self._try_a_move)
            # Nobody may be waiting when it fails, and asyncio would then report the failure as a fault.
            self._checking.add_done_callback(lambda trial: trial.cancelled() or trial.exception())
        done, _ = await asyncio.wait([self._checking], timeout=_CHECK_SECONDS)
        if not done:
            raise Refused("database_away")
        done.pop().result()

    async def query(self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a function that only reads."""
        call = partial(self._run, lambda connection: work(connection, *args, **kwargs), writes=False)
        return await asyncio.get_running_loop().run_in_executor(self._readers, call)

    async def execute(self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a function in a transaction. It may be run twice, if the connection is lost."""
        call = partial(self._run, lambda connection: work(connection, *args, **kwargs), writes=True)
        return await asyncio.get_running_loop().run_in_executor(self._writer, call)

    def _run(self, work: Callable[[sa.Connection], T], writes: bool, again: bool = True) -> T:
        self._check_file()
        try:
            if not writes:
                with self._reading.connect() as connection:
                    return work(connection)
            with self._write_lock, self._writing.connect() as connection:
                outcome = work(connection)
                connection.commit()
                return outcome
        except (sa.exc.SQLAlchemyError, sqlite3.Error) as error:
            if again and self._recover(error):  # no write can count twice
                return self._run(work, writes, again=False)
            if writes:
                self._in_doubt = True
            if database.is_damaged(error):
                self._log_failure(f"{database.cause_of(error)}. `bzzz backup` saves all that can be read")
                raise Damaged("database_damaged") from None
            self._log_failure(database.cause_of(error))
            raise Refused("disk_full" if database.is_full(error) else "database_away") from None

    def _recover(self, error: Exception) -> bool:
        """Removes the cause of a failure where it can, and returns whether a second attempt may succeed."""
        if database.code_of(error) == _READ_ONLY:  # after a failover, new connections find the new primary
            self._writing.dispose()
            self._reading.dispose()
            self._relisten.set()
            return True
        if database.code_of(error) == _LOCK_TIMEOUT:
            with suppress(sa.exc.SQLAlchemyError), self._reading.connect() as connection:
                return any(connection.scalars(_END_STALLED, {"seconds": STALL_SECONDS}).all())
        # The first use of a connection after the database has restarted fails.
        return bool(getattr(error, "connection_invalidated", False))

    def _try_a_move(self) -> None:
        """Takes the locks and uses the rights that a move does. It reaches the disk only if there is cause to doubt."""
        really = self._in_doubt or (self._file is not None and _may_refuse_writes(self._file))

        def trial(connection: sa.Connection) -> None:
            only = sa.true() if really else sa.false()
            connection.execute(tables.update().where(sa.false()).values(version=tables.c.version))
            for table, row in (
                (tables, {"id": self._process, "version": 1, "changed_at": 0.0, "finished": False}),
                (pages, {"table_id": self._process, "version": 1, "changes": b""}),
            ):
                values = sa.select(*map(sa.literal, row.values())).where(only)
                connection.execute(table.insert().from_select(list(row), values))
                connection.execute(table.delete().where(only, table.columns[0] == self._process))

        self._run(trial, writes=True)
        self._in_doubt = False

    def _check_file(self) -> None:
        """Refuses to use a file that has gone. SQLite would go on writing to it, or pair a new one with its log."""
        with suppress(OSError):
            if self._file is None or self._opened is None or os.path.samestat(self._file.stat(), self._opened):
                return
        self._log_failure("its file has been moved, deleted or replaced. Put it back, or restart the server")
        raise Refused("database_away")

    def _log_failure(self, cause: str) -> None:
        if time.monotonic() - self._logged_at > 30:
            self._logged_at = time.monotonic()
            _log.warning("The database failed: %s", cause)


def _may_refuse_writes(file: Path) -> bool:
    """Returns whether the file's disk is nearly full or has turned read-only, or the size of our files is limited."""
    if sys.platform != "win32":
        import resource

        if resource.getrlimit(resource.RLIMIT_FSIZE)[0] != resource.RLIM_INFINITY:
            return True
    return not os.access(file, os.W_OK) or shutil.disk_usage(file.resolve().parent).free < _LITTLE_ROOM
