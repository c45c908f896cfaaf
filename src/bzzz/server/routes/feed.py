"""Following a table, by WebSocket or by long polling."""

import asyncio
import secrets
import time
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response, WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from bzzz.game.errors import Refused
from bzzz.locales import Phrase
from bzzz.server.dependencies import charge_history, client_of, presented_key, services_of
from bzzz.server.errors import error_json
from bzzz.server.responses import raw_json
from bzzz.server.schemas import SocketHello
from bzzz.tables import keys
from bzzz.tables.chat import MOST_MESSAGES
from bzzz.tables.live_table import LiveTable

router = APIRouter(prefix="/api/tables/{table_id}")

# Proxies close a connection that says nothing for half a minute or so.
HEARTBEAT = 15
LONGEST_POLL = 25
_HELLO_SECONDS = 10


@router.get("/updates")
async def updates(
    table_id: str,
    request: Request,
    after: Annotated[int, Query(ge=0)] = 0,
    wait: Annotated[float, Query(ge=0, le=LONGEST_POLL)] = 0,
    tab: Annotated[str, Query(max_length=64)] = "",
    chat_after: Annotated[int | None, Query(ge=0, le=MOST_MESSAGES)] = None,
) -> Response:
    """The view and the entries since a version, as soon as there is news or after `wait` seconds."""
    services, key = services_of(request), presented_key(request)
    with services.limits.socket(client_of(request).address):
        live = await services.repository.find(table_id)
        charge_history(request, live, after)
        async with services.presence.connected(live, live.table.resolve(key), tab):
            if chat_after is not None:
                await services.chat.refresh([live])
            if wait and live.version == after and not _has_chat(live, key, chat_after) and not services.closing:
                await _wait_for_update(live, request, wait)
            await _check_loaded(live, request)
            message = live.update_message(live.view(key), after)
            if chat_after is not None and _has_chat(live, key, chat_after):
                message = b'%b,"chat":%b}' % (message[:-1], (await services.chat.since(live, chat_after))[0])
            return raw_json(message)


def _has_chat(live: LiveTable, key: str | None, after: int | None) -> bool:
    """Whether there are new messages that this key may read. It may have lost its seat since it connected."""
    return after is not None and live.chat_length > after and bool(live.table.held_by(live.table.resolve(key)))


async def _wait_for_update(live: LiveTable, request: Request, seconds: float) -> None:
    async def hung_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        updated.set()

    with live.subscribe() as updated, suppress(TimeoutError):
        watch = asyncio.create_task(hung_up())
        try:
            async with asyncio.timeout(seconds):
                await updated.wait()
        finally:
            watch.cancel()


async def _check_loaded(live: LiveTable, connection: Request | WebSocket) -> None:
    """Raises if the table has been deleted or found damaged, and waits if it is being read again."""
    if live.unavailable or live.replaying or not live.version:
        await services_of(connection).repository.find(live.id)


@router.websocket("/socket")
async def socket(websocket: WebSocket, table_id: str) -> None:
    services = services_of(websocket)
    with suppress(WebSocketDisconnect, TimeoutError):
        await websocket.accept()
        try:
            with services.limits.socket(client_of(websocket).address):
                hello = await _read_hello(websocket)
                live, key = await services.repository.find(table_id), keys.digest_of(hello.key)
                charge_history(websocket, live, hello.after)
                async with services.presence.connected(live, live.table.resolve(key), secrets.token_hex(8)):
                    if hello.chat_after is not None:
                        await services.chat.refresh([live])
                    # In a task of its own, so that each update does not resume every middleware's frame.
                    await asyncio.create_task(_follow(websocket, live, key, hello.after, hello.chat_after))
        except Refused as refusal:
            with suppress(RuntimeError):  # it has closed meanwhile
                await websocket.send_json(error_json(refusal, websocket))
                await websocket.close()


async def _read_hello(websocket: WebSocket) -> SocketHello:
    async with asyncio.timeout(_HELLO_SECONDS):
        message = await websocket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    try:
        return SocketHello.model_validate_json(message.get("text") or message.get("bytes") or "")
    except ValidationError:
        raise Refused("malformed", fault=Phrase("error.malformed.body")) from None


async def _follow(websocket: WebSocket, live: LiveTable, key: str | None, after: int, chat_after: int | None) -> None:
    async def listen() -> None:
        try:
            while (await websocket.receive())["type"] != "websocket.disconnect":
                services_of(websocket).limits.requests.consume(client_of(websocket).address)
                updated.set()
        finally:
            updated.set()

    async def beat() -> None:
        while True:
            left = sent_at + HEARTBEAT - time.monotonic()
            if left <= 0:
                updated.set()
            await asyncio.sleep(left if left > 0 else HEARTBEAT)

    sent, sent_at = b"", time.monotonic()
    with live.subscribe() as updated:
        listening, beating = asyncio.create_task(listen()), asyncio.create_task(beat())
        try:
            while not listening.done():
                await _check_loaded(live, websocket)
                updated.clear()
                view = live.view(key)
                message = b'{"now":%.2f}' % time.time() if view == sent else live.update_message(view, after)
                sent, after = view, live.version
                if chat_after is not None and _has_chat(live, key, chat_after):
                    chat, chat_after = await services_of(websocket).chat.since(live, chat_after)
                    message = b'%b,"chat":%b}' % (message[:-1], chat)
                    if _has_chat(live, key, chat_after):  # there is another page
                        updated.set()
                try:
                    await websocket.send_text(message.decode())
                except RuntimeError:  # it has closed meanwhile
                    return
                sent_at = time.monotonic()
                await updated.wait()
            listening.result()
        finally:
            listening.cancel()
            beating.cancel()
