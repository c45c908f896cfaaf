"""The routes that are promised to other clients."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic_core import to_json

from bzzz import Ruleset
from bzzz.game.moves import parse_move
from bzzz.game.ruleset.model import BUNDLED
from bzzz.tables import keys, seating, turns
from bzzz.tables.changes import ruleset_from
from bzzz.tables.errors import Refused
from bzzz.tables.room import Room
from bzzz.tables.thinking import jobs
from bzzz.web import shapes
from bzzz.web.access import bearer_of, charge_history, house_of, key_of, visitor_of
from bzzz.web.responses import raw_json

router = APIRouter()


async def view_with_replies(room: Room, request: Request) -> Response:
    room.visited_by(key_of(request))
    await house_of(request).steward.quick_replies(room)
    return raw_json(room.view(key_of(request)))


async def record_of(table_id: str, request: Request) -> bytes:
    room = await house_of(request).hall.find(table_id)
    game = room.table.finished()
    charge_history(request, room, 0)
    return to_json(game.record())


@router.post("/api/tables/{table_id}/moves", response_model=shapes.View)
async def move(table_id: str, body: shapes.Moving, request: Request) -> Response:
    """Answers once the move is stored. Repeating an accepted move changes nothing."""
    hall, key = house_of(request).hall, key_of(request)
    room, made = await hall.find(table_id, fresh=False), parse_move(body.move)
    await hall.change(room, lambda draft: turns.play(draft, key, body.prompt, made, room.answers))
    return await view_with_replies(room, request)


@router.get("/api/tables/{table_id}", response_model=shapes.View)
async def view(table_id: str, request: Request) -> Response:
    """With no key, a spectator's."""
    house = house_of(request)
    room = await house.hall.find(table_id)
    room.visited_by(key_of(request))
    await house.presence.glance(room)
    return raw_json(room.view(key_of(request)))


@router.get("/api/tables/{table_id}/events", response_model=shapes.Events)
async def events(table_id: str, request: Request, after: Annotated[int, Query(ge=0)] = 0) -> Response:
    """What has happened since a version."""
    room = await house_of(request).hall.find(table_id)
    room.visited_by(key_of(request))
    charge_history(request, room, after)
    return raw_json(b'{"version":%d,"events":%b}' % (room.version, room.entries.since(after)))


@router.post("/api/tables", status_code=201)
async def create(body: shapes.NewTable, request: Request) -> shapes.Opened:
    """The key holds every named seat, and is the host's. The url holds no key."""
    house, visitor = house_of(request), visitor_of(request)
    seats, asked = [seat.seat() for seat in body.seats], body.request or keys.new_secret()
    draft, key = seating.open_table(asked, seats, await _ruleset(body.ruleset, request), body.clock, body.hints)
    room = await house.hall.open(draft, lambda: house.limits.tables.spend(visitor.address))
    if not room.table.knows(keys.digest(key)):
        raise Refused("seat_moved")
    room.visited_by(keys.digest(key))
    await house.steward.quick_replies(room)
    return shapes.Opened(id=room.id, key=key, url=house.table_url(visitor, room.id))


async def _ruleset(given: str | dict[str, Any] | None, request: Request) -> Ruleset:
    if isinstance(given, dict):
        # A valid ruleset is quick to read, but finding all the faults of a bad one is not.
        return ruleset_from(await house_of(request).thinkers.of_ruleset(jobs.tidy_ruleset, given))
    if given is not None and given not in BUNDLED:  # any other name would be read as a file's
        raise Refused("unknown_ruleset", bundled=list(BUNDLED))
    return Ruleset.load(given or "standard")


@router.post("/api/tables/{table_id}/join")
async def join(table_id: str, body: shapes.Joining, request: Request) -> shapes.Joined:
    """Takes the first open seat. Sent with a key of this table, it adds the seat to that key."""
    house, asked = house_of(request), body.request or keys.new_secret()
    room = await house.hall.find(table_id, fresh=False)
    key, seat = await house.hall.change(room, lambda draft: seating.join(draft, body.name, asked, bearer_of(request)))
    room.visited_by(keys.digest(key))
    await house.steward.quick_replies(room)
    return shapes.Joined(key=key, seat=seat)


@router.get("/api/tables/{table_id}/record", response_model=shapes.Record)
async def record(table_id: str, request: Request) -> Response:
    """Only once the game is over, since it holds the deck."""
    return raw_json(await record_of(table_id, request))


@router.get("/healthz")
async def health(request: Request) -> dict[str, str]:
    """200 when the database answers."""
    await house_of(request).hall.store.check()
    return {"status": "ok"}
