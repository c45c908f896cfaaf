"""The routes that are promised to other clients."""

import json
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic_core import to_json

from bzzz import Roll, Ruleset
from bzzz.game.errors import Refused
from bzzz.game.moves import parse_move
from bzzz.game.ruleset.model import BUNDLED, ruleset_from
from bzzz.server import schemas
from bzzz.server.dependencies import bearer_of, charge_history, client_of, key_of, presented_key, services_of
from bzzz.server.responses import raw_json
from bzzz.server.workers import jobs
from bzzz.tables import keys, seating, turns
from bzzz.tables.changes import Transaction
from bzzz.tables.live_table import LiveTable
from bzzz.tables.table import Origin

router = APIRouter()


async def view_with_replies(live: LiveTable, request: Request) -> Response:
    await services_of(request).scheduler.wait_for_instant_bots(live)
    return raw_json(live.view(presented_key(request)))


async def change_table(table_id: str, request: Request, decide: Callable[[Transaction, str | None], None]) -> Response:
    """Stores what `decide` adds for the request's key, and answers with the view."""
    repository = services_of(request).repository
    live = await repository.find(table_id, fresh=False)
    await repository.change(live, lambda transaction: decide(transaction, key_of(request, transaction.table)))
    return await view_with_replies(live, request)


async def record_of(table_id: str, request: Request) -> bytes:
    live = await services_of(request).repository.find(table_id)
    game = live.table.finished()
    charge_history(request, live, 0)
    return to_json(game.record() | {"bots": [seat.bot for seat in live.table.seats]})


@router.post("/api/tables/{table_id}/moves", response_model=schemas.View)
async def move(table_id: str, body: schemas.MoveRequest, request: Request) -> Response:
    """Answers once the move is stored. Repeating an accepted move changes nothing."""
    services, presented = services_of(request), presented_key(request)
    live, made = await services.repository.find(table_id, fresh=False), parse_move(body.move)

    def play(transaction: Transaction) -> None:
        turns.play(transaction, transaction.table.resolve(presented), body.prompt, made, live.answers)

    await services.repository.change(live, play)
    services.presence.visit(live, live.table.resolve(presented))
    await services.scheduler.wait_for_instant_bots(live)
    return raw_json(live.view(presented))


@router.get("/api/tables/{table_id}", response_model=schemas.View)
async def view(table_id: str, request: Request, present: bool = True) -> Response:
    """With no key, a spectator's. A list of games asks with `present=false` (unstable) and is not seen."""
    services = services_of(request)
    live = await services.repository.find(table_id)
    await services.presence.refresh_if_stale(live)
    if present:
        services.presence.visit(live, key_of(request, live.table))
    return raw_json(live.view(presented_key(request)))


@router.get("/api/tables/{table_id}/events", response_model=schemas.Events)
async def events(table_id: str, request: Request, after: Annotated[int, Query(ge=0)] = 0) -> Response:
    """What has happened since a version."""
    live = await services_of(request).repository.find(table_id)
    services_of(request).presence.visit(live, key_of(request, live.table))
    charge_history(request, live, after)
    return raw_json(b'{"version":%d,"events":%b}' % (live.version, live.event_log.since(after)))


@router.post("/api/tables", status_code=201)
async def create(body: schemas.NewTable, request: Request) -> schemas.Opened:
    """The key holds every named seat, and is the host's. The url holds no key."""
    services, client = services_of(request), client_of(request)
    seats, asked = [seat.seat() for seat in body.seats], body.request or keys.new_secret()
    if body.record is None:
        ruleset, origin = await _ruleset(body.ruleset, request), None
    else:
        ruleset, origin = await _origin(body, request)
    transaction, key = seating.open_table(
        asked, seats, ruleset, body.clock, body.hints, body.days, services.settings.bots, origin
    )
    live = await services.repository.open(transaction, lambda: services.limits.tables.consume(client.address))
    if not live.table.knows(keys.digest(key)):
        raise Refused("seat_moved")
    await services.scheduler.wait_for_instant_bots(live)
    return schemas.Opened(id=live.id, key=key, url=services.table_url(client, live.id))


async def _origin(body: schemas.NewTable, request: Request) -> tuple[Ruleset, Origin]:
    first_move = None if body.move is None else parse_move(body.move)
    if isinstance(first_move, Roll):
        raise Refused("not_your_seat")
    job = partial(jobs.origin, first_move=first_move)
    ruleset, players, fields = await services_of(request).workers.read_file(job, json.dumps(body.record).encode())
    if players != len(body.seats):
        raise Refused("record_players", players=players)
    return ruleset_from(ruleset), Origin(**fields)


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
