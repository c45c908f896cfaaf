"""The operator's own bots at the table. They have workers of their own, so that no built-in bot waits for one."""

import asyncio
import logging
import random
import time
from collections.abc import Callable, Iterator
from functools import lru_cache

from bzzz import BzzzError, Move, View
from bzzz.bots import Bot, Pool, make_bot, warm_up
from bzzz.bots.entrants import SECONDS
from bzzz.bots.failures import checked_move
from bzzz.bots.levels import Level
from bzzz.bots.pool import entrants_of
from bzzz.bots.registry import start
from bzzz.game.errors import Refused
from bzzz.server.workers.pool import LONGEST_COMPILING, ProcessPool

MOST_WORKERS = 8
WORKERS_FOR_ONE_BOT = 2  # so that a slow bot leaves workers for the others
RETRY_AFTER = 60  # seconds until a bot that failed at a table is asked there again
_SEATS_KEPT = 8  # by each worker
# Beyond a bot's own limits: for a worker to start, and for a command's lateness to be told by its own report.
_START_SLACK, _MOVE_SLACK = 10, 2

_log = logging.getLogger(__name__)


class PoolBots:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._workers = ProcessPool(niceness=10, most_workers=MOST_WORKERS)
        self._shares = {name: asyncio.Semaphore(WORKERS_FOR_ONE_BOT) for name in pool.names}
        self._retry_at: dict[tuple[str, str], float] = {}

    async def move(self, table: str, view: View, name: str, rank: Callable[[], int]) -> Move | None:
        """None if the pool has no such bot, or it gives no move in time."""
        entrant = entrants_of(self._pool).get(name)
        self._retry_at = {key: at for key, at in self._retry_at.items() if at > time.monotonic()}
        if entrant is None or (table, name) in self._retry_at:
            return None
        to_start, seconds = (
            (LONGEST_COMPILING, SECONDS) if isinstance(entrant, Level) else (entrant.start_seconds, entrant.seconds)
        )
        try:
            async with asyncio.timeout(seconds):
                await self._shares[name].acquire()
        except TimeoutError:
            return None
        replies: list[Move | None] = []
        try:
            limits = to_start + _START_SLACK, seconds + _MOVE_SLACK
            job = self._pool, name, table, view
            await self._workers.run(_choose, *job, rank=rank, on_progress=replies.append, limits=limits)
            return replies[-1]
        except BzzzError as error:
            cause = "It was late, or its process died." if isinstance(error, Refused) else error
            _log.error("The bot %s failed at table %s, in round %d. %s", name, table, view.round, cause)
            self._retry_at[table, name] = time.monotonic() + RETRY_AFTER
            return None
        finally:
            self._shares[name].release()

    async def stop(self) -> None:
        await self._workers.stop()


def _choose(pool: Pool, name: str, table: str, view: View) -> Iterator[Move | None]:
    """In a worker. It yields once the bot is ready, which starts the clock, and then the move."""
    bot = _seated(pool, name, table, view.seat)
    start(bot)
    if isinstance(entrants_of(pool)[name], Level):
        warm_up(name, pool)
    yield None
    yield checked_move(bot, view, random.Random())


@lru_cache(maxsize=_SEATS_KEPT)
def _seated(pool: Pool, name: str, _table: str, _seat: int) -> Bot:
    """One for each seat, so that none remembers another's fist."""
    return make_bot(name, pool)
