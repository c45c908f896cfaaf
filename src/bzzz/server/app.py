"""The routes, put together behind the middleware."""

import gzip
import io
from functools import cache, partial

from pydantic_core import to_json
from starlette import routing
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import ASGIApp

from bzzz import BzzzError
from bzzz.api import coach, files, tables, workshop
from bzzz.api.routing import JSON, Route, Router
from bzzz.server import errors, openapi
from bzzz.server.dependencies import HttpCall
from bzzz.server.middleware import GuardMiddleware
from bzzz.server.routes import client, feed, hosting, links, push
from bzzz.server.services import Services

# A view is smaller than this, and is not worth the time.
_COMPRESS_FROM = 4096

route = Router()


@route("GET /healthz", promised=True, answer=dict[str, str])
async def health(call: HttpCall) -> dict[str, str]:
    """Answers 200 if a move could be stored now."""
    await call.services.store.check()
    return {"status": "ok"}


ROUTES = [each for module in (tables, links, push, coach, files, workshop) for each in module.route] + route


def _served(route: Route) -> routing.Route:
    async def endpoint(request: Request) -> Response:
        query = request.query_params if request.scope["query_string"] else {}
        content = await request.body() if route.method in ("POST", "PUT") else b""
        reply = await route(HttpCall(request), {**query, **request.path_params}, content)
        if "Content-Encoding" in reply.headers and "gzip" not in request.headers.get("accept-encoding", ""):
            file = gzip.GzipFile(fileobj=io.BytesIO(reply.content))  # it may be too large to unpack at once
            return StreamingResponse(iter(partial(file.read, 1 << 18), b""), media_type=reply.media_type)
        return Response(reply.content, reply.status, reply.headers, reply.media_type)

    return routing.Route(route.path, endpoint, methods=[route.method])


def application(services: Services) -> ASGIApp:
    @cache
    def description() -> bytes:
        return to_json(openapi.describe(ROUTES, services.settings.root_path))

    routes = [
        *map(_served, ROUTES),
        routing.WebSocketRoute("/api/tables/{table_id}/socket", feed.socket),
        routing.Route("/openapi.json", lambda _: Response(description(), media_type=JSON)),
        *hosting.ROUTES,
        *client.ROUTES,
    ]
    app = Starlette(
        routes=routes, exception_handlers=dict.fromkeys((BzzzError, HTTPException, Exception), errors.handle)
    )
    app.router.redirect_slashes, app.state.services = False, services
    return GuardMiddleware(GZipMiddleware(app, _COMPRESS_FROM, compresslevel=3), services.settings, services.limits)
