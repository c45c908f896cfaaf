"""Stored games for a server to start from, and light clients to play them: they share the machine with it."""

import asyncio
import json
import random
import re
import time
import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import sqlalchemy as sa
from pydantic_core import from_json
from websockets.asyncio.client import ClientConnection, connect

from bzzz import Ruleset
from bzzz.server.storage import change_log, database, location, schema
from bzzz.tables import keys, seating, turns
from bzzz.tables.moment import Moment
from bzzz.tables.store import Write
from bzzz.tables.table import Seat, Terms
from bzzz.tables.transaction import Transaction

PLAYERS = 4
_VIEW_VERSION = re.compile(rb'\{"now":[\d.]+,"view":.*?"version":(\d+)')


class GameOver(Exception):
    """Random moves can end a game much sooner than the one that it was cut from."""


class Played(NamedTuple):
    transaction: Transaction
    keys: list[str]


class Stored(NamedTuple):
    id: str
    version: int
    keys: list[str]


def played(ruleset: Ruleset, rng: random.Random) -> Played:
    """Returns a whole game of four people on a device each, who move at random."""
    transaction, _ = seating.open_table(keys.new_secret(), Moment(time.time()), [Seat()] * PLAYERS, ruleset, Terms())
    held = [seating.join(transaction, f"Player {seat + 1}", keys.new_secret(), None)[0] for seat in range(PLAYERS)]
    turns.apply_automatic_moves(transaction, rng)
    while not transaction.table.over:
        transaction.add("moved", move=transaction.table.started().sample_move(rng).to_json(), by="person")
        turns.apply_automatic_moves(transaction, rng)
    return Played(transaction, held)


def turns_of(game: Played, in_round: int | None = None) -> list[int]:
    """Returns the versions at which the game waited for a person."""
    return [
        table.version
        for (_, table), (following, _) in pairwise(game.transaction.steps)
        if following.get("by") == "person" and in_round in (None, table.started().round)
    ]


def store(url: str, games: Sequence[tuple[Played, int]]) -> list[Stored]:
    """Stores a table for each game, as it stood at that version."""
    tables = [Stored(keys.table_id(keys.new_secret()), version, game.keys) for game, version in games]
    writes = [
        Write(table.id, 0, [change for change, _ in game.transaction.steps[:version]], None, False)
        for table, (game, version) in zip(tables, games, strict=True)
    ]
    database.prepare(location.locate(url))
    with database.connect(location.locate(url), poolclass=sa.NullPool).begin() as connection:
        change_log.write(connection, writes)
    return tables


def store_finished(url: str, game: Played, copies: int) -> int:
    """Stores copies of a finished game, and returns the bytes of one."""
    page = zlib.compress(
        "\n".join(json.dumps(change, separators=(",", ":")) for change, _ in game.transaction.steps).encode()
    )
    ids, version = sorted(keys.table_id(keys.new_secret()) for _ in range(copies)), game.transaction.table.version
    database.prepare(location.locate(url))
    with database.connect(location.locate(url), poolclass=sa.NullPool).begin() as connection:
        rows = [{"id": each, "version": version, "changed_at": time.time(), "finished": True} for each in ids]
        connection.execute(schema.tables.insert(), rows)
        connection.execute(
            schema.pages.insert(), [{"table_id": each, "version": version, "changes": page} for each in ids]
        )
    return len(page)


class HttpConnection:
    """One connection that is kept alive."""

    async def open(self, port: int) -> "HttpConnection":
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    async def post(self, path: str, key: str, body: object, status: int = 200) -> None:
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key}\r\n"
        self._writer.write(f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content)
        answer = (await self._reader.readuntil(b"\r\n\r\n")).lower()
        said = await self._reader.readexactly(int(answer.partition(b"content-length:")[2].split()[0]))
        if not answer.startswith(b"http/1.1 %d" % status):
            raise RuntimeError(said)

    def close(self) -> None:
        self._writer.close()


class Players:
    """A table's four players, each with a socket."""

    def __init__(self, table: Stored, rng: random.Random) -> None:
        self._table, self._rng, self._path = table, rng, f"/api/tables/{table.id}"
        self._sockets: list[ClientConnection] = []
        # By seat, the version and the message of its latest view. Only the views that a move needs are parsed.
        self._latest = [(0, b"")] * PLAYERS

    async def sit(self, port: int) -> "Players":
        self._connection, self._chat = await HttpConnection().open(port), await HttpConnection().open(port)
        for seat, key in enumerate(self._table.keys):
            url = f"ws://127.0.0.1:{port}{self._path}/socket"
            self._sockets.append(await connect(url, proxy=None, ping_interval=None, open_timeout=None, max_queue=None))
            await self._sockets[seat].send(json.dumps({"key": key, "after": self._table.version, "chat_after": 0}))
            await self._receive(seat, self._table.version)
        return self

    @property
    def position(self) -> dict[str, Any]:
        position: dict[str, Any] = self._view(0)["position"]
        return position

    async def move(self) -> float:
        """Returns the seconds from sending a move until every player's socket has brought it."""
        view = self._view(0)
        if not view["position"]["to_move"]:
            raise GameOver
        if seat := view["position"]["to_move"][0]:
            view = self._view(seat)
        options = view["guide"][0]
        if options["moves"]:
            move = self._rng.choice(options["moves"])
        else:
            group = {token: self._rng.randint(0, most) for token, most in options["bounds"].items()}
            move = {"move": view["position"]["step"], "seat": seat, "group": group}
        body, began = {"prompt": view["prompt"], "move": move}, time.perf_counter()
        await self._connection.post(f"{self._path}/moves", self._table.keys[seat], body)
        for each in range(PLAYERS):
            await self._receive(each, view["version"] + 1)
        return time.perf_counter() - began

    async def say(self) -> None:
        seat = self._rng.randrange(PLAYERS)
        await self._chat.post(
            f"{self._path}/chat", self._table.keys[seat], {"seat": seat, "text": "Leave me the queen."}
        )

    async def _receive(self, seat: int, version: int) -> None:
        while self._latest[seat][0] < version:
            message = await self._sockets[seat].recv(decode=False)
            if found := _VIEW_VERSION.match(message):
                self._latest[seat] = int(found[1]), message

    def _view(self, seat: int) -> dict[str, Any]:
        view: dict[str, Any] = from_json(self._latest[seat][1])["view"]
        return view

    def leave(self) -> None:
        self._connection.close()
        self._chat.close()
        for socket in self._sockets:
            socket.transport.abort()
