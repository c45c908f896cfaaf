"""Every request passes here first, for the root path, the checks of host and site, the limits and safety headers."""

import asyncio

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bzzz.game.errors import Refused
from bzzz.game.formats.decoding import MAX_BYTES
from bzzz.server import client_info
from bzzz.server.errors import error_response
from bzzz.server.limits import Limits
from bzzz.server.settings import Settings

# The largest valid ruleset fits with room to spare. Only the routes that hand a file to a worker take more.
LARGEST_BODY = 256 * 1024
LARGEST_AT_TABLE = 16 * 1024
_UPLOADS = (
    "/api/replay",
    "/api/restore",
    "/api/review",
    "/api/rulesets/check",
    "/api/workshop/studies",
    "/api/workshop/comparisons",
    "/api/workshop/changes",
)
_BODY_SECONDS = 120
# What a request counts for against its address's rate. A page is dozens of the client's files.
_FILE_COST = 0.1
_BYTES_FOR_ONE = 2048

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    b"connect-src 'self'; worker-src 'self'; manifest-src 'self'; frame-src 'self'; base-uri 'self'; "
    b"form-action 'self'; frame-ancestors 'none'"
)
# A route may give its own instead.
_HEADERS = (
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
)


class GuardMiddleware:
    def __init__(self, app: ASGIApp, settings: Settings, limits: Limits) -> None:
        self._app, self._settings, self._limits = app, settings, limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                given = {name for name, _ in message["headers"]}
                message["headers"] = [*message["headers"], *(pair for pair in _HEADERS if pair[0] not in given)]
            await send(message)

        http = scope["type"] == "http"
        try:
            receive = await self._admit(scope, receive)
        except Refused as refusal:
            if http:
                await error_response(HTTPConnection(scope), refusal)(scope, receive, send_safely)
            else:
                await send({"type": "websocket.close"})
            return
        await self._app(scope, receive, send_safely if http else send)

    async def _admit(self, scope: Scope, receive: Receive) -> Receive:
        settings = self._settings
        # Some proxies take the root path off, and some leave it on.
        if settings.root_path and f"{scope['path']}/".startswith(f"{settings.root_path}/"):
            scope["path"] = scope["path"].removeprefix(settings.root_path) or "/"
        headers: dict[str, str] = {}
        for raw_name, raw_value in scope["headers"]:
            name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1")
            headers[name] = f"{headers[name]},{value}" if name in headers else value
        client = scope["client_info"] = client_info.identify(scope, headers, settings)
        client_info.check_host(headers, settings)
        if scope["path"].startswith("/api/"):
            client_info.check_site(headers, client, settings)
        if client.address and client_info.is_loopback(client.address) and scope["path"].startswith("/api/tables"):
            # A program on this machine plays faster than the limit allows, and is slowed down instead of refused.
            await self._limits.requests.pace(client.address)
        self._limits.requests.consume(client.address, _FILE_COST if scope["path"].startswith("/static/") else 1)
        if scope.get("method") not in ("POST", "PUT"):
            return receive
        at_table = scope["path"].startswith("/api/tables/")
        at_table = at_table and not scope["path"].endswith("/setup")  # which may hold a ruleset
        largest = LARGEST_AT_TABLE if at_table else MAX_BYTES if scope["path"].startswith(_UPLOADS) else LARGEST_BODY
        body = await _read_body(receive, headers.get("content-length", ""), largest)
        if len(body) > _BYTES_FOR_ONE:
            self._limits.requests.consume(client.address, min(len(body), LARGEST_BODY) / _BYTES_FOR_ONE)
        unread = [{"type": "http.request", "body": body}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        return again


async def _read_body(receive: Receive, declared: str, largest: int) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            while max(len(body), int(declared) if declared.isdecimal() else 0) <= largest:
                message = await receive()
                if message["type"] != "http.request":
                    raise TimeoutError
                body += message.get("body", b"")
                if not message.get("more_body") and len(body) <= largest:
                    return bytes(body)
    except TimeoutError:
        raise Refused("too_slow") from None
    raise Refused("too_large", kilobytes=largest // 1024)
