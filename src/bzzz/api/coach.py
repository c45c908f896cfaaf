"""Hints and reviews."""

from functools import partial
from typing import Annotated, Any

from pydantic import Field
from pydantic_core import to_json

from bzzz import Move
from bzzz.api import jobs, schemas
from bzzz.api.routing import Call, Router
from bzzz.game import options
from bzzz.game.formats.parsing import parse_json
from bzzz.game.moves import parse_move
from bzzz.tables.bots import Unfinished

route = Router()

MoveIndex = Annotated[int, Field(ge=0, description="The number of a move of the record, from 0.")]
MoveText = Annotated[str, Field(max_length=1000, description="A move, as JSON.")]


@route("POST /api/tables/{table_id}/hint")
async def hint(call: Call, table_id: str, body: schemas.SeatRequest) -> dict[str, Any] | Unfinished:
    """Gives a good move for one of your seats, and says why."""
    return await call.tables.hint(table_id, call.key, body.seat)


@route("GET /api/tables/{table_id}/review")
async def review_table(call: Call, table_id: str, chart: bool = False) -> bytes | Unfinished:
    """Reviews a finished game. With `chart`, it gives only the `chances`, which come sooner."""
    return await call.jobs.review(to_json(await call.tables.record(table_id, call.admit_history)), chart)


@route("POST /api/review")
async def review_file(call: Call, file: bytes, chart: bool = False) -> bytes | Unfinished:
    """Reviews a record's game, finished or not."""
    return await call.jobs.review(file, chart)


@route("POST /api/review/judge")
async def judge(call: Call, file: bytes, at: MoveIndex, move: MoveText) -> bytes | Unfinished:
    """Says how good this move would have been in place of one of the record's."""
    return await call.jobs.judge(file, at, _read(move))


@route("POST /api/review/why-not")
async def why_not_then(call: Call, file: bytes, at: MoveIndex, move: MoveText) -> dict[str, Any]:
    """Answers as a table would have, just before one of the record's moves."""
    return await call.jobs.read_file(partial(jobs.ask, question=options.why_not, at=at, move=_read(move)), file)


@route("POST /api/review/outlook")
async def outlook_then(call: Call, file: bytes, at: MoveIndex, move: MoveText) -> dict[str, Any]:
    """Answers as a table would have, just before one of the record's moves."""
    job = partial(jobs.ask, question=options.outlook_if_legal, at=at, move=_read(move))
    return await call.jobs.read_file(job, file)


def _read(move: str) -> Move:
    return parse_move(parse_json(move))
