"""One table as the service has it in memory, with those who follow it. The store has the last word."""

import asyncio
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager

from bzzz.tables import clocks
from bzzz.tables.bots import Priority
from bzzz.tables.changes import Change
from bzzz.tables.event_log import EventLog
from bzzz.tables.moment import Clock
from bzzz.tables.store import Message
from bzzz.tables.table import Table
from bzzz.tables.turns import Answer
from bzzz.tables.views import View, Views

_MESSAGES_KEPT = 10


class LiveTable:
    """Used with `async with`, it lets one task at a time change it."""

    table: Table

    def __init__(self, table_id: str, clock: Clock) -> None:
        self.id, self._clock = table_id, clock
        self._lock, self._lock_users = asyncio.Lock(), 0
        self.used_at = clock().now
        # Holders and spectators are present while connected, until a time after that, or through another service.
        self.connections: Counter[str] = Counter()
        self.seen_until: dict[str, float] = {}
        self.elsewhere: frozenset[str] = frozenset()
        self.refreshed_at = float("-inf")
        self.compiling = False
        self.chat_lock = asyncio.Lock()
        self._subscribers: set[asyncio.Event] = set()
        self._views: Views | None = None
        self.reset()

    async def __aenter__(self) -> None:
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
        self.chat_length = 0
        self.recent_chat: deque[Message] = deque(maxlen=_MESSAGES_KEPT)
        self.answers: dict[tuple[int, int], Answer] = {}
        # The service that made the latest change also makes the bots' replies to it.
        self.owned = False
        # An unavailable table has been deleted or found damaged. One that is replaying is half way through being read.
        self.unavailable = self.replaying = False

    def advance(self, change: Change, table: Table, with_position: bool = True) -> None:
        if change.get("by") == "person" and (move := table.started().last_move):
            seat = change["move"]["seat"]
            self.answers[self.table.prompt, seat] = Answer(move, change.get("by_alias", table.seats[seat].holder))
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
        """Gives an event that is set whenever there is news, and keeps the table in memory meanwhile."""
        updated = asyncio.Event()
        self._subscribers.add(updated)
        try:
            yield updated
        finally:
            self._subscribers.discard(updated)

    @property
    def here(self) -> set[str]:
        """Returns who is present through this service."""
        return self.connections.keys() | self.seen_until.keys()

    @property
    def present(self) -> set[str]:
        return self.here | self.elsewhere

    @property
    def in_use(self) -> bool:
        return bool(self.connections or self.seen_until or self._subscribers or self._lock_users)

    def priority(self) -> Priority:
        present = self.present
        if present & self.table.holders:
            return Priority.PLAYER
        return Priority.SPECTATOR if present else Priority.NOBODY

    def correct_clock(self) -> None:
        if self.version and (table := clocks.corrected(self.table, self._clock().now)) is not self.table:
            self.table = table
            self.notify()

    def view(self, digest: str | None) -> View:
        moment = self._clock()
        if self._views is None or not self._views.hold_at(moment.now):
            position = self.event_log.position
            self._views = Views(self.table, self.present, moment, compiling=self.compiling, position=position)
        return self._views.of(self.table.holder_of(digest))
