"""The table service's store in SQLite or PostgreSQL. Writes that arrive together share a commit."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import sqlalchemy as sa

from bzzz.game.errors import Refused
from bzzz.server.storage import change_log, notify
from bzzz.server.storage.connections import Connections, Damaged
from bzzz.server.storage.database import insert_new
from bzzz.server.storage.schema import devices, messages, presence, tables
from bzzz.tables import keys
from bzzz.tables.changes import Change
from bzzz.tables.moment import CLOCK_TOLERANCE
from bzzz.tables.store import Message, Write

# While three or more writes overlap, commits are so many seconds apart. One of several costs little more than one.
_COMMIT_DELAY = 0.008
# What a process has announced of who is present lasts for so many seconds.
_LAPSE = 20
_IDS_IN_A_STATEMENT = 500
_IDS: sa.BindParameter[str] = sa.bindparam("ids", expanding=True)
_VERSION = str(sa.select(tables.c.version).where(tables.c.id == sa.bindparam("id")))
_VERSIONS = sa.select(tables.c.id, tables.c.version).where(tables.c.id.in_(_IDS))
_CHAT_LENGTHS = (
    sa.select(messages.c.series, sa.func.max(messages.c.number))
    .where(messages.c.series.in_(_IDS))
    .group_by(messages.c.series)
)
_OTHERS = sa.select(presence.c.table_id, presence.c.who).where(
    presence.c.table_id.in_(_IDS),
    presence.c.process != sa.bindparam("own"),
    presence.c.lapses_at.between(sa.bindparam("now"), sa.bindparam("latest")),
)

_log = logging.getLogger(__name__)


class SqlStore(Connections):
    """A `bzzz.tables.store.Store`, with what the processes that share it need besides."""

    def __init__(self, url: sa.URL) -> None:
        super().__init__(url)
        self._blocking_reader = self._reading.raw_connection() if self._file else None
        self._waiting: list[tuple[Write | Message, asyncio.Future[bool]]] = []
        self._flushing: asyncio.Task[None] | None = None

    async def close(self) -> None:
        with suppress(Refused):
            await self._change(presence.delete().where(presence.c.process == self._process))
        if self._blocking_reader:
            self._blocking_reader.close()
        await super().close()

    async def read(self, table_id: str, after: int) -> tuple[int, Iterable[Change]] | None:
        # Mostly nothing is new. SQLite's readers wait for no writer, and say so sooner than a thread could be woken.
        # SQLAlchemy would take several times as long as the statement.
        if after and self._blocking_reader:
            with suppress(sqlite3.Error):
                if self._blocking_reader.cursor().execute(_VERSION, {"id": table_id}).fetchall() == [(after,)]:
                    return after, []
        try:
            stored = await self.query(change_log.read, table_id, after)
        except Damaged:
            _log.warning("Table %s is damaged: the database cannot read its rows", keys.label(table_id))
            raise Refused("table_damaged") from None
        return stored and (stored[0], change_log.changes_in(stored[1], after))

    async def append(self, write: Write | Message) -> bool:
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
        # The latest come first, since a heap of old pending moves must not keep a clock from being seen to.
        return await self._waiting_tables(tables.c.due_at <= now, most)

    async def changed_after(self, now: float, most: int) -> Sequence[str]:
        """Returns the tables with a move to come that were changed in the future, as the system's clock now has it."""
        return await self._waiting_tables(tables.c.due_at.is_not(None) & (tables.c.changed_at > now), most)

    async def reschedule(self, table_id: str, version: int, due_at: float | None) -> None:
        row = tables.update().where(tables.c.id == table_id, tables.c.version == version)
        await self._change(row.values(due_at=due_at, changed_at=time.time()))

    async def versions(self, ids: Sequence[str]) -> dict[str, int]:
        """Returns these tables' versions, but for those that are gone or cannot be read."""
        return dict(await self._for_each(_VERSIONS, ids))

    async def messages(self, series: str, after: int, most: int) -> Sequence[Message]:
        query = messages.select().where(messages.c.series == series, messages.c.number > after)
        return [Message(**row._mapping) for row in await self._rows(query.order_by(messages.c.number).limit(most))]

    async def message_for(self, series: str, request: str) -> Message | None:
        query = messages.select().where(messages.c.series == series, messages.c.request == request)
        return next((Message(**row._mapping) for row in await self._rows(query)), None)

    async def chat_lengths(self, ids: Sequence[str]) -> dict[str, int | None]:
        return dict(await self._for_each(_CHAT_LENGTHS, ids))

    async def others_at(self, ids: Sequence[str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        now = time.time()
        latest = now + _LAPSE + CLOCK_TOLERANCE  # what lasts longer was stored before the system's clock was set back
        for table_id, who in await self._for_each(_OTHERS, ids, own=self._process, now=now, latest=latest):
            found.setdefault(table_id, []).extend(who.split())
        return found

    async def announce(self, here: Mapping[str, Sequence[str]], changed: Collection[str]) -> None:
        """Stores, by table, who is present through this process, and tells the others of the `changed` tables."""
        own = {"process": self._process, "lapses_at": time.time() + _LAPSE}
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

    async def set_device(self, device: str, table_id: str, listed: bool) -> None:
        if listed:
            await self.execute(insert_new, devices, {"device": device, "table_id": table_id})
        else:
            await self._change(devices.delete().where(devices.c.device == device, devices.c.table_id == table_id))

    async def tables_of(self, device: str, most: int) -> Sequence[str]:
        listed = sa.select(tables.c.id).join(devices, devices.c.table_id == tables.c.id)
        query = listed.where(devices.c.device == device).order_by(tables.c.changed_at.desc()).limit(most)
        return [table_id for (table_id,) in await self._rows(query)]

    async def _waiting_tables(self, condition: sa.ColumnElement[bool], most: int) -> Sequence[str]:
        """Returns the tables that meet a condition, the latest due first. A damaged row hides no other."""
        query = sa.select(tables.c.id).where(condition).order_by(tables.c.due_at.desc()).limit(most)
        with suppress(Damaged):
            return [table_id for (table_id,) in await self._rows(query)]
        ids = [table_id for (table_id,) in await self._rows(sa.select(tables.c.id))]
        rows = await self._for_each(
            sa.select(tables.c.due_at, tables.c.id).where(tables.c.id.in_(_IDS), condition), ids
        )
        return [table_id for _, table_id in sorted(rows, reverse=True)[:most]]

    async def _flush(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            await self._commit(batch)
            if len(batch) + len(self._waiting) > 2:
                await asyncio.sleep(_COMMIT_DELAY)
        self._flushing = None

    async def _commit(self, batch: Sequence[tuple[Write | Message, asyncio.Future[bool]]]) -> None:
        try:
            stored = set(map(id, await self.execute(self._write_all, [write for write, _ in batch])))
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

    def _write_all(self, connection: sa.Connection, writes: Sequence[Write | Message]) -> list[Write | Message]:
        """Returns those that were stored. Every process writes in the same order, so that none waits for ever."""
        ordered = sorted(writes, key=lambda each: each.table_id)
        changed = change_log.write(connection, [each for each in ordered if isinstance(each, Write)])
        chat = sorted((each for each in writes if isinstance(each, Message)), key=lambda each: each.series)
        said = [message for message in chat if insert_new(connection, messages, message._asdict())]
        versions = [*((each.table_id, each.version) for each in changed), *((each.series, 0) for each in said)]
        notify.send(connection, self._process, versions)
        return [*changed, *said]

    async def _rows(self, query: sa.Executable) -> Sequence[sa.Row[Any]]:
        return await self.query(lambda connection: connection.execute(query).all())

    async def _change(self, statement: sa.Executable) -> None:
        await self.execute(lambda connection: connection.execute(statement))

    async def _for_each(self, query: sa.Executable, ids: Sequence[str], **values: Any) -> list[Any]:
        """Runs a query for these tables, and leaves out those whose rows are damaged."""

        def for_each(connection: sa.Connection) -> list[Any]:
            return [
                tuple(row) for some in _chunks(ids) for row in connection.execute(query, {"ids": some, **values}).all()
            ]

        with suppress(Damaged):
            return await self.query(for_each) if ids else []
        halves = (ids[::2], ids[1::2]) if len(ids) > 1 else ()
        return [row for half in halves for row in await self._for_each(query, half, **values)]


def _chunks(ids: Sequence[str]) -> list[Sequence[str]]:
    return [ids[start : start + _IDS_IN_A_STATEMENT] for start in range(0, len(ids), _IDS_IN_A_STATEMENT)]
