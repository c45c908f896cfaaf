"""One table as this process has it in memory, with those who follow it. The database has the last word."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from pydantic_core import to_json

from bzzz import Move
from bzzz.game.prompts import prompts_for
from bzzz.tables import seating, turns
from bzzz.tables.changes import Change
from bzzz.tables.event_log import EventLog
from bzzz.tables.table import Table
from bzzz.workers.service import Priority

# Seconds by which a stored time may lie in the future before the system's clock counts as set back.
CLOCK_TOLERANCE = 2
_VISIT_SECONDS = 5


class LiveTable:
    table: Table

    def __init__(self, table_id: str) -> None:
        self.id = table_id
        self._lock, self._lock_users = asyncio.Lock(), 0
        self.used_at = time.monotonic()
        # The digests of the keys, and the marks of the spectators, that are connected to this process and to others.
        self.connections: Counter[str] = Counter()
        self.remote_connections: frozenset[str] = frozenset()
        self.refreshed_at = float("-inf")
        self.compiling = False
        self._visited_at = float("-inf")
        self._subscribers: set[asyncio.Event] = set()
        self._public: bytes | None = None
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
        self.answers: dict[tuple[int, int], Move] = {}
        # Whether this process made the latest change, and so makes the bots' replies to it.
        self.owned = False
        # It has been deleted or found damaged; it is half way through being read.
        self.unavailable = self.replaying = False

    def advance(self, change: Change, table: Table, with_position: bool = True) -> None:
        if change.get("by") == "person" and (move := table.started().last_move):
            self.answers[self.table.prompt, change["move"]["seat"]] = move
        self.event_log.add(change, table, with_position)
        self.table, self.version, self._public = table, table.version, None

    def notify(self) -> None:
        """Tells the followers that the view has changed."""
        self._public = None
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

    def visited_by(self, key: str | None) -> None:
        """A program that plays by plain requests has no connection, but is waiting all the same."""
        if self.table.held_by(key):
            self._visited_at = time.monotonic()

    def priority(self) -> Priority:
        """How soon this table's bots get a worker."""
        present = self.present
        if present & self.table.devices or time.monotonic() - self._visited_at < _VISIT_SECONDS:
            return Priority.PLAYER
        return Priority.SPECTATOR if present else Priority.NOBODY

    def correct_clock(self) -> None:
        """Starts the turn again if it seems to begin in the future, as it does when the system's clock is set back."""
        if self.version and self.table.asked_at > time.time() + CLOCK_TOLERANCE:
            self.table = replace(self.table, asked_at=time.time())
            self.notify()

    @property
    def in_use(self) -> bool:
        return bool(self.connections or self._subscribers or self._lock_users)

    def view(self, key: str | None) -> bytes:
        """As JSON. `key` is a digest."""
        table = self.table
        yours = table.held_by(key)
        own = {
            "yours": yours,
            "host": key == table.host,
            "can_undo": turns.can_undo(table, key),
            "can_hint": turns.can_hint(table, key),
            "can_stand_in": seating.replaceable(table, key, self.present, time.time()),
            "guide": table.game and prompts_for(table.game, yours),
        }
        self._public = self._public or self._public_view()
        return b"%b,%b" % (self._public, to_json(own)[1:])

    def update_message(self, view: bytes, after: int) -> bytes:
        return b'{"view":%b,"events":%b,"now":%.2f}' % (view, self.event_log.since(after), time.time())

    def _public_view(self) -> bytes:
        table, present = self.table, self.present
        seats = [
            {
                "name": seat.name,
                "bot": seat.bot,
                "open": seat.open,
                "host": seat.key == table.host,
                "present": seat.key in present,
                "stand_in": seat.stand_in,
                "substitute": seat.substitute,
            }
            for seat in table.seats
        ]
        public = {
            "id": table.id,
            "ruleset": table.ruleset.name,
            "seats": seats,
            "version": table.version,
            "prompt": table.prompt,
            "spectators": len(present - table.devices),
            "clock": table.clock,
            "deadline": table.deadline,
            "hints": table.hints,
            "compiling": self.compiling,
            "rematch": table.rematch,
        }
        return b'%b,"position":%b' % (to_json(public)[:-1], self.event_log.position)
