"""The database, for a running server. Statements run in threads, and writes that arrive together share a commit."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

import sqlalchemy as sa

from bzzz.game.errors import Refused
from bzzz.server.storage import change_log, messages, notify, schema
from bzzz.server.storage.change_log import Write
from bzzz.server.storage.connections import Connections, Damaged
from bzzz.server.storage.messages import Message
from bzzz.server.storage.salvage import Salvage
from bzzz.server.storage.schema import presence, tables

# Seconds between commits while three or more writes overlap. A commit of several costs little more than one.
_COMMIT_DELAY = 0.008
# Ids in one statement.
_CHUNK = 500
_IDS: sa.BindParameter[str] = sa.bindparam("ids", expanding=True)
_VERSION = str(sa.select(tables.c.version).where(tables.c.id == sa.bindparam("id")))
_VERSIONS = sa.select(tables.c.id, tables.c.version).where(tables.c.id.in_(_IDS))
_LAST_MESSAGE = sa.select(sa.func.max(schema.messages.c.number)).where(schema.messages.c.table_id == tables.c.id)
_CHAT_LENGTHS = sa.select(tables.c.id, _LAST_MESSAGE.scalar_subquery()).where(tables.c.id.in_(_IDS))
_OTHERS = sa.select(presence.c.table_id, presence.c.who).where(
    presence.c.table_id.in_(_IDS),
    presence.c.process != sa.bindparam("own"),
    presence.c.lapses_at.between(sa.bindparam("now"), sa.bindparam("latest")),
)
_log = logging.getLogger(__name__)


class Store(Connections):
    def __init__(self, url: sa.URL) -> None:
        super().__init__(url)
        self._blocking_reader = self._reading.raw_connection() if self._file else None
        self._waiting: list[tuple[Write | Message, asyncio.Future[bool]]] = []
        self._flushing: asyncio.Task[None] | None = None

    async def close(self) -> None:
        with suppress(Refused):
            await self.execute(
                lambda connection: connection.execute(presence.delete().where(presence.c.process == self._process))
            )
        if self._blocking_reader:
            self._blocking_reader.close()
        await super().close()

    async def read(self, table_id: str, after: int) -> tuple[int, list[tuple[int, bytes]]] | None:
        # Mostly nothing is new. SQLite's readers wait for no writer, and say so sooner than a thread could be woken.
        # SQLAlchemy would take several times as long as the statement.
        if after and self._blocking_reader:
            with suppress(sqlite3.Error):
                if self._blocking_reader.cursor().execute(_VERSION, {"id": table_id}).fetchall() == [(after,)]:
                    return after, []
        try:
            return await self.query(lambda connection: change_log.read(connection, table_id, after))
        except Damaged:
            _log.warning("Table %s is damaged: the database cannot read its rows", table_id)
            raise Refused("table_damaged") from None

    async def write(self, write: Write | Message) -> bool:
        """False if another writer came first."""
        stored: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append((write, stored))
        if self._flushing is None:
            self._flushing = asyncio.create_task(self._flush())
        try:
            return await stored
        except Damaged:
            await self.read(write.table_id, 0)  # which says so if the damage is this table's own
            raise

    async def due(self, now: float, most: int) -> Sequence[str]:
        """The latest first: a heap of old pending moves must not keep a clock from being seen to."""
        return await self._waiting_tables(tables.c.due_at <= now, most)

    async def changed_after(self, now: float, most: int) -> Sequence[str]:
        """Tables with a move to come that were changed in the future, as the system's clock now has it."""
        return await self._waiting_tables(tables.c.due_at.is_not(None) & (tables.c.changed_at > now), most)

    async def reschedule(self, table_id: str, version: int, due_at: float | None) -> None:
        row = tables.update().where(tables.c.id == table_id, tables.c.version == version)
        await self.execute(lambda connection: connection.execute(row, {"due_at": due_at, "changed_at": time.time()}))

    async def versions(self, ids: Sequence[str]) -> dict[str, int]:
        """It leaves out tables that are gone or cannot be read."""
        return dict(await self._for_each(_VERSIONS, ids))

    async def chat_lengths(self, ids: Sequence[str]) -> dict[str, int | None]:
        return dict(await self._for_each(_CHAT_LENGTHS, ids))

    async def others_at(self, ids: Sequence[str], lapse: float) -> dict[str, list[str]]:
        """By table, who is connected to the other processes. What lasts past `lapse` was stored under another clock."""
        found: dict[str, list[str]] = {}
        now = time.time()
        for table_id, who in await self._for_each(_OTHERS, ids, own=self._process, now=now, latest=now + lapse):
            found.setdefault(table_id, []).extend(who.split())
        return found

    async def announce(self, here: Mapping[str, Sequence[str]], changed: Collection[str], until: float) -> None:
        """By table, who is connected to this process."""
        own = {"process": self._process, "lapses_at": until}
        rows = [{"table_id": table_id, "who": " ".join(who), **own} for table_id, who in here.items() if who]
        replaced = presence.delete().where(presence.c.process == self._process, presence.c.table_id.in_(_IDS))

        def announce(connection: sa.Connection) -> None:
            for ids in _chunks(list(here)):
                connection.execute(replaced, {"ids": ids})
            if rows:
                connection.execute(presence.insert(), rows)
            if len(here) > len(changed):
                connection.execute(presence.delete().where(presence.c.lapses_at < time.time() - 3600))
            notify.send(connection, self._process, ((table_id, 0) for table_id in changed))

        await self.execute(announce)

    async def _waiting_tables(self, condition: sa.ColumnElement[bool], most: int) -> Sequence[str]:
        query = sa.select(tables.c.id).where(condition).order_by(tables.c.due_at.desc()).limit(most)
        with suppress(Damaged):
            return await self.query(lambda connection: connection.scalars(query).all())
        rows = await self.query(
            lambda connection: [row for rows in Salvage(connection).rows(tables, condition) for row in rows]
        )
        return [row["id"] for row in sorted(rows, key=lambda row: -row["due_at"])[:most]]

    async def _flush(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            await self._commit(batch)
            if len(batch) + len(self._waiting) > 2:
                await asyncio.sleep(_COMMIT_DELAY)
        self._flushing = None

    async def _commit(self, batch: Sequence[tuple[Write | Message, asyncio.Future[bool]]]) -> None:
        try:
            stored = set(map(id, await self._write_all([write for write, _ in batch])))
        except Exception as error:
            for write, future in batch:
                if isinstance(error, Damaged) and len(batch) > 1:  # one table's damage must not fail the others
                    await self._commit([(write, future)])
                elif not future.done():
                    future.set_exception(error)
        else:
            for write, future in batch:
                if not future.done():
                    future.set_result(id(write) in stored)

    async def _write_all(self, writes: Sequence[Write | Message]) -> list[Write | Message]:
        def write_all(connection: sa.Connection) -> list[Write | Message]:
            changed = change_log.write(connection, [each for each in writes if isinstance(each, Write)])
            said = messages.write(connection, [each for each in writes if isinstance(each, Message)])
            versions = [*((each.table_id, each.version) for each in changed), *((each.table_id, 0) for each in said)]
            notify.send(connection, self._process, versions)
            return [*changed, *said]

        return await self.execute(write_all)

    async def _for_each(self, query: sa.Executable, ids: Sequence[str], **values: Any) -> list[Any]:
        def for_each(connection: sa.Connection) -> list[Any]:
            return [
                tuple(row) for some in _chunks(ids) for row in connection.execute(query, {"ids": some, **values}).all()
            ]

        with suppress(Damaged):
            return await self.query(for_each) if ids else []
        halves = (ids[::2], ids[1::2]) if len(ids) > 1 else ()
        return [row for half in halves for row in await self._for_each(query, half, **values)]


def _chunks(ids: Sequence[str]) -> list[Sequence[str]]:
    return [ids[start : start + _CHUNK] for start in range(0, len(ids), _CHUNK)]
