"""Calls the two busiest routes directly. FastAPI's routing and dependencies would take a fifth of the server's time."""

import json
import re
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from bzzz import BzzzError
from bzzz.server import schemas
from bzzz.server.errors import error_response
from bzzz.server.routes import chat, tables

_ROUTES: dict[str, tuple[Callable[[str, Any, Request], Awaitable[Response]], type[BaseModel]]] = {
    "moves": (tables.move, schemas.MoveRequest),
    "chat": (chat.say, schemas.ChatMessage),
}
_PATH = re.compile(f"/api/tables/([^/]+)/({'|'.join(_ROUTES)})")


class ShortcutMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await _answer(scope) if scope.get("method") == "POST" else None
        await (response or self._app)(scope, receive, send)


async def _answer(scope: Scope) -> Response | None:
    """None for any other route, and for a malformed body, whose fault FastAPI names."""
    if not (path := _PATH.fullmatch(scope["path"])):
        return None
    (route, model), request = _ROUTES[path[2]], Request(scope)
    try:
        body = model.model_validate(json.loads(scope["body"]))
    except (ValueError, RecursionError):
        return None
    try:
        return await route(path[1], body, request)
    except BzzzError as error:
        return error_response(request, error)
