"""Table talk. It is stored apart from the moves, and only the seated read it."""

from collections.abc import Collection
from typing import Any

from bzzz.game.errors import Refused
from bzzz.tables import keys
from bzzz.tables.live_table import LiveTable
from bzzz.tables.moment import Clock
from bzzz.tables.names import names_at, read_line
from bzzz.tables.store import Message, Store

# Each is read in the reader's language, as `chat.phrase.NAME` of the catalogue.
PHRASES = ("hello", "deal", "too_much", "trust_me", "thanks", "oops", "back_soon", "good_game")
LONGEST_TEXT = 300
MOST_MESSAGES = 10_000
_PAGE = 200


def read_text(typed: str) -> str:
    return read_line(" ".join(typed.split()), LONGEST_TEXT, "bad_message")


class Chat:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store, self._clock = store, clock

    async def post(
        self, live: LiveTable, seat: int, text: str | None, phrase: str | None, request_id: str
    ) -> dict[str, Any]:
        """Stores a message and returns it. A repeated request returns the same one again."""
        name, through = str(names_at(live.table)[seat]), live.table.seats[seat].through
        request = keys.derived(f"message of seat {seat}", request_id)
        with live.subscribe():
            async with live.chat_lock:
                while live.chat_length < MOST_MESSAGES:
                    number, now = live.chat_length + 1, self._clock().now
                    message = Message(live.id, number, seat, name, text, phrase, now, request, through)
                    if await self._store.append(message):
                        live.recent_chat.append(message)
                        _grow(live, number)
                        return _public(message)
                    if earlier := await self._store.message_for(live.id, request):
                        return _public(earlier)
                    await self.refresh([live])
                    if live.chat_length < number:  # the store refuses it, and cannot say why
                        raise Refused("table_damaged")
        raise Refused("chat_full")

    async def since(self, live: LiveTable, after: int) -> list[dict[str, Any]]:
        """Returns the next messages, a page at most."""
        found: Collection[Message] = [message for message in live.recent_chat if message.number > after]
        if len(found) < live.chat_length - after:
            found = await self._store.messages(live.id, after, _PAGE)
        return [_public(message) for message in found]

    async def refresh(self, live_tables: Collection[LiveTable]) -> None:
        """Learns of what was written before these tables were loaded, or through another service."""
        lengths = await self._store.chat_lengths([live.id for live in live_tables])
        for live in live_tables:
            _grow(live, lengths.get(live.id) or 0)


def _grow(live: LiveTable, length: int) -> None:
    if length > live.chat_length:
        live.chat_length = length
        live.wake()


def _public(message: Message) -> dict[str, Any]:
    public = {field: getattr(message, field) for field in ("number", "seat", "name", "text", "phrase")}
    return public | {"at": round(message.at, 2)} | ({} if message.through is None else {"through": message.through})
