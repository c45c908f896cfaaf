"""The table service in a browser's worker. `client/engine/tables-worker.js` starts it, and is its `host`."""

import asyncio
import gzip
import json
import re
import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from random import SystemRandom
from typing import Any
from urllib.parse import parse_qsl, unquote

from pydantic_core import to_json

import bzzz
from bzzz import BzzzError
from bzzz.api import coach, files, tables, workshop
from bzzz.api.errors import STATUSES, error_json
from bzzz.api.routing import Call, Reply, Route, Router
from bzzz.browser.jobs import BrowserJobs
from bzzz.game.errors import Refused
from bzzz.locales import LANGUAGES
from bzzz.tables.changes import Change
from bzzz.tables.moment import Moment
from bzzz.tables.service import Tables
from bzzz.tables.store import MemoryStore, Message, Write
from bzzz.tables.tasks import attempt

_SWEEP_EVERY = 1
# After so many seconds without a sweep, the tab must have been frozen.
_LONGEST_SILENCE = 5
_NEED_A_SERVER = ("kit", "restore")

route = Router()


@route("GET /api/server")
async def about(call: Call) -> dict[str, Any]:
    return {
        "version": bzzz.__version__,
        "bots": call.tables.bot_names,
        "languages": LANGUAGES,
        "site": True,
        "local": True,
    }


_ROUTES = [
    (re.compile(re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", each.path)), each)
    for each in (*tables.route, *coach.route, *files.route, *workshop.route, *route)
    if each.handler.__name__ not in _NEED_A_SERVER
]


class BrowserStore(MemoryStore):
    """Keeps the changes in IndexedDB, which every tab shares. Nothing else of a table needs to outlast its tab."""

    def __init__(self, host: Any) -> None:
        super().__init__()
        self._host = host

    async def read(self, table_id: str, after: int) -> tuple[int, Iterable[Change]] | None:
        version, changes = json.loads(await self._ask(self._host.read(table_id, after)))
        return (version, changes) if version else None

    async def append(self, write: Write | Message) -> bool:
        if isinstance(write, Message):
            return await super().append(write)
        return bool(await self._ask(self._host.append(write.table_id, write.after, json.dumps(write.changes))))

    async def reschedule(self, table_id: str, version: int, due_at: float | None) -> None:
        """Stores nothing, since only the tables that are on show are swept."""

    async def _ask(self, request: Any) -> Any:
        outcome = await request
        if outcome.refusal:
            raise Refused(outcome.refusal)
        return outcome.value


class Service:
    def __init__(self, host: Any) -> None:
        self._jobs = BrowserJobs(host)
        self._tables = Tables(BrowserStore(host), self._jobs, self._now, SystemRandom())
        # No clock runs while nobody is looking, so all the time before this counts as an outage.
        self._watched_since, self._watched_at = time.time(), 0.0
        self._tables.tasks.spawn(self._keep_sweeping())

    def start(
        self, method: str, address: str, key: str, language: str, content: Any, on_done: Callable[..., None]
    ) -> Callable[[], bool]:
        """Starts on a request, and returns what cancels it. Otherwise `on_done` gets a status, a type and a body."""
        task = asyncio.create_task(self._answer(method, address, key, language, content.to_bytes()))
        task.add_done_callback(lambda _: on_done(*(() if task.cancelled() else task.result())))
        return task.cancel

    async def _answer(self, method: str, address: str, key: str, language: str, body: bytes) -> tuple[int, str, str]:
        path, _, query = f"/{address}".partition("?")
        try:
            found, parameters = _find(method, path)
            if found.handler is tables.create and any(seat.get("open") for seat in json.loads(body)["seats"]):
                raise Refused("needs_server")
            call = Call(self._tables, self._jobs, key or None, is_owner=True)
            reply = await found(call, dict(parse_qsl(query)) | parameters, body)
        except Exception as raised:
            if not isinstance(raised, BzzzError):
                traceback.print_exc()
            error = raised if isinstance(raised, BzzzError) else Refused("worker_failed")
            reply = Reply(to_json(error_json(error, language)), STATUSES.get(error.code, 422))
        answer = gzip.decompress(reply.content) if "Content-Encoding" in reply.headers else reply.content
        return reply.status, reply.media_type or "", answer.decode()

    def _now(self) -> Moment:
        now = time.time()
        return Moment(now, [(0, self._watched_since if now - self._watched_at < _LONGEST_SILENCE else now)])

    async def _on_show(self, most: int) -> Sequence[str]:
        return [live.id for live in self._tables.repository.live_tables.values() if live.connections]

    async def _keep_sweeping(self) -> None:
        """Makes pending moves, and follows what another tab stores."""
        while True:
            if await self._on_show(1):
                (_, self._watched_since), self._watched_at = self._now().outages[0], time.time()
            await attempt(self._tables.sweep())
            await attempt(self._tables.scheduler.take_over(self._on_show))
            await asyncio.sleep(_SWEEP_EVERY)


def _find(method: str, path: str) -> tuple[Route, dict[str, str]]:
    for pattern, each in _ROUTES:
        if each.method == method and (match := pattern.fullmatch(path)):
            return each, {name: unquote(value) for name, value in match.groupdict().items()}
    raise Refused("needs_server")
