"""Hints and reviews."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from bzzz.game.errors import Refused
from bzzz.tables import turns
from bzzz.web import schemas
from bzzz.web.dependencies import key_of, services_of
from bzzz.web.responses import ask_again, raw_json
from bzzz.web.routes.files import FILE_BODY
from bzzz.web.routes.tables import record_of
from bzzz.workers.service import Unfinished

router = APIRouter(prefix="/api", responses={202: {"model": schemas.Waiting, "description": "Ask again in a second."}})


@router.post("/tables/{table_id}/hint", response_model=dict[str, Any])
async def hint(table_id: str, body: schemas.SeatRequest, request: Request) -> Response:
    """A good move for one of your seats, and why."""
    services = services_of(request)
    table = (await services.repository.find(table_id)).table
    key = key_of(request, table)
    if body.seat not in table.held_by(key):
        raise Refused("not_your_seat")
    if not turns.can_hint(table, key):
        raise Refused("no_hints")
    if body.seat not in table.started().to_move:
        raise Refused("not_your_turn")
    found = await services.workers.hint((table.id, table.prompt), table.started(), body.seat)
    return ask_again(found) if isinstance(found, Unfinished) else JSONResponse({"prompt": table.prompt, **found})


@router.get("/tables/{table_id}/review", response_model=dict[str, Any])
async def review_table(table_id: str, request: Request) -> Response:
    """The review of a finished game."""
    return await _review(await record_of(table_id, request), request)


@router.post("/review", response_model=dict[str, Any], openapi_extra=FILE_BODY)
async def review_file(request: Request) -> Response:
    """The review of a record's game."""
    return await _review(await request.body(), request)


async def _review(record: bytes, request: Request) -> Response:
    found = await services_of(request).workers.review(record)
    return ask_again(found) if isinstance(found, Unfinished) else raw_json(found)
