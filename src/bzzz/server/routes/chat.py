"""A table's chat."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from bzzz.game.errors import Refused
from bzzz.server import schemas
from bzzz.server.dependencies import key_of, services_of
from bzzz.server.responses import raw_json
from bzzz.tables import keys
from bzzz.tables.chat import MOST_MESSAGES, read_text

router = APIRouter(prefix="/api/tables/{table_id}/chat")


@router.get("", response_model=dict[str, Any])
async def read_chat(
    table_id: str, request: Request, after: Annotated[int, Query(ge=0, le=MOST_MESSAGES)] = 0
) -> Response:
    """The messages after that number, 200 at most. Only for the seated."""
    services = services_of(request)
    live = await services.repository.find(table_id)
    live.table.require_seats(key_of(request, live.table))
    await services.chat.refresh([live])
    return raw_json(b'{"chat":%b}' % (await services.chat.since(live, after))[0])


@router.post("", response_model=dict[str, Any])
async def say(table_id: str, body: schemas.ChatMessage, request: Request) -> Response:
    """Answers with the message once it is stored."""
    services = services_of(request)
    live = await services.repository.find(table_id)
    if body.seat not in live.table.held_by(key_of(request, live.table)):
        raise Refused("not_your_seat")
    text = None if body.text is None else read_text(body.text)
    services.limits.messages.consume(f"{live.id} {body.seat}")
    return raw_json(await services.chat.post(live, body.seat, text, body.phrase, body.request or keys.new_secret()))
