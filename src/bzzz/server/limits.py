"""Limits how much one address may ask for. docs/hosting.md states the limits."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from bzzz.game.errors import Refused
from bzzz.server.settings import Settings

MOST_SOCKETS = 10_000
_BURST_SECONDS = 5
_MOST_ADDRESSES = 50_000


class TooMany(Refused):
    def __init__(self, code: str, retry_after: float) -> None:
        super().__init__(code)
        self.retry_after = retry_after


class RateLimiter:
    """This token bucket fills at a steady rate up to `burst`. It keeps only when each address would be full again."""

    def __init__(self, code: str, per_second: float, burst: float) -> None:
        self._code, self._per_second, self._burst = code, per_second, burst
        self._full_at: dict[str, float] = {}

    def consume(self, address: str | None, cost: float = 1) -> None:
        if address is None or not self._per_second:
            return
        now = time.monotonic()
        backlog = max(self._full_at.get(address, now) - now, 0) + min(cost, self._burst) / self._per_second
        wait = backlog - self._burst / self._per_second
        if wait > 1e-6:
            raise TooMany(self._code, wait)
        self._full_at.pop(address, None)
        self._full_at[address] = now + backlog
        if len(self._full_at) > _MOST_ADDRESSES:
            self._full_at = dict(list(self._full_at.items())[_MOST_ADDRESSES // 2 :])

    async def pace(self, address: str) -> None:
        """Waits, for up to a second, until the bucket is half full. One request at a time then never empties it."""
        if address in self._full_at:
            excess = self._full_at[address] - time.monotonic() - self._burst / self._per_second / 2
            if excess > 0:
                await asyncio.sleep(min(excess, 1))


class Limits:
    def __init__(self, settings: Settings) -> None:
        self.requests = RateLimiter("too_many_requests", settings.max_requests, settings.max_requests * _BURST_SECONDS)
        self.tables = RateLimiter("too_many_tables", settings.max_tables / 3600, settings.max_tables)
        # This one counts by seat, and not by address.
        self.messages = RateLimiter("too_many_messages", per_second=0.5, burst=10)
        self._max_sockets = settings.max_sockets
        self._sockets: Counter[str | None] = Counter()
        self._all_sockets = 0

    @contextmanager
    def socket(self, address: str | None) -> Iterator[None]:
        """Counts an open socket or long poll for as long as the block lasts."""
        if self._all_sockets >= MOST_SOCKETS or (address and 0 < self._max_sockets <= self._sockets[address]):
            raise TooMany("too_many_sockets", 10)
        self._all_sockets += 1
        self._sockets[address] += 1
        try:
            yield
        finally:
            self._all_sockets -= 1
            self._sockets[address] -= 1
            if not self._sockets[address]:
                del self._sockets[address]
