"""Seats, stand-ins, taking back and the rematch."""

import time
from collections.abc import Callable
from functools import partial

from fastapi import APIRouter, Request, Response

from bzzz.game.errors import Refused
from bzzz.locales import Phrase
from bzzz.tables import seating, turns
from bzzz.tables.changes import Transaction
from bzzz.web import schemas
from bzzz.web.dependencies import bearer_of, client_of, key_of, services_of
from bzzz.web.routes.tables import view_with_replies

router = APIRouter(prefix="/api/tables/{table_id}")


async def _changed(table_id: str, request: Request, decide: Callable[[Transaction, str | None], None]) -> Response:
    repository = services_of(request).repository
    live = await repository.find(table_id, fresh=False)
    await repository.change(live, lambda transaction: decide(transaction, key_of(request)))
    return await view_with_replies(live, request)


@router.put("/seats/{seat}", response_model=schemas.View)
async def set_seat(table_id: str, seat: int, body: schemas.SeatSpec, request: Request) -> Response:
    """The host puts a bot in a seat, or frees one, before the start."""
    if body.name is not None:
        raise Refused("malformed", fault=Phrase("error.malformed.extra_forbidden", key="name"))
    return await _changed(
        table_id, request, lambda transaction, key: seating.set_seat(transaction, key, seat, body.seat())
    )


@router.post("/seats/{seat}/stand-in", response_model=schemas.View)
async def stand_in(table_id: str, seat: int, request: Request) -> Response:
    """Has a bot play for somebody who is away."""
    services = services_of(request)
    live = await services.repository.find(table_id, fresh=False)
    await services.presence.refresh([live])
    return await _changed(
        table_id, request, lambda transaction, key: seating.stand_in(transaction, key, seat, live.present, time.time())
    )


@router.delete("/seats/{seat}/stand-in", response_model=schemas.View)
async def take_back(table_id: str, seat: int, request: Request) -> Response:
    """Takes your seat back from a bot."""
    return await _changed(table_id, request, lambda transaction, key: seating.take_back(transaction, key, seat))


@router.post("/undo", response_model=schemas.View)
async def undo(table_id: str, body: schemas.PromptRequest, request: Request) -> Response:
    """Takes back the latest move of a person, with the replies to it."""
    return await _changed(table_id, request, lambda transaction, key: turns.undo(transaction, key, body.prompt))


@router.post("/rematch")
async def rematch(table_id: str, request: Request) -> schemas.Opened:
    """The next table, with the same seats, and your key to it."""
    services, client, key = services_of(request), client_of(request), key_of(request)
    live = await services.repository.find(table_id)
    consume = partial(services.limits.tables.consume, client.address)
    # The first to ask pays before anybody is told of the next table. Later, only making a pruned one again costs.
    if first := live.table.over and live.table.rematch is None and live.table.knows(key):
        consume()
    # If the server stops between these two, whoever asks next opens the table.
    transaction = await services.repository.change(live, lambda transaction: seating.ask_rematch(transaction, key))
    following = await services.repository.open(transaction, (lambda: None) if first else consume)
    if not following.table.knows(key):
        raise Refused("seat_moved")
    return schemas.Opened(id=following.id, key=bearer_of(request) or "", url=services.table_url(client, following.id))
