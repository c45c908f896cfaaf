"""One table as this process has it in memory, with those who follow it. The database has the last word."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager

from bzzz import Move
from bzzz.server.workers.service import Priority
from bzzz.tables import clocks
from bzzz.tables.changes import Change
from bzzz.tables.event_log import EventLog
from bzzz.tables.table import Table
from bzzz.tables.uptime import Uptime
from bzzz.tables.views import Views

_MESSAGES_KEPT = 10


class LiveTable:
    table: Table

    def __init__(self, table_id: str, uptime: Uptime) -> None:
        self.id, self._uptime = table_id, uptime
        self._lock, self._lock_users = asyncio.Lock(), 0
        self.used_at = time.monotonic()
        # The digests of the keys, and the marks of the spectators, that are connected to this process and to others.
        self.connections: Counter[str] = Counter()
        self.remote_connections: frozenset[str] = frozenset()
        self.refreshed_at = float("-inf")
        self.compiling = False
        # By key that is present only through plain requests, the timer that ends its presence.
        self.visits: dict[str, asyncio.TimerHandle] = {}
        self.chat_lock = asyncio.Lock()
        self._subscribers: set[asyncio.Event] = set()
        self._views: Views | None = None
        self.reset()

    async def __aenter__(self) -> None:
        """One at a time may change the live table."""
        self._lock_users += 1
        try:
            await self._lock.acquire()
        except asyncio.CancelledError:
            self._lock_users -= 1
            raise

    async def __aexit__(self, *raised: object) -> None:
        self._lock_users -= 1
        self._lock.release()

    def reset(self) -> None:
        self.version = 0
        self.event_log = EventLog()
        # How many messages the chat has, and the latest few that this process stored, by number.
        self.chat_length = 0
        self.recent_chat: deque[tuple[int, bytes]] = deque(maxlen=_MESSAGES_KEPT)
        self.answers: dict[tuple[int, int], Move] = {}
        # Whether this process made the latest change, and so makes the bots' replies to it.
        self.owned = False
        # It has been deleted or found damaged; it is half way through being read.
        self.unavailable = self.replaying = False

    def advance(self, change: Change, table: Table, with_position: bool = True) -> None:
        if change.get("by") == "person" and (move := table.started().last_move):
            self.answers[self.table.prompt, change["move"]["seat"]] = move
        self.event_log.add(change, self.table if self.version else table, table, with_position)
        self.table, self.version, self._views = table, table.version, None

    def notify(self) -> None:
        """Tells the followers that the view has changed."""
        self._views = None
        self.wake()

    def wake(self) -> None:
        for updated in self._subscribers:
            updated.set()

    @contextmanager
    def subscribe(self) -> Iterator[asyncio.Event]:
        updated = asyncio.Event()
        self._subscribers.add(updated)
        try:
            yield updated
        finally:
            self._subscribers.discard(updated)

    @property
    def present(self) -> set[str]:
        return self.connections.keys() | self.remote_connections

    def priority(self) -> Priority:
        """How soon this table's bots get a worker."""
        present = self.present
        if present & self.table.devices:
            return Priority.PLAYER
        return Priority.SPECTATOR if present else Priority.NOBODY

    def correct_clock(self) -> None:
        if self.version and (table := clocks.corrected(self.table, time.time())) is not self.table:
            self.table = table
            self.notify()

    @property
    def in_use(self) -> bool:
        return bool(self.connections or self._subscribers or self._lock_users)

    def view(self, presented: str | None) -> bytes:
        """As JSON. `presented` is the digest of the key that was sent."""
        moment = self._uptime.now()
        if self._views is None or not self._views.hold_at(moment.now):
            self._views = Views(self.table, self.present, moment, self.compiling, self.event_log.position)
        return self._views.of(self.table.resolve(presented))

    def update_message(self, view: bytes, after: int) -> bytes:
        return b'{"view":%b,"events":%b,"now":%.2f}' % (view, self.event_log.since(after), time.time())
