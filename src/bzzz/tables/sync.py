"""Keeping this process's live tables in step with what other processes have stored."""

import asyncio

from bzzz.tables.chat import Chat
from bzzz.tables.live_table import LiveTable
from bzzz.tables.presence import Presence
from bzzz.tables.repository import TableRepository
from bzzz.tables.tasks import Tasks, attempt

# Notifications can be lost, and SQLite has none, so the followed tables are also compared with the database.
_COMPARE_EVERY = 3


class Sync:
    def __init__(self, repository: TableRepository, presence: Presence, chat: Chat, tasks: Tasks) -> None:
        self._repository, self._presence, self._chat, self._tasks = repository, presence, chat, tasks

    def start(self) -> None:
        self._tasks.spawn(self._keep_comparing())
        self._tasks.spawn(self._presence.keep_announcing())
        self._repository.store.listen(self._on_notification)

    def _on_notification(self, table_id: str, version: int) -> None:
        """Version 0 means that somebody has come, gone or written in the chat."""
        live = self._repository.live_tables.get(table_id)
        if live and live.in_use and not 0 < version <= live.version:
            self._tasks.spawn(self._reload(live) if version else self._refresh([live]))

    async def _reload(self, live: LiveTable) -> None:
        await self._repository.find(live.id)

    async def _keep_comparing(self) -> None:
        while True:
            await attempt(self._compare())
            await asyncio.sleep(_COMPARE_EVERY)

    async def _compare(self) -> None:
        followed = [live for live in self._repository.live_tables.values() if live.connections]
        versions = await self._repository.store.versions([live.id for live in followed])
        for live in followed:
            live.correct_clock()
            if versions.get(live.id) != live.version:
                self._tasks.spawn(self._reload(live))
        await self._refresh(followed)

    async def _refresh(self, live_tables: list[LiveTable]) -> None:
        await self._presence.refresh(live_tables)
        await self._chat.refresh(live_tables)
