"""The routes that are promised to other clients."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic_core import to_json

from bzzz import Ruleset
from bzzz.game.errors import Refused
from bzzz.game.moves import parse_move
from bzzz.game.ruleset.model import BUNDLED, ruleset_from
from bzzz.tables import keys, seating, turns
from bzzz.tables.live_table import LiveTable
from bzzz.web import schemas
from bzzz.web.dependencies import bearer_of, charge_history, client_of, key_of, services_of
from bzzz.web.responses import raw_json
from bzzz.workers import jobs

router = APIRouter()


async def view_with_replies(live: LiveTable, request: Request) -> Response:
    live.visited_by(key_of(request))
    await services_of(request).scheduler.wait_for_instant_bots(live)
    return raw_json(live.view(key_of(request)))


async def record_of(table_id: str, request: Request) -> bytes:
    live = await services_of(request).repository.find(table_id)
    game = live.table.finished()
    charge_history(request, live, 0)
    return to_json(game.record())


@router.post("/api/tables/{table_id}/moves", response_model=schemas.View)
async def move(table_id: str, body: schemas.MoveRequest, request: Request) -> Response:
    """Answers once the move is stored. Repeating an accepted move changes nothing."""
    repository, key = services_of(request).repository, key_of(request)
    live, made = await repository.find(table_id, fresh=False), parse_move(body.move)
    await repository.change(live, lambda transaction: turns.play(transaction, key, body.prompt, made, live.answers))
    return await view_with_replies(live, request)


@router.get("/api/tables/{table_id}", response_model=schemas.View)
async def view(table_id: str, request: Request) -> Response:
    """With no key, a spectator's."""
    services = services_of(request)
    live = await services.repository.find(table_id)
    live.visited_by(key_of(request))
    await services.presence.refresh_if_stale(live)
    return raw_json(live.view(key_of(request)))


@router.get("/api/tables/{table_id}/events", response_model=schemas.Events)
async def events(table_id: str, request: Request, after: Annotated[int, Query(ge=0)] = 0) -> Response:
    """What has happened since a version."""
    live = await services_of(request).repository.find(table_id)
    live.visited_by(key_of(request))
    charge_history(request, live, after)
    return raw_json(b'{"version":%d,"events":%b}' % (live.version, live.event_log.since(after)))


@router.post("/api/tables", status_code=201)
async def create(body: schemas.NewTable, request: Request) -> schemas.Opened:
    """The key holds every named seat, and is the host's. The url holds no key."""
    services, client = services_of(request), client_of(request)
    seats, asked = [seat.seat() for seat in body.seats], body.request or keys.new_secret()
    transaction, key = seating.open_table(asked, seats, await _ruleset(body.ruleset, request), body.clock, body.hints)
    live = await services.repository.open(transaction, lambda: services.limits.tables.consume(client.address))
    if not live.table.knows(keys.digest(key)):
        raise Refused("seat_moved")
    live.visited_by(keys.digest(key))
    await services.scheduler.wait_for_instant_bots(live)
    return schemas.Opened(id=live.id, key=key, url=services.table_url(client, live.id))


async def _ruleset(given: str | dict[str, Any] | None, request: Request) -> Ruleset:
    if isinstance(given, dict):
        # A valid ruleset is quick to read, but finding all the faults of a bad one is not.
        return ruleset_from(await services_of(request).workers.of_ruleset(jobs.canonical_ruleset, given))
    if given is not None and given not in BUNDLED:  # any other name would be read as a file's
        raise Refused("unknown_ruleset", bundled=list(BUNDLED))
    return Ruleset.load(given or "standard")


@router.post("/api/tables/{table_id}/join")
async def join(table_id: str, body: schemas.JoinRequest, request: Request) -> schemas.Joined:
    """Takes the first open seat. Sent with a key of this table, it adds the seat to that key."""
    services, asked = services_of(request), body.request or keys.new_secret()
    live = await services.repository.find(table_id, fresh=False)
    key, seat = await services.repository.change(
        live, lambda transaction: seating.join(transaction, body.name, asked, bearer_of(request))
    )
    live.visited_by(keys.digest(key))
    await services.scheduler.wait_for_instant_bots(live)
    return schemas.Joined(key=key, seat=seat)


@router.get("/api/tables/{table_id}/record", response_model=schemas.Record)
async def record(table_id: str, request: Request) -> Response:
    """Only once the game is over, since it holds the deck."""
    return raw_json(await record_of(table_id, request))


@router.get("/healthz")
async def health(request: Request) -> dict[str, str]:
    """200 when the database answers."""
    await services_of(request).repository.store.check()
    return {"status": "ok"}
