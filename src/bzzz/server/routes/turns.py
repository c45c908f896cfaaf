"""Taking back a move, and holding a turn's clock while a screen catches up."""

from functools import partial

from fastapi import APIRouter, Request, Response

from bzzz.server import schemas
from bzzz.server.routes.tables import change_table
from bzzz.tables import clocks
from bzzz.tables import undo as undoing

router = APIRouter(prefix="/api/tables/{table_id}")


@router.post("/undo", response_model=schemas.View)
async def undo(table_id: str, body: schemas.PromptRequest, request: Request) -> Response:
    """Takes back the latest move of a person, with the replies to it, where all the people share a key."""
    return await change_table(table_id, request, partial(undoing.undo, prompt=body.prompt))


@router.post("/undo/request", response_model=schemas.View)
async def ask_undo(table_id: str, body: schemas.PromptRequest, request: Request) -> Response:
    """Asks the other people to let you take back your latest move."""
    return await change_table(table_id, request, partial(undoing.ask, prompt=body.prompt))


@router.post("/undo/answer", response_model=schemas.View)
async def answer_undo(table_id: str, body: schemas.UndoAnswer, request: Request) -> Response:
    return await change_table(table_id, request, partial(undoing.answer, version=body.id, agree=body.agree))


@router.post("/delay", response_model=schemas.View)
async def delay(table_id: str, body: schemas.DelayRequest, request: Request) -> Response:
    """Starts your clock later, while you are shown the moves that led to your turn."""
    return await change_table(table_id, request, partial(clocks.delay, prompt=body.prompt, seconds=body.seconds))
