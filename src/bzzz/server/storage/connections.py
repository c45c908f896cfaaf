"""A running server's connections to its database. Statements run in threads."""

import asyncio
import logging
import os
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa

from bzzz.game.errors import Refused
from bzzz.server.storage import database, notify
from bzzz.server.storage.location import file_of
from bzzz.server.storage.schema import tables

T = TypeVar("T")
P = ParamSpec("P")

_READERS = 4

_log = logging.getLogger(__name__)


class Damaged(Refused):
    """A statement came upon a page that cannot be read."""


class Connections:
    def __init__(self, url: sa.URL) -> None:
        self._url, self._process = url, secrets.token_hex(8)
        self._reading = database.connect(url, pool_size=_READERS, isolation_level="AUTOCOMMIT")
        self._writing = database.connect(url, pool_size=1)
        notify.ignore_strays(self._reading)
        notify.ignore_strays(self._writing)
        self._file = file_of(url)
        self._opened = self._file.stat() if self._file else None
        self._readers, self._writer = ThreadPoolExecutor(_READERS), ThreadPoolExecutor(1)
        self._stop = threading.Event()
        self._logged_at = float("-inf")

    def listen(self, on_notification: Callable[[str, int], None]) -> None:
        """Calls back with the id and version of what other processes change, where the database can tell."""
        loop = asyncio.get_running_loop()

        def pass_on(table_id: str, version: int) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(on_notification, table_id, version)

        if self._file is None:
            arguments = (self._url, self._process, pass_on, self._stop)
            threading.Thread(target=notify.listen, args=arguments, daemon=True).start()

    async def close(self) -> None:
        self._stop.set()
        for threads, engine in ((self._readers, self._reading), (self._writer, self._writing)):
            threads.shutdown(cancel_futures=True)
            engine.dispose()

    async def check(self) -> None:
        with suppress(Damaged):
            await self.query(lambda connection: connection.execute(sa.select(tables.c.id).limit(1)).all())

    async def query(self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a function that only reads."""
        call = partial(self._run, self._reading, lambda connection: work(connection, *args, **kwargs))
        return await asyncio.get_running_loop().run_in_executor(self._readers, call)

    async def execute(self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a function in a transaction. It may be run twice, if the connection is lost."""
        call = partial(self._run, self._writing, lambda connection: work(connection, *args, **kwargs))
        return await asyncio.get_running_loop().run_in_executor(self._writer, call)

    def _run(self, engine: sa.Engine, work: Callable[[sa.Connection], T], again: bool = True) -> T:
        self._check_file()
        try:
            with engine.connect() as connection:
                outcome = work(connection)
                connection.commit()
                return outcome
        except sa.exc.SQLAlchemyError as error:
            # The first use of a connection after the database has restarted fails. No write can count twice.
            if again and getattr(error, "connection_invalidated", False):
                return self._run(engine, work, again=False)
            if database.is_damaged(error):
                self._log_failure(f"{database.cause_of(error)}. `bzzz backup` saves all that can be read")
                raise Damaged("database_damaged") from None
            self._log_failure(database.cause_of(error))
            raise Refused("disk_full" if database.is_full(error) else "database_away") from None

    def _check_file(self) -> None:
        """SQLite would go on writing to a file that has been deleted, and pair a new one with the old one's log."""
        with suppress(OSError):
            if self._file is None or self._opened is None or os.path.samestat(self._file.stat(), self._opened):
                return
        self._log_failure("its file has been moved, deleted or replaced. Put it back, or restart the server")
        raise Refused("database_away")

    def _log_failure(self, cause: str) -> None:
        if time.monotonic() - self._logged_at > 30:
            self._logged_at = time.monotonic()
            _log.warning("The database failed: %s", cause)
