"""One table as the service has it in memory, with those who follow it. The store has the last word."""

import asyncio
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakSet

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
# This goes before somebody whose page is connected but out of sight. No digest has it.
HIDDEN = "~"


class ChatLog:
    """The end of a series' chat, and those of its tables that are in memory."""

    def __init__(self) -> None:
        self.lock = asyncio.Lock()
        self.length = 0
        self.recent: deque[Message] = deque(maxlen=_MESSAGES_KEPT)
        self.tables: WeakSet[LiveTable] = WeakSet()

    def grow(self, length: int) -> None:
        if length > self.length:
            self.length = length
            for live in self.tables:
                live.wake()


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
        self.chat: ChatLog | None = None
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
        if self.chat:  # the store may have gone back too
            self.chat.length = 0
            self.chat.recent.clear()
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
        """Returns who is connected or has just been, through any service. Their seats are safe from the host."""
        return {who.removeprefix(HIDDEN) for who in self.here | self.elsewhere}

    @property
    def looking(self) -> set[str]:
        """Returns those of the present who have the table in view. The others are shown as away, and notified."""
        return {who for who in self.here | self.elsewhere if not who.startswith(HIDDEN)}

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
            self._views = Views(
                self.table, self.looking, self.present, moment, compiling=self.compiling, position=position
            )
        return self._views.of(self.table.holder_of(digest))
