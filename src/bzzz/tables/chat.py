"""Table talk. It is stored apart from the moves, and only the seated read it."""

import time
from collections.abc import Collection

from pydantic_core import to_json

from bzzz.game.errors import Refused
from bzzz.server.storage import messages
from bzzz.server.storage.messages import Message
from bzzz.server.storage.store import Store
from bzzz.tables import keys
from bzzz.tables.live_table import LiveTable
from bzzz.tables.names import names_at, read_line

# Each is read in the reader's language, as `chat.phrase.NAME` of the catalogue.
PHRASES = ("hello", "deal", "too_much", "trust_me", "thanks", "oops", "back_soon", "good_game")
LONGEST_TEXT = 300
MOST_MESSAGES = 10_000
_PAGE = 200


def read_text(typed: str) -> str:
    return read_line(" ".join(typed.split()), LONGEST_TEXT, "bad_message")


class Chat:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def post(self, live: LiveTable, seat: int, text: str | None, phrase: str | None, request: str) -> bytes:
        """Gives the message as JSON. A repeated request gives the same one again."""
        name, asked = str(names_at(live.table)[seat]), keys.derived(f"message of seat {seat}", request)
        with live.subscribe():  # keeps it in memory
            async with live.chat_lock:
                while live.chat_length < MOST_MESSAGES:
                    message = Message(live.id, live.chat_length + 1, seat, name, text, phrase, time.time(), asked)
                    if await self._store.write(message):
                        live.recent_chat.append((message.number, written := _written(message)))
                        _grow(live, message.number)
                        return written
                    if earlier := await self._store.query(messages.by_request, live.id, asked):
                        return _written(earlier)
                    _grow(live, await self._store.query(messages.count, live.id))
        raise Refused("chat_full")

    async def since(self, live: LiveTable, after: int) -> tuple[bytes, int]:
        """The next messages as JSON, a page at most, and the number of the last."""
        found = [each for each in live.recent_chat if each[0] > after]
        if len(found) < live.chat_length - after:
            stored = await self._store.query(messages.since, live.id, after, _PAGE)
            found = [(message.number, _written(message)) for message in stored]
        last = found[-1][0] if found else max(after, live.chat_length)
        return b"[%b]" % b",".join(written for _, written in found), last

    async def refresh(self, live_tables: Collection[LiveTable]) -> None:
        """Learns of what was written before these tables were loaded, or through another process."""
        lengths = await self._store.chat_lengths([live.id for live in live_tables])
        for live in live_tables:
            _grow(live, lengths.get(live.id) or 0)


def _grow(live: LiveTable, length: int) -> None:
    if length > live.chat_length:
        live.chat_length = length
        live.wake()


def _written(message: Message) -> bytes:
    public = {field: getattr(message, field) for field in ("number", "seat", "name", "text", "phrase")}
    return to_json(public | {"at": round(message.at, 2)})
