"""The tables that this process has in memory, kept in step with the database."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import TypeVar

from bzzz import BzzzError
from bzzz.tables import changes, turns
from bzzz.tables.changes import Draft
from bzzz.tables.entries import POSITIONS_KEPT
from bzzz.tables.errors import Refused
from bzzz.tables.keys import TABLE_ID
from bzzz.tables.room import Room
from bzzz.tables.storage.pages import Write, read_page
from bzzz.tables.storage.store import Store
from bzzz.tables.table import Table

T = TypeVar("T")

# Seconds that a process has to make a bot's move before any other may.
GRACE = 3
# How many versions in all, of tables that nobody follows, stay in memory; and how many while they are being asked for.
IDLE_VERSIONS = 30_000
BUSY_VERSIONS = 400_000
_BUSY_SECONDS = 30
# Changes replayed before other tables get their turn.
_SLICE = 10

_log = logging.getLogger(__name__)


def due_at(table: Table) -> float | None:
    """When any process may make the table's next automatic move."""
    now = time.time()
    return now + GRACE if turns.owed(table, now) else table.deadline


class Hall:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.rooms: OrderedDict[str, Room] = OrderedDict()
        self.on_change: Callable[[Room], None] = lambda room: None

    async def find(self, table_id: str, fresh: bool = True) -> Room:
        """Unless `fresh`, the room may lack what another process has just stored, which `change` makes up for."""
        if not TABLE_ID.fullmatch(table_id):
            raise Refused("no_table")
        room = self._room(table_id)
        async with room:
            if fresh or not room.version:
                await self._catch_up(room)
            room.correct_clock()
        return room

    async def open(self, draft: Draft, admit: Callable[[], None] = lambda: None) -> Room:
        """Finds the table that has the draft's id, or else stores it, unless `admit` raises."""
        room = self._room(draft.table.id)
        async with room:
            try:
                await self._catch_up(room)
                return room
            except Refused as refusal:
                if refusal.code != "no_table":
                    raise
            admit()
            if not await self._commit(room, draft):
                await self._catch_up(room)
        return room

    async def change(self, room: Room, decide: Callable[[Draft], T]) -> T:
        """Stores what `decide` adds to a draft. It is asked again whenever the table turns out to have moved on."""
        async with room:
            if not room.version:
                await self._catch_up(room)
            while True:
                draft = Draft(room.table)
                try:
                    outcome = decide(draft)
                except BzzzError:
                    if await self._catch_up(room):
                        continue
                    raise
                if draft.steps and await self._commit(room, draft):
                    return outcome
                if not await self._catch_up(room) and not draft.steps:
                    return outcome

    def tidy(self) -> None:
        """Lets go of the rooms that have been idle longest."""
        kept, lately = 0, time.monotonic() - _BUSY_SECONDS
        for room in reversed(list(self.rooms.values())):
            if not room.in_use:
                kept += room.version + POSITIONS_KEPT
                if kept > (BUSY_VERSIONS if room.used_at > lately else IDLE_VERSIONS) or not room.version:
                    del self.rooms[room.id]

    def _room(self, table_id: str) -> Room:
        room = self.rooms.get(table_id) or self.rooms.setdefault(table_id, Room(table_id))
        self.rooms.move_to_end(table_id)
        room.used_at = time.monotonic()
        return room

    async def _commit(self, room: Room, draft: Draft) -> bool:
        turns.settle(draft)
        table, made = draft.table, [change for change, _ in draft.steps]
        if not await self.store.write(Write(table.id, table.version - len(made), made, due_at(table), table.over)):
            return False
        if table.version == len(made):
            room.forget()  # any table that had this id has been deleted
        for change, after in draft.steps:
            room.advance(change, after)
        room.ours, room.gone = True, False
        room.ring()
        self.on_change(room)
        return True

    async def _catch_up(self, room: Room) -> bool:
        """Whether there was anything new."""
        stored = await self.store.read(room.id, room.version)
        if stored is None:
            room.gone = True
            room.ring()
            raise Refused("no_table")
        version, pages = stored
        room.gone = False
        if version == room.version:
            return False
        if version < room.version:  # a backup has been restored
            room.forget()
            return await self._catch_up(room)
        try:
            for last, page in pages:
                await self._replay(room, last, page, version)
            if room.version != version:
                raise ValueError(f"the versions after {room.version} are missing")
        except Exception as error:
            _log.warning("Table %s is damaged: %r", room.id, error)
            room.forget()
            room.gone = True
            raise Refused("table_damaged") from None
        finally:
            room.ours = room.replaying = False
            room.ring()
        return True

    async def _replay(self, room: Room, last: int, page: bytes, newest: int) -> None:
        first, made = read_page(last, page, room.version)
        if first != room.version + 1:
            raise ValueError(f"version {room.version + 1} is missing")
        for version, change in enumerate(made, first):
            table = changes.apply(room.table, change) if version > 1 else changes.opened(room.id, change)
            room.advance(change, table, with_position=newest - version < POSITIONS_KEPT)
            if version % _SLICE == 0 and newest - version >= POSITIONS_KEPT:
                room.replaying = True
                await asyncio.sleep(0)
