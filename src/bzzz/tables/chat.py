"""Table talk. A table and its rematches share one chat, which is stored apart from the moves."""

from collections.abc import Callable, Collection, Iterable
from typing import Any
from weakref import WeakValueDictionary

from bzzz.game.errors import Refused
from bzzz.tables import keys
from bzzz.tables.live_table import ChatLog, LiveTable
from bzzz.tables.moment import Clock
from bzzz.tables.names import names_at, read_line
from bzzz.tables.store import Message, Store
from bzzz.tables.table import Seat, Table

# Each is read in the reader's language, as `chat.phrase.NAME` of the catalogue.
PHRASES = ("hello", "deal", "too_much", "trust_me", "thanks", "oops", "back_soon", "good_game")
LONGEST_TEXT = 300
MOST_MESSAGES = 10_000
_PAGE = 200


def read_text(typed: str) -> str:
    return read_line(" ".join(typed.split()), LONGEST_TEXT, "bad_message")


def may_read(message: Message, table: Table, seat: Seat) -> bool:
    """Says whether a seat's person was in the company at the game where this was said."""
    if message.game <= table.series.number:
        return seat.since <= message.game
    return seat.member in (message.members or "").split(",")


class Chat:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store, self._clock = store, clock
        # By series, each lasts for as long as one of its tables is in memory.
        self._logs: WeakValueDictionary[str, ChatLog] = WeakValueDictionary()
        # Each is called when this service has stored a message.
        self.observers: list[Callable[[LiveTable, Message], None]] = []

    def log_of(self, live: LiveTable) -> ChatLog:
        if live.chat is None:
            live.chat = self._logs.setdefault(live.table.series.id, ChatLog())
            live.chat.tables.add(live)
        return live.chat

    async def post(
        self, live: LiveTable, seat: int, text: str | None, phrase: str | None, request_id: str
    ) -> dict[str, Any]:
        """Stores a message and returns it. A repeated request returns the same one again."""
        table, log = live.table, self.log_of(live)
        said = (seat, str(names_at(table)[seat]), text, phrase)
        request = keys.derived(f"message of {table.seats[seat].member}", request_id)
        members = ",".join(each.member for each in table.seats)
        where = (table.seats[seat].through, table.series.id, table.series.number, members)
        with live.subscribe():
            async with log.lock:
                if not log.length:  # the first numbers may be free again, once their table has been deleted
                    await self.catch_up(live)
                while log.length < MOST_MESSAGES:
                    message = Message(live.id, log.length + 1, *said, self._clock().now, request, *where)
                    if await self._store.append(message):
                        log.recent.append(message)
                        log.grow(message.number)
                        for observer in self.observers:
                            observer(live, message)
                        return _public(message)
                    if earlier := await self._store.message_for(message.series, request):
                        return _public(earlier)
                    await self.catch_up(live)
                    if log.length < message.number:  # the store refuses it, and cannot say why
                        raise Refused("table_damaged")
        raise Refused("chat_full")

    async def since(self, live: LiveTable, digest: str | None, after: int) -> tuple[list[dict[str, Any]], int]:
        """Returns those of the next page's messages that a key may read, and the number at which that page ends."""
        log = self.log_of(live)
        length = log.length
        found: Collection[Message] = [message for message in log.recent if message.number > after]
        if len(found) < length - after:
            found = await self._store.messages(live.table.series.id, after, _PAGE)
        table = live.table
        seats = [table.seats[number] for number in table.held_by(table.holder_of(digest))]
        read = [_public(message) for message in found if any(may_read(message, table, seat) for seat in seats)]
        return read, max((message.number for message in found), default=length)

    async def catch_up(self, live: LiveTable) -> None:
        self.log_of(live)
        await self.refresh([live.table.series.id])

    async def refresh(self, series: Iterable[str]) -> None:
        """Learns of what was written before these series' tables were loaded, or through another service."""
        logs = {each: log for each in series if (log := self._logs.get(each))}
        lengths = await self._store.chat_lengths(list(logs))
        for each, log in logs.items():
            log.grow(lengths.get(each) or 0)


def _public(message: Message) -> dict[str, Any]:
    public = {field: getattr(message, field) for field in ("number", "seat", "name", "text", "phrase")}
    if message.members:  # schema 0002 had none
        public |= {"game": message.game, "member": message.members.split(",")[message.seat]}
    return public | {"at": round(message.at, 2)} | ({} if message.through is None else {"through": message.through})
