"""The client: its page, its files, its texts, and what it needs to know of this server."""

import html
import posixpath
import re
from functools import cache, lru_cache
from pathlib import Path
from string import Template
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic_core import to_json

import bzzz
from bzzz.bots.levels import LADDER
from bzzz.game.errors import Refused
from bzzz.locales import LANGUAGES, catalogue, text
from bzzz.server.dependencies import client_of, services_of
from bzzz.server.responses import JSON, Asset

router = APIRouter()

_STATIC = Path(__file__).parents[2] / "client"
_DEFAULT_LANGUAGE = "en"
_PAGES = ("/", "/t/{table_id}", "/replay", "/rules", "/workshop")
# Not from `mimetypes`, which on Windows asks the registry and may call a script plain text.
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".json": JSON,
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".woff2": "font/woff2",
    "": "text/plain",
}
# A file runs under the policy of the page that loads it. That long one, on each, would be a tenth of a first visit.
_FILE_POLICY = "default-src 'none'"

_IMPORT = re.compile(r'^(?:import|export)\b[^;"]*?\bfrom\s*"(\.[^"]+)"', re.MULTILINE)
_PAGE_MODULE = re.compile(r'\["([\w/]+\.js)", "\w+"\]')


@cache
def _files() -> dict[str, Path]:
    """Only what is listed here is served, so no path can lead elsewhere."""
    found = (path for path in _STATIC.rglob("*") if path.suffix in _TYPES and path.is_file())
    return {path.relative_to(_STATIC).as_posix(): path for path in found}


@lru_cache(maxsize=512)
def _file(path: Path, modified: int) -> Asset:
    return Asset.of(path.read_bytes(), _TYPES[path.suffix])


def _current(name: str) -> Asset:
    if name not in _files():
        raise Refused("not_found")
    path = _files()[name]
    return _file(path, path.stat().st_mtime_ns)


def _imports(name: str, seen: set[str]) -> list[str]:
    """A module and all that it imports, but for what is in `seen`. Each comes after its own imports."""
    if name in seen:
        return []
    seen.add(name)
    paths = _IMPORT.findall((_STATIC / name).read_text(encoding="utf-8"))
    imported = [posixpath.normpath(posixpath.join(posixpath.dirname(name), path)) for path in paths]
    return [*(module for each in imported for module in _imports(each, seen)), name]


def _modules() -> dict[str, list[str]]:
    """The order in which `boot.js` fetches the entry's modules and each page's, a few at a time."""
    loaded = {"boot.js"}
    entry = _imports("app.js", loaded)
    pages = _PAGE_MODULE.findall((_STATIC / "app.js").read_text(encoding="utf-8"))
    return {"app.js": entry} | {page: _imports(page, set(loaded)) for page in pages}


@cache
def _page(root_path: str) -> Asset:
    languages = sorted(LANGUAGES, key=lambda language: language != _DEFAULT_LANGUAGE)

    def in_every_language(key: str) -> str:
        # These show when no script runs, so nothing can choose among them.
        return " ".join(f'<span lang="{language}">{html.escape(text(language, key))}</span>' for language in languages)

    page = Template((_STATIC / "index.html").read_text(encoding="utf-8")).substitute(
        root=html.escape(root_path),
        modules=to_json(_modules()).decode(),
        ladder=to_json(LADDER).decode(),
        language=_DEFAULT_LANGUAGE,
        languages=to_json({language: text(language, "language.name") for language in languages}).decode(),
        needs_javascript=in_every_language("app.needs_javascript"),
        not_started=in_every_language("app.not_started"),
    )
    return Asset.of(page.encode(), "text/html")


@cache
def _catalogue(language: str) -> Asset:
    return Asset.of(to_json(catalogue(language)), JSON)


async def page(request: Request) -> Response:
    return _page(services_of(request).settings.root_path).response(request)


for _path in _PAGES:
    router.add_api_route(_path, page, methods=["GET", "HEAD"], include_in_schema=False)


@router.api_route("/static/{name:path}", methods=["GET", "HEAD"], include_in_schema=False)
async def static(name: str, request: Request) -> Response:
    response = _current(name).response(request)
    response.headers["Content-Security-Policy"] = _FILE_POLICY
    return response


@router.get("/service-worker.js", include_in_schema=False)
async def service_worker(request: Request) -> Response:
    """A worker's scope is the folder that it is served from, and this one's must hold the tables."""
    return _current("service-worker.js").response(request)


@router.get("/locales/{language}.json", response_model=dict[str, Any])
async def texts(language: str, request: Request) -> Response:
    """A language's catalogue."""
    if language not in LANGUAGES:
        raise Refused("not_found")
    return _catalogue(language).response(request)


@router.get("/api/server")
async def server(request: Request) -> dict[str, Any]:
    """`local` says whether you are on the server's own machine."""
    client = client_of(request)
    about = {"version": bzzz.__version__, "bots": services_of(request).settings.bots, "languages": LANGUAGES}
    return {**about, "local": client.local, "can_open": services_of(request).can_open(client)}
