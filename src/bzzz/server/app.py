"""The routes, put together behind the middleware."""

from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp

import bzzz
from bzzz.server import errors, schemas
from bzzz.server.middleware import GuardMiddleware
from bzzz.server.routes import (
    art,
    chat,
    client,
    coach,
    feed,
    files,
    links,
    prompts,
    push,
    seats,
    tables,
    turns,
    workshop,
)
from bzzz.server.services import Services
from bzzz.server.shortcut import ShortcutMiddleware

_UNSTABLE = (feed, client, prompts, seats, turns, links, chat, push, coach, files, art, workshop)
_TAGS = [
    {"name": "promised", "description": "These stay as they are."},
    {"name": "unstable", "description": "These serve our own client, and may change with any release."},
]
_ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Error, "description": description}
    for status, description in {
        403: "Not yours to do.",
        404: "No such table.",
        409: "Not now: an old prompt, a full table, a game that is not over.",
        413: "The body is too large.",
        422: "Malformed or illegal.",
        429: "Past a limit. See Retry-After.",
        503: "The database is away. Repeating the request is safe.",
    }.items()
}
# A view is smaller than this, and is not worth the time.
_COMPRESS_FROM = 4096


class _Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        schema = super().openapi()
        schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        # FastAPI would say that a route that gives a picture gives its errors as pictures too.
        error = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
        for methods in schema["paths"].values():
            for operation in methods.values():
                for status in _ERRORS:
                    operation["responses"][str(status)]["content"] = error
        schema["security"] = [{}, {"key": []}]
        return schema


def application(services: Services) -> ASGIApp:
    app = _Api(
        title="BZZZ",
        summary="The table API. docs/api.md describes it, with its WebSocket.",
        version=bzzz.__version__,
        servers=[{"url": services.settings.root_path or "/"}],
        openapi_tags=_TAGS,
        responses=_ERRORS,
        exception_handlers=dict.fromkeys(
            (bzzz.BzzzError, RequestValidationError, HTTPException, Exception), errors.handle
        ),
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        # Their pages load scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    app.state.services = services
    app.add_middleware(ShortcutMiddleware)
    app.include_router(tables.router, tags=["promised"])
    for module in _UNSTABLE:
        app.include_router(module.router, tags=["unstable"])
    return GuardMiddleware(GZipMiddleware(app, _COMPRESS_FROM, compresslevel=3), services.settings, services.limits)
