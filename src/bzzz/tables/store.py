"""What the table service needs from a store, and a store that keeps it all in memory."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from bzzz.tables.changes import Change


class Write(NamedTuple):
    """Changes that are stored only if the table is still at the version `after`.

    `due_at` is when the table's next automatic move is to be made, if nobody has made it by then.
    """

    table_id: str
    after: int
    changes: Sequence[Change]
    due_at: float | None
    finished: bool

    @property
    def version(self) -> int:
        return self.after + len(self.changes)


class Message(NamedTuple):
    """A message of the chat, which has a `text` or a `phrase`. They are numbered from 1 in each series.

    It was said at the series' game numbered `game`. `members` are those who then sat there, by seat, with commas.
    """

    table_id: str
    number: int
    seat: int
    name: str
    text: str | None
    phrase: str | None
    at: float
    request: str
    through: str | None
    series: str
    game: int
    members: str | None


class Store(Protocol):
    async def read(self, table_id: str, after: int) -> tuple[int, Iterable[Change]] | None:
        """Returns a table's version and its changes past `after`, or None if there is no such table."""

    async def append(self, write: Write | Message) -> bool:
        """Stores changes or a message, and returns False if another writer came first."""

    async def due(self, now: float, most: int) -> Sequence[str]:
        """Returns the tables whose automatic move is due, the latest first."""

    async def reschedule(self, table_id: str, version: int, due_at: float | None) -> None:
        """Changes when a table is due, if it is still at that version."""

    async def messages(self, series: str, after: int, most: int) -> Sequence[Message]:
        """Returns a series' messages that follow that number, in order."""

    async def message_for(self, series: str, request: str) -> Message | None:
        """Returns the message that a request has stored before, if it has."""

    async def chat_lengths(self, ids: Sequence[str]) -> Mapping[str, int | None]:
        """Returns the number of the last message in each of these series."""

    async def others_at(self, ids: Sequence[str]) -> Mapping[str, Sequence[str]]:
        """Returns, by table, who is present through other services that share this store."""

    async def set_device(self, device: str, table_id: str, listed: bool) -> None:
        """Puts a table on a device link's list, or takes it off."""

    async def tables_of(self, device: str, most: int) -> Sequence[str]:
        """Returns the tables on a device link's list. Those that have changed last come first."""


class MemoryStore:
    """A `Store` that lasts as long as its process."""

    def __init__(self) -> None:
        # The table that has changed last comes last.
        self._changes: dict[str, list[Change]] = {}
        self._due_at: dict[str, float | None] = {}
        self._messages: defaultdict[str, list[Message]] = defaultdict(list)
        self._listed: set[tuple[str, str]] = set()

    async def read(self, table_id: str, after: int) -> tuple[int, Iterable[Change]] | None:
        changes = self._changes.get(table_id)
        return (len(changes), changes[after:]) if changes else None

    async def append(self, write: Write | Message) -> bool:
        if isinstance(write, Message):
            chat = self._messages[write.series]
            if write.number != len(chat) + 1 or any(each.request == write.request for each in chat):
                return False
            chat.append(write)
            return True
        if len(self._changes.get(write.table_id, ())) != write.after:
            return False
        self._changes[write.table_id] = [*self._changes.pop(write.table_id, ()), *write.changes]
        self._due_at[write.table_id] = write.due_at
        return True

    async def due(self, now: float, most: int) -> Sequence[str]:
        due = [(at, table_id) for table_id, at in self._due_at.items() if at is not None and at <= now]
        return [table_id for _, table_id in sorted(due, reverse=True)[:most]]

    async def reschedule(self, table_id: str, version: int, due_at: float | None) -> None:
        if len(self._changes[table_id]) == version:
            self._due_at[table_id] = due_at

    async def messages(self, series: str, after: int, most: int) -> Sequence[Message]:
        return self._messages[series][after : after + most]

    async def message_for(self, series: str, request: str) -> Message | None:
        return next((message for message in self._messages[series] if message.request == request), None)

    async def chat_lengths(self, ids: Sequence[str]) -> Mapping[str, int | None]:
        return {series: len(self._messages[series]) for series in ids}

    async def others_at(self, ids: Sequence[str]) -> Mapping[str, Sequence[str]]:
        return {}

    async def set_device(self, device: str, table_id: str, listed: bool) -> None:
        (self._listed.add if listed else self._listed.discard)((device, table_id))

    async def tables_of(self, device: str, most: int) -> Sequence[str]:
        return [table_id for table_id in reversed(self._changes) if (device, table_id) in self._listed][:most]
