"""These routes serve the client's page and files, and tell it what this server offers."""

import gzip
from functools import cache
from pathlib import PurePosixPath

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

import bzzz
from bzzz.client import UNVERSIONED, server_build
from bzzz.game.errors import Refused
from bzzz.locales import LANGUAGES
from bzzz.server.dependencies import client_of, services_of

_PAGES = ("/", "/t/{table_id}", "/replay", "/rules", "/workshop")
# `mimetypes` is not used, because on Windows it asks the registry and may call a script plain text.
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".woff2": "font/woff2",
}
# A file runs under the policy of the page that loads it. That long one, on each, would be a tenth of a first visit.
_FILE_POLICY = {"Content-Security-Policy": "default-src 'none'"}
# A tab of release 2 that fails to load a module reloads itself only if `boot.js` answers.
_UNVERSIONED = (*UNVERSIONED, "boot.js")


@cache
def _compressed(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)


def _respond(request: Request, content: bytes, media_type: str, headers: dict[str, str]) -> Response:
    headers = headers | {"Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(_compressed(content), headers=headers | {"Content-Encoding": "gzip"}, media_type=media_type)
    return Response(content, headers=headers, media_type=media_type)


def _revalidated(request: Request, content: bytes, media_type: str, headers: dict[str, str]) -> Response:
    """Answers for an address that outlasts an upgrade, so that a browser asks each time whether it has changed."""
    headers = headers | {"ETag": f'W/"{server_build().version}"', "Cache-Control": "no-cache"}
    if server_build().version in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return _respond(request, content, media_type, headers)


def _file(name: str) -> tuple[bytes, str]:
    if name not in server_build().files:
        raise Refused("not_found")
    return server_build().files[name], _TYPES.get(PurePosixPath(name).suffix, "text/plain")


async def page(request: Request) -> Response:
    return _revalidated(request, server_build().page(f"{services_of(request).settings.root_path}/"), "text/html", {})


async def static(request: Request) -> Response:
    path = request.path_params["path"]
    if path.startswith(_UNVERSIONED):
        return _revalidated(request, *_file(path), _FILE_POLICY)
    version, _, name = path.partition("/")
    if version != server_build().version:
        raise Refused("not_found")
    return _respond(request, *_file(name), _FILE_POLICY | {"Cache-Control": "max-age=31536000, immutable"})


async def version(request: Request) -> Response:
    """Tells an open page which version of the client is served now."""
    return Response(server_build().version, media_type="text/plain")


async def service_worker(request: Request) -> Response:
    """Serves the worker from the root, since its scope is its folder and must hold the tables."""
    return _revalidated(request, *_file("service-worker.js"), {})


async def texts(request: Request) -> Response:
    """Returns the texts of a language, by the keys that phrases carry."""
    return _revalidated(request, *_file(f"locales/{request.path_params['language']}.json"), {})


async def server(request: Request) -> Response:
    """Describes this server. `local` says whether you are its owner."""
    services, client = services_of(request), client_of(request)
    about = {"version": bzzz.__version__, "bots": services.settings.bots, "languages": LANGUAGES, "local": client.owner}
    switches = {"can_open": services.addresses.can_open(client), "can_close": services.addresses.can_close(client)}
    return JSONResponse(about | switches)


ROUTES = [
    *(Route(path, page) for path in _PAGES),
    Route("/static/{path:path}", static),
    Route("/version.txt", version),
    Route("/service-worker.js", service_worker),
    Route("/locales/{language}.json", texts),
    Route("/api/server", server),
]
