"""Following a table, by WebSocket."""

import asyncio
import secrets
import time
from contextlib import suppress

from pydantic import ValidationError
from pydantic_core import to_json
from starlette.websockets import WebSocket, WebSocketDisconnect

from bzzz.api.errors import error_json
from bzzz.api.routing import malformed
from bzzz.api.schemas import SocketHello, SocketMessage
from bzzz.game.errors import Refused
from bzzz.server.dependencies import HttpCall
from bzzz.server.errors import language_of
from bzzz.tables.follower import Follower

# Proxies close a connection that says nothing for half a minute or so.
HEARTBEAT = 15
_HELLO_SECONDS = 10
# A frozen page's socket goes on answering pings, so its word that it is looking holds for only so many seconds.
LOOKING_LASTS = 25


async def socket(websocket: WebSocket) -> None:
    call, table_id = HttpCall(websocket), websocket.path_params["table_id"]
    with suppress(WebSocketDisconnect, TimeoutError):
        await websocket.accept()
        try:
            with call.admit_long_poll():
                hello, tab = await _read_hello(websocket), secrets.token_hex(8)
                following = call.tables.follow(
                    table_id,
                    hello.key,
                    hello.after,
                    hello.chat_after,
                    tab,
                    call.admit_history,
                    hello.looking is not False,
                )
                async with following as follower:
                    # In a task of its own, an update does not resume every middleware's frame.
                    await asyncio.create_task(_send_updates(call, websocket, follower, hello))
        except Refused as refusal:
            with suppress(RuntimeError):  # it has closed meanwhile
                await websocket.send_json(error_json(refusal, language_of(websocket)))
                await websocket.close()


async def _read_hello(websocket: WebSocket) -> SocketHello:
    async with asyncio.timeout(_HELLO_SECONDS):
        message = await websocket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    try:
        return SocketHello.model_validate_json(message.get("text") or message.get("bytes") or "")
    except ValidationError as error:
        raise malformed(error) from None


async def _send_updates(call: HttpCall, websocket: WebSocket, follower: Follower, hello: SocketHello) -> None:
    async def listen() -> None:
        looking = hello.looking
        try:
            while True:
                try:
                    async with asyncio.timeout(LOOKING_LASTS if looking else None):
                        message = await websocket.receive()
                except TimeoutError:
                    follower.look(looking := False)
                    continue
                if message["type"] == "websocket.disconnect":
                    return
                call.charge(1)
                with suppress(ValidationError):  # any message at all gets an answer
                    if (said := SocketMessage.model_validate_json(message.get("text") or "").looking) is not None:
                        follower.look(looking := said)
                follower.news.set()
        finally:
            follower.news.set()

    async def beat() -> None:
        while True:
            left = sent_at + HEARTBEAT - time.monotonic()
            if left <= 0:
                follower.news.set()
            await asyncio.sleep(left if left > 0 else HEARTBEAT)

    sent_at = time.monotonic()
    listening, beating = asyncio.create_task(listen()), asyncio.create_task(beat())
    try:
        while not listening.done():
            message = to_json(await follower.update()).decode()
            try:
                await websocket.send_text(message)
            except RuntimeError:  # it has closed meanwhile
                return
            sent_at = time.monotonic()
            if not listening.done():
                await follower.news.wait()
        listening.result()
    finally:
        listening.cancel()
        beating.cancel()
