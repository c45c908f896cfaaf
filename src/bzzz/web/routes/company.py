"""Seats, stand-ins, taking back and the rematch."""

import time
from collections.abc import Callable
from functools import partial

from fastapi import APIRouter, Request, Response

from bzzz.locales import Phrase
from bzzz.tables import seating, turns
from bzzz.tables.changes import Draft
from bzzz.tables.errors import Refused
from bzzz.web import shapes
from bzzz.web.access import bearer_of, house_of, key_of, visitor_of
from bzzz.web.routes.tables import view_with_replies

router = APIRouter(prefix="/api/tables/{table_id}")


async def _changed(table_id: str, request: Request, decide: Callable[[Draft, str | None], None]) -> Response:
    hall = house_of(request).hall
    room = await hall.find(table_id, fresh=False)
    await hall.change(room, lambda draft: decide(draft, key_of(request)))
    return await view_with_replies(room, request)


@router.put("/seats/{seat}", response_model=shapes.View)
async def set_seat(table_id: str, seat: int, body: shapes.WantedSeat, request: Request) -> Response:
    """The host puts a bot in a seat, or frees one, before the start."""
    if body.name is not None:
        raise Refused("malformed", fault=Phrase("error.malformed.extra_forbidden", key="name"))
    return await _changed(table_id, request, lambda draft, key: seating.set_seat(draft, key, seat, body.seat()))


@router.post("/seats/{seat}/stand-in", response_model=shapes.View)
async def stand_in(table_id: str, seat: int, request: Request) -> Response:
    """Has a bot play for somebody who is away."""
    house = house_of(request)
    room = await house.hall.find(table_id, fresh=False)
    await house.presence.look([room])
    return await _changed(
        table_id, request, lambda draft, key: seating.stand_in(draft, key, seat, room.present, time.time())
    )


@router.delete("/seats/{seat}/stand-in", response_model=shapes.View)
async def take_back(table_id: str, seat: int, request: Request) -> Response:
    """Takes your seat back from a bot."""
    return await _changed(table_id, request, lambda draft, key: seating.take_back(draft, key, seat))


@router.post("/undo", response_model=shapes.View)
async def undo(table_id: str, body: shapes.Prompted, request: Request) -> Response:
    """Takes back the latest move of a person, with the replies to it."""
    return await _changed(table_id, request, lambda draft, key: turns.undo(draft, key, body.prompt))


@router.post("/rematch")
async def rematch(table_id: str, request: Request) -> shapes.Opened:
    """The next table, with the same seats, and your key to it."""
    house, visitor, key = house_of(request), visitor_of(request), key_of(request)
    room = await house.hall.find(table_id)
    spend = partial(house.limits.tables.spend, visitor.address)
    # The first to ask pays before anybody is told of the next table. Later, only making a pruned one again costs.
    if first := room.table.over and room.table.rematch is None and room.table.knows(key):
        spend()
    # If the server stops between these two, whoever asks next opens the table.
    draft = await house.hall.change(room, lambda draft: seating.ask_rematch(draft, key))
    following = await house.hall.open(draft, (lambda: None) if first else spend)
    if not following.table.knows(key):
        raise Refused("seat_moved")
    return shapes.Opened(id=following.id, key=bearer_of(request) or "", url=house.table_url(visitor, following.id))
