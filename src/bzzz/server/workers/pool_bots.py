"""Plays the operator's own bots at the tables. They have their own workers, so no built-in bot waits for one."""

import logging
import random
import time
from collections.abc import Callable
from functools import lru_cache

from bzzz import BzzzError, Move, View
from bzzz.bots import Bot, Pool, make_bot
from bzzz.bots.failures import checked_move
from bzzz.bots.levels import Level
from bzzz.bots.pool import entrants_of
from bzzz.bots.registry import start
from bzzz.game.errors import Refused
from bzzz.processes.worker import time_limit
from bzzz.server.workers.queue import JobQueue

MOST_WORKERS = 8
WORKERS_FOR_ONE_BOT = 2  # A slow bot must leave workers for the others.
RETRY_AFTER = 60  # A bot that failed at a table is asked there again after so many seconds.
_SEATS_KEPT = 8  # Each worker keeps the bots of so many seats.
_SLACK_SECONDS = 2  # A late command gives a better account of itself than a killed worker does.

_log = logging.getLogger(__name__)


class PoolBots:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._queue = JobQueue(10, dict.fromkeys(pool.names, WORKERS_FOR_ONE_BOT), MOST_WORKERS)
        self._retry_at: dict[tuple[str, str], float] = {}

    async def move(
        self, table: str, view: View, name: str, rank: Callable[[], int], on_compiling: Callable[[], None]
    ) -> Move | None:
        """Returns the bot's move, or None if it fails or the pool has no such bot."""
        self._retry_at = {key: at for key, at in self._retry_at.items() if at > time.monotonic()}
        if name not in self._pool.names or (table, name) in self._retry_at:
            return None
        try:
            arguments = self._pool, name, table, view
            return await self._queue.run(name, _choose, *arguments, rank=rank, on_compiling=on_compiling)
        except BzzzError as error:
            cause = "It was late, or its process died." if isinstance(error, Refused) else error
            # A table's whole id is its invitation.
            _log.error("The bot %s failed at table %s, in round %d. %s", name, table[:6], view.round, cause)
            self._retry_at[table, name] = time.monotonic() + RETRY_AFTER
            return None

    async def stop(self) -> None:
        await self._queue.stop()


def _choose(pool: Pool, name: str, table: str, view: View) -> Move:
    """Asks the bot for its move, in a worker, under the bot's own time limits."""
    entrant = entrants_of(pool)[name]
    if isinstance(entrant, Level):
        return checked_move(_seated(pool, name, table, view.seat), view, random.Random())
    with time_limit(entrant.start_seconds + _SLACK_SECONDS):
        start(bot := _seated(pool, name, table, view.seat))
    with time_limit(entrant.seconds + _SLACK_SECONDS):
        return checked_move(bot, view, random.Random())


@lru_cache(maxsize=_SEATS_KEPT)
def _seated(pool: Pool, name: str, _table: str, _seat: int) -> Bot:
    """Returns the bot of one seat. Each seat has its own, so that none remembers another's fist."""
    return make_bot(name, pool)
