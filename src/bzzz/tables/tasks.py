"""Background tasks that are kept until they end, and whose failures are logged."""

import asyncio
import logging
from collections.abc import Awaitable, Coroutine
from typing import Any

from bzzz.game.errors import Refused

_CANCEL_EVERY = 1.0  # seconds

_log = logging.getLogger(__name__)


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(attempt(work))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        task.add_done_callback(lambda _: work.close())  # it may have been cancelled before it began
        return task

    async def stop(self) -> None:
        # A task can miss its cancellation, as in Python 3.11's `wait_for`, or start another as it ends.
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running, timeout=_CANCEL_EVERY)


async def attempt(work: Awaitable[None]) -> None:
    """Runs one round of a loop that must outlast any fault."""
    try:
        await work
    except Refused:
        pass  # as when the database is away: a later round tries again
    except Exception:
        _log.exception("A table's task failed")
