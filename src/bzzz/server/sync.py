"""Keeps this process in step with the others that share its database: their changes, their chat and who is there."""

import asyncio
import time
from contextlib import suppress

from bzzz.game.errors import Refused
from bzzz.server.storage.store import SqlStore
from bzzz.tables.live_table import LiveTable
from bzzz.tables.service import Tables
from bzzz.tables.tasks import attempt

# Notifications can be lost, and SQLite has none, so the tables in use are also compared with the database.
_COMPARE_EVERY = 3
# What a process has announced lapses unless it is renewed, so that those on a dead one are not present for ever.
_RENEW_EVERY = 8
_DEBOUNCE = 0.1


class Sync:
    def __init__(self, tables: Tables, store: SqlStore) -> None:
        self._tables, self._store, self._live_tables = tables, store, tables.repository.live_tables
        # By table, this is who the other processes have been told is here, or are about to be.
        self._here: dict[str, set[str]] = {}
        self._unannounced: set[str] = set()
        self._changed = asyncio.Event()

    def start(self) -> None:
        self._tables.tasks.spawn(self._keep_comparing())
        self._tables.tasks.spawn(self._keep_announcing())
        self._store.listen(self._on_notification)

    def note_presence(self, live: LiveTable) -> None:
        if (here := live.here) != self._here.get(live.id, set()):
            self._here[live.id] = here
            self._unannounced.add(live.id)
            self._changed.set()

    async def _keep_announcing(self) -> None:
        renewed = time.monotonic()
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(renewed + _RENEW_EVERY - time.monotonic()):
                    await self._changed.wait()
            await asyncio.sleep(_DEBOUNCE)
            self._changed.clear()
            changed, self._unannounced = self._unannounced, set()
            announced = set(changed)
            if time.monotonic() - renewed >= _RENEW_EVERY:
                renewed = time.monotonic()
                # A tab that is left open on a finished game must not keep the disk busy.
                announced |= {live.id for live in self._live_tables.values() if live.here and not _is_over(live)}
            here = {table_id: sorted(self._here.get(table_id, ())) for table_id in announced}
            self._here = {table_id: who for table_id, who in self._here.items() if who}
            try:
                if here:
                    await self._store.announce(here, changed)
            except Refused:
                self._unannounced |= changed

    def _on_notification(self, table_id: str, version: int) -> None:
        """Follows another process's change. Version 0 means that somebody has come, gone or written in the chat."""
        live = self._live_tables.get(table_id)
        if live and live.in_use and not 0 < version <= live.version:
            self._tables.tasks.spawn(self._reload(live) if version else self._tables.presence.refresh([live]))
        if not version:  # a chat goes by its series' first table, which need not be in memory
            self._tables.tasks.spawn(self._tables.chat.refresh([table_id]))

    async def _reload(self, live: LiveTable) -> None:
        await self._tables.repository.find(live.id)

    async def _keep_comparing(self) -> None:
        while True:
            await attempt(self._compare())
            await asyncio.sleep(_COMPARE_EVERY)

    async def _compare(self) -> None:
        followed = [live for live in self._live_tables.values() if live.here]
        versions = await self._store.versions([live.id for live in followed])
        for live in followed:
            live.correct_clock()
            if versions.get(live.id) != live.version:
                self._tables.tasks.spawn(self._reload(live))
        await self._tables.presence.refresh(followed)
        await self._tables.chat.refresh(live.table.series.id for live in followed if live.version)


def _is_over(live: LiveTable) -> bool:
    return bool(live.version) and live.table.over
