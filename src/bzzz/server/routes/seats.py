"""The waiting room, stand-ins and the rematch."""

from functools import partial

from fastapi import APIRouter, Request, Response

from bzzz.server import schemas
from bzzz.server.dependencies import bearer_of, client_of, key_of, presented_key, services_of
from bzzz.server.routes.tables import change_table
from bzzz.tables import rematch as rematches
from bzzz.tables import seating, stand_ins
from bzzz.tables.changes import Transaction

router = APIRouter(prefix="/api/tables/{table_id}")


@router.put("/seats/{seat}", response_model=schemas.View)
async def set_seat(table_id: str, seat: int, body: schemas.SeatSpec, request: Request) -> Response:
    """Before the start: renames your own seat, or lets the host put a bot in a seat or free one."""
    if body.name is not None:
        return await change_table(table_id, request, partial(seating.rename, number=seat, typed=body.name))
    bots = services_of(request).settings.bots
    return await change_table(table_id, request, partial(seating.set_seat, number=seat, wanted=body.seat(), bots=bots))


@router.delete("/seats/{seat}", response_model=schemas.View)
async def leave(table_id: str, seat: int, request: Request) -> Response:
    """Gives up your seat. After the start, and at a rematch, a bot stands in until you take it back."""
    return await change_table(table_id, request, partial(seating.leave, number=seat))


@router.post("/start", response_model=schemas.View)
async def start(table_id: str, request: Request, body: schemas.StartRequest | None = None) -> Response:
    """Starts with bots in place of those who are missing."""
    bot, moment = (body or schemas.StartRequest()).bot, services_of(request).repository.uptime.now()
    bots = services_of(request).settings.bots
    return await change_table(table_id, request, partial(seating.start, bot=bot, moment=moment, bots=bots))


@router.post("/seats/{seat}/stand-in", response_model=schemas.View)
async def stand_in(table_id: str, seat: int, request: Request) -> Response:
    """Has a bot play for somebody who is away."""
    services = services_of(request)
    live = await services.repository.find(table_id)
    await services.presence.refresh([live])

    def cover(transaction: Transaction, key: str | None) -> None:
        stand_ins.stand_in(transaction, key, seat, live.present, services.repository.uptime.now())

    return await change_table(table_id, request, cover)


@router.delete("/seats/{seat}/stand-in", response_model=schemas.View)
async def take_back(table_id: str, seat: int, request: Request) -> Response:
    """Takes your seat back from a bot, or from whoever opened another player's link for it."""
    return await change_table(table_id, request, partial(stand_ins.take_back, number=seat))


@router.post("/rematch")
async def rematch(table_id: str, request: Request) -> schemas.Opened:
    """Joins the next table, which keeps the same seats, and gives your key to it. The first to ask opens it."""
    services, client = services_of(request), client_of(request)
    repository, consume = services.repository, partial(services.limits.tables.consume, client.address)
    live = await repository.find(table_id)
    # The first to ask pays before anybody is told of the next table. Later, only making a pruned one again costs.
    if first := live.table.over and live.table.rematch is None and live.table.knows(key_of(request, live.table)):
        consume()
    # If the server stops between these steps, whoever asks next takes the rest.
    opening = await repository.change(live, lambda change: rematches.ask(change, key_of(request, change.table)))
    following = await repository.open(opening, (lambda: None) if first else consume)
    await repository.change(following, lambda change: rematches.join(change, live.table, presented_key(request) or ""))
    return schemas.Opened(id=following.id, key=bearer_of(request) or "", url=services.table_url(client, following.id))
