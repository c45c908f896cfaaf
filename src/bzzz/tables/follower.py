"""One client's place in a table's history and chat, from which it is given what is new."""

import asyncio
from collections.abc import Callable
from typing import Any

from bzzz.tables.chat import Chat
from bzzz.tables.live_table import LiveTable
from bzzz.tables.repository import Repository
from bzzz.tables.views import View


class Follower:
    """`news` is set whenever `update` may have something new to give. `look` takes whether the client is in view."""

    def __init__(
        self,
        repository: Repository,
        chat: Chat,
        live: LiveTable,
        news: asyncio.Event,
        digest: str | None,
        after: int,
        chat_after: int | None,
        look: Callable[[bool], None],
    ) -> None:
        self._repository, self._chat, self._live, self._digest = repository, chat, live, digest
        self._after, self._chat_after = after, chat_after
        self._sent: View | None = None
        self.news, self.look = news, look
        if live.version != after or self._has_chat():
            news.set()

    async def update(self) -> dict[str, Any]:
        """Returns the time, and whatever is new of `view`, `events` and `chat`. The first always has a view."""
        live = self._live
        if live.unavailable or live.replaying or not live.version:
            await self._repository.find(live.id)  # it raises if the table is gone, and waits if it is being read
        self.news.clear()
        message: dict[str, Any] = {"now": round(self._repository.clock().now, 2)}
        if (view := live.view(self._digest)) != self._sent:
            message |= {"view": view, "events": live.event_log.since(self._after)}
            self._sent, self._after = view, live.version
        if self._chat_after is not None and self._has_chat():
            message["chat"], self._chat_after = await self._chat.since(live, self._digest, self._chat_after)
            message["chat_until"] = self._chat_after
            if self._has_chat():  # there is another page
                self.news.set()
        return message

    def _has_chat(self) -> bool:
        """Says whether there are new messages that this key may read. It may have lost its seat since it connected."""
        table, after = self._live.table, self._chat_after
        if after is None or self._chat.log_of(self._live).length <= after:
            return False
        return table.holder_of(self._digest) in table.holders
