"""Compiles `hard` while the game goes on."""

import asyncio
import threading
from contextlib import suppress

from bzzz import BzzzError
from bzzz.bots.levels import TRAINED
from bzzz.server.workers import jobs
from bzzz.server.workers.pool import ProcessPool


class BackgroundCompiler:
    """It fills the cache from a worker process, which ends with this one. A thread in LLVM cannot be left safely."""

    def __init__(self) -> None:
        self._cache_checked, self._done = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._compile()), daemon=True)

    def done(self, wait_for_cache: bool = False) -> bool:
        """The first call starts it. `wait_for_cache` takes the seconds needed to find code that is compiled already."""
        if self._thread.ident is None:
            self._thread.start()
        if wait_for_cache:
            self._cache_checked.wait()
        return self._done.is_set()

    async def _compile(self) -> None:
        pool = ProcessPool(niceness=10, compiles=True)
        try:
            with suppress(BzzzError):  # the game meets the same fault, and reports it
                await pool.run(jobs.prepare, TRAINED, on_compiling=self._cache_checked.set)
        finally:
            self._done.set()
            self._cache_checked.set()
            await pool.stop()
