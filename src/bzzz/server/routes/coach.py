"""Hints and reviews."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse

from bzzz import Move
from bzzz.game import prompts
from bzzz.game.errors import Refused
from bzzz.game.formats.parsing import parse_json
from bzzz.game.moves import parse_move
from bzzz.server import schemas
from bzzz.server.dependencies import key_of, services_of
from bzzz.server.responses import ask_again, raw_json
from bzzz.server.routes.files import FILE_BODY
from bzzz.server.routes.tables import record_of
from bzzz.server.workers import review_jobs
from bzzz.server.workers.service import Unfinished
from bzzz.tables import turns

router = APIRouter(prefix="/api", responses={202: {"model": schemas.Waiting, "description": "Ask again in a second."}})

MoveIndex = Annotated[int, Query(ge=0, description="The number of a move of the record, from 0.")]
MoveText = Annotated[str, Query(max_length=1000, description="A move, as JSON.")]


@router.post("/tables/{table_id}/hint", response_model=dict[str, Any])
async def hint(table_id: str, body: schemas.SeatRequest, request: Request) -> Response:
    """A good move for one of your seats, and why."""
    services = services_of(request)
    live = await services.repository.find(table_id)
    table = live.table
    key = key_of(request, table)
    if body.seat not in table.held_by(key):
        raise Refused("not_your_seat")
    if not turns.can_hint(table, key):
        raise Refused("no_hints")
    if body.seat not in table.started().to_move:
        raise Refused("not_your_turn")
    found = await services.workers.hint((table.id, table.prompt), table.started(), body.seat)
    if isinstance(found, Unfinished):
        return ask_again(found)
    await services.repository.change(live, turns.note_hint)
    return JSONResponse({"prompt": table.prompt, **found})


@router.get("/tables/{table_id}/review", response_model=dict[str, Any])
async def review_table(table_id: str, request: Request, chart: bool = False) -> Response:
    """The review of a finished game. With `chart`, only its `chances`, which come sooner."""
    return _when_ready(await services_of(request).workers.review(await record_of(table_id, request), chart))


@router.post("/review", response_model=dict[str, Any], openapi_extra=FILE_BODY)
async def review_file(request: Request, chart: bool = False) -> Response:
    """The review of a record's game, finished or not."""
    return _when_ready(await services_of(request).workers.review(await request.body(), chart))


@router.post("/review/judge", response_model=dict[str, Any], openapi_extra=FILE_BODY)
async def judge(at: MoveIndex, move: MoveText, request: Request) -> Response:
    """How good this move would have been in place of one of the record's."""
    return _when_ready(await services_of(request).workers.judge(await request.body(), at, _read(move)))


@router.post("/review/why-not", openapi_extra=FILE_BODY)
async def why_not_then(at: MoveIndex, move: MoveText, request: Request) -> dict[str, Any]:
    """As at a table, just before one of the record's moves."""
    job = partial(review_jobs.ask, question=prompts.why_not, at=at, move=_read(move))
    return await services_of(request).workers.read_file(job, await request.body())


@router.post("/review/outlook", openapi_extra=FILE_BODY)
async def outlook_then(at: MoveIndex, move: MoveText, request: Request) -> dict[str, Any]:
    """As at a table, just before one of the record's moves."""
    job = partial(review_jobs.ask, question=prompts.outlook_if_legal, at=at, move=_read(move))
    return await services_of(request).workers.read_file(job, await request.body())


def _read(move: str) -> Move:
    return parse_move(parse_json(move))


def _when_ready(found: bytes | Unfinished) -> Response:
    return ask_again(found) if isinstance(found, Unfinished) else raw_json(found)
