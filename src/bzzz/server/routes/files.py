"""Rulesets and records. What is uploaded is read by a worker, however large it is."""

import gzip
import io
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from bzzz import Ruleset
from bzzz.game.errors import Refused
from bzzz.game.ruleset.model import BUNDLED
from bzzz.server.dependencies import services_of
from bzzz.server.responses import JSON, takes_gzip
from bzzz.server.workers import jobs

router = APIRouter(prefix="/api")

FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


@router.get("/tables/{table_id}/ruleset")
async def table_ruleset(table_id: str, request: Request) -> dict[str, Any]:
    return (await services_of(request).repository.find(table_id, fresh=False)).table.ruleset.to_json()


@router.get("/rulesets")
async def rulesets() -> dict[str, Any]:
    """The bundled ones, with the numbers of players that they allow."""
    return {"rulesets": [{"name": name, "players": sorted(Ruleset.load(name).bees)} for name in BUNDLED]}


@router.post("/rulesets/check", openapi_extra=FILE_BODY)
async def check_ruleset(request: Request) -> dict[str, Any]:
    """Reads a ruleset's file, TOML or JSON."""
    return await services_of(request).workers.read_file(jobs.check_ruleset, await request.body())


@router.get("/rulesets/{name}")
async def bundled_ruleset(name: str) -> dict[str, Any]:
    if name not in BUNDLED:
        raise Refused("no_ruleset")
    return Ruleset.load(name).to_json()


@router.post("/replay", response_model=dict[str, Any], openapi_extra=FILE_BODY)
async def replay(request: Request) -> Response:
    """A record's game, entry by entry."""
    packed = await services_of(request).workers.read_file(jobs.replay, await request.body())
    if takes_gzip(request):
        return Response(packed, headers={"Content-Encoding": "gzip"}, media_type=JSON)
    file = gzip.GzipFile(fileobj=io.BytesIO(packed))
    return StreamingResponse(iter(partial(file.read, 1 << 18), b""), media_type=JSON)
