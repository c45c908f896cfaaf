"""Following a table, by WebSocket or by long polling."""

import asyncio
import secrets
import time
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response, WebSocket, WebSocketDisconnect
from pydantic import ValidationError

from bzzz.locales import Phrase
from bzzz.tables import keys
from bzzz.tables.errors import Refused
from bzzz.tables.room import Room
from bzzz.web.access import charge_history, house_of, key_of, visitor_of
from bzzz.web.errors import error_json
from bzzz.web.responses import raw_json
from bzzz.web.shapes import Greeting

router = APIRouter(prefix="/api/tables/{table_id}")

# Proxies close a connection that says nothing for half a minute or so.
HEARTBEAT = 15
LONGEST_POLL = 25
_GREETING_SECONDS = 10


@router.get("/updates")
async def updates(
    table_id: str,
    request: Request,
    after: Annotated[int, Query(ge=0)] = 0,
    wait: Annotated[float, Query(ge=0, le=LONGEST_POLL)] = 0,
    tab: Annotated[str, Query(max_length=64)] = "",
) -> Response:
    """The view and the entries since a version, as soon as there is news or after `wait` seconds."""
    house, key = house_of(request), key_of(request)
    with house.limits.socket(visitor_of(request).address):
        room = await house.hall.find(table_id)
        charge_history(request, room, after)
        async with house.presence.attending(room, key, tab):
            if wait and room.version == after and not house.closing:
                await _news_or_silence(room, request, wait)
            await _settled(room, request)
            return raw_json(room.news(room.view(key), after))


async def _news_or_silence(room: Room, request: Request, seconds: float) -> None:
    async def hung_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        bell.set()

    with room.bell() as bell, suppress(TimeoutError):
        watch = asyncio.create_task(hung_up())
        try:
            await asyncio.wait_for(bell.wait(), seconds)
        finally:
            watch.cancel()


async def _settled(room: Room, connection: Request | WebSocket) -> None:
    """Raises if the table has been deleted or found damaged, and waits if it is being read again."""
    if room.gone or room.replaying or not room.version:
        await house_of(connection).hall.find(room.id)


@router.websocket("/socket")
async def socket(websocket: WebSocket, table_id: str) -> None:
    house = house_of(websocket)
    with suppress(WebSocketDisconnect, TimeoutError):
        await websocket.accept()
        try:
            with house.limits.socket(visitor_of(websocket).address):
                greeting = await _greeting(websocket)
                room, key = await house.hall.find(table_id), keys.digest_of(greeting.key)
                charge_history(websocket, room, greeting.after)
                async with house.presence.attending(room, key, secrets.token_hex(8)):
                    await _follow(websocket, room, key, greeting.after)
        except Refused as refusal:
            with suppress(RuntimeError):  # it has closed meanwhile
                await websocket.send_json(error_json(refusal, websocket))
                await websocket.close()


async def _greeting(websocket: WebSocket) -> Greeting:
    message = await asyncio.wait_for(websocket.receive(), _GREETING_SECONDS)
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    try:
        return Greeting.model_validate_json(message.get("text") or message.get("bytes") or "")
    except ValidationError:
        raise Refused("malformed", fault=Phrase("error.malformed.body")) from None


async def _follow(websocket: WebSocket, room: Room, key: str | None, after: int) -> None:
    async def listen() -> None:
        try:
            while (await websocket.receive())["type"] != "websocket.disconnect":
                house_of(websocket).limits.requests.spend(visitor_of(websocket).address)
                bell.set()
        finally:
            bell.set()

    loop, sent = asyncio.get_running_loop(), b""
    with room.bell() as bell:
        listening = asyncio.create_task(listen())
        try:
            while not listening.done():
                await _settled(room, websocket)
                bell.clear()
                view = room.view(key)
                message = b'{"now":%.2f}' % time.time() if view == sent else room.news(view, after)
                sent, after = view, room.version
                try:
                    await websocket.send_text(message.decode())
                except RuntimeError:  # it has closed meanwhile
                    return
                heartbeat = loop.call_later(HEARTBEAT, bell.set)
                await bell.wait()
                heartbeat.cancel()
            listening.result()
        finally:
            listening.cancel()
