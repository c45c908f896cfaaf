"""The routes of a table. Each only translates between JSON and the table service."""

import json
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from bzzz import Roll, Ruleset
from bzzz.api import jobs, schemas
from bzzz.api.routing import Call, Router
from bzzz.game import options
from bzzz.game.errors import Refused
from bzzz.game.moves import parse_move
from bzzz.game.ruleset.model import BUNDLED, ruleset_from
from bzzz.tables.chat import MOST_MESSAGES
from bzzz.tables.table import Origin
from bzzz.tables.views import View

LONGEST_POLL = 25

route = Router()
table_route = partial(route, answer=schemas.View)


@table_route("POST /api/tables/{table_id}/moves", promised=True)
async def move(call: Call, table_id: str, body: schemas.MoveRequest) -> View:
    """Answers once the move is stored. The same key may repeat an accepted move, which changes nothing."""
    return await call.tables.move(table_id, call.key, body.prompt, parse_move(body.move))


@route("POST /api/tables/{table_id}/chat")
async def say(call: Call, table_id: str, body: schemas.ChatMessage) -> dict[str, Any]:
    """Answers with the message once it is stored."""
    admit = partial(call.admit_message, table_id, body.seat)
    return await call.tables.say(table_id, call.key, body.seat, body.text, body.phrase, body.request, admit)


@table_route("GET /api/tables/{table_id}", promised=True)
async def view(call: Call, table_id: str, present: bool = True) -> View:
    """Gives the view, which with no key is a spectator's. With `present=false` (unstable), you are not seen."""
    return await call.tables.view(table_id, call.key, present)


@route("GET /api/tables/{table_id}/events", promised=True, answer=schemas.Events)
async def events(call: Call, table_id: str, after: Annotated[int, Field(ge=0)] = 0) -> dict[str, Any]:
    """Gives what has happened since a version."""
    return await call.tables.events(table_id, call.key, after, call.admit_history)


@route("GET /api/tables/{table_id}/updates", promised=True)
async def updates(
    call: Call,
    table_id: str,
    after: Annotated[int, Field(ge=0)] = 0,
    wait: Annotated[float, Field(ge=0, le=LONGEST_POLL)] = 0,
    tab: Annotated[str, Field(max_length=64)] = "",
    chat_after: Annotated[int | None, Field(ge=0, le=MOST_MESSAGES)] = None,
    looking: bool = True,
) -> dict[str, Any]:
    """Gives the view and the entries since a version, as soon as there is news or after `wait` seconds."""
    with call.admit_long_poll():
        following = call.tables.follow(table_id, call.key, after, chat_after, tab, call.admit_history, looking)
        async with following as follower:
            if wait and not follower.news.is_set():
                await call.wait(follower.news, wait)
            return await follower.update()


@route("POST /api/tables", promised=True, answer=schemas.Opened, status=201)
async def create(call: Call, body: schemas.NewTable) -> schemas.Opened:
    """Opens a table. The key holds every named seat, and is the host's. The url holds no key."""
    ruleset, origin = (await _ruleset(call, body.ruleset), None) if body.record is None else await _origin(call, body)
    seats, terms = [seat.seat() for seat in body.seats], body.terms()
    table_id, key = await call.tables.create(seats, ruleset, terms, origin, body.request, call.admit_table)
    return schemas.Opened(id=table_id, key=key, url=call.table_url(table_id))


@route("POST /api/restore", answer=schemas.Opened, status=201)
async def restore(call: Call, file: bytes) -> schemas.Opened:
    """Goes on with a table that a browser stored, given as its `changes` and its `key`. Only what is public is kept."""
    ruleset, seats, terms, fields, secret = await call.jobs.read_file(jobs.restored, file)
    # The same game gets the same table again, until it has gone further.
    request_id = f"{secret} {len(fields['moves'])}"
    origin = Origin(**fields)
    table_id, key = await call.tables.create(seats, ruleset_from(ruleset), terms, origin, request_id, call.admit_table)
    return schemas.Opened(id=table_id, key=key, url=call.table_url(table_id))


async def _origin(call: Call, body: schemas.NewTable) -> tuple[Ruleset, Origin]:
    first_move = None if body.move is None else parse_move(body.move)
    if isinstance(first_move, Roll):
        raise Refused("not_your_seat")
    job = partial(jobs.origin, first_move=first_move)
    ruleset, players, fields = await call.jobs.read_file(job, json.dumps(body.record).encode())
    if players != len(body.seats):
        raise Refused("record_players", players=players)
    return ruleset_from(ruleset), Origin(**fields)


async def _ruleset(call: Call, given: str | dict[str, Any] | None) -> Ruleset:
    if isinstance(given, dict):
        # A valid ruleset is quick to read, but finding all the faults of a bad one is not.
        return ruleset_from(await call.jobs.of_ruleset(jobs.canonical_ruleset, given))
    if given is not None and given not in BUNDLED:  # any other name would be read as a file's
        raise Refused("unknown_ruleset", bundled=list(BUNDLED))
    return Ruleset.load(given or "standard")


@route("POST /api/tables/{table_id}/join", promised=True, answer=schemas.Joined)
async def join(call: Call, table_id: str, body: schemas.JoinRequest) -> schemas.Joined:
    """Takes the first open seat. Sent with a key of this table, it adds the seat to that key."""
    key, seat = await call.tables.join(table_id, call.key, body.name, body.request)
    return schemas.Joined(key=key, seat=seat)


@route("GET /api/tables/{table_id}/record", promised=True, answer=schemas.Record)
async def record(call: Call, table_id: str) -> dict[str, Any]:
    """Gives the record, but only once the game is over, since it holds the deck."""
    return await call.tables.record(table_id, call.admit_history)


@route("GET /api/tables/{table_id}/ruleset")
async def table_ruleset(call: Call, table_id: str) -> dict[str, Any]:
    return (await call.tables.ruleset(table_id)).to_json()


@route("GET /api/tables/{table_id}/chat")
async def read_chat(
    call: Call, table_id: str, after: Annotated[int, Field(ge=0, le=MOST_MESSAGES)] = 0
) -> dict[str, Any]:
    """Gives the seated the messages after that number, 200 at most."""
    return {"chat": await call.tables.messages(table_id, call.key, after)}


@table_route("PUT /api/tables/{table_id}/setup")
async def set_up(call: Call, table_id: str, body: schemas.Setup) -> View:
    """Lets the host change the number of seats and the terms before the start. With no `ruleset`, that stays."""
    ruleset = None if body.ruleset is None else await _ruleset(call, body.ruleset)
    return await call.tables.set_up(table_id, call.key, body.players, ruleset, body.terms())


@table_route("PUT /api/tables/{table_id}/seats/{seat}")
async def set_seat(call: Call, table_id: str, seat: int, body: schemas.SeatSpec) -> View:
    """Renames your own seat before the start, or lets the host put a bot in a seat or free one."""
    return await call.tables.set_seat(table_id, call.key, seat, body.seat())


@table_route("DELETE /api/tables/{table_id}/seats/{seat}")
async def leave(call: Call, table_id: str, seat: int) -> View:
    """Gives up your seat. After the start, and at a rematch, a bot stands in until you take it back."""
    return await call.tables.leave(table_id, call.key, seat)


@table_route("POST /api/tables/{table_id}/start")
async def start(call: Call, table_id: str, body: schemas.StartRequest) -> View:
    """Starts with bots in place of those who are missing."""
    return await call.tables.start(table_id, call.key, body.bot)


@table_route("POST /api/tables/{table_id}/seats/{seat}/stand-in")
async def stand_in(call: Call, table_id: str, seat: int) -> View:
    """Has a bot play for somebody who has kept a table with no clock waiting, or whom its host finds absent."""
    return await call.tables.stand_in(table_id, call.key, seat)


@table_route("DELETE /api/tables/{table_id}/seats/{seat}/stand-in")
async def take_back(call: Call, table_id: str, seat: int) -> View:
    """Takes your seat back from a bot, or from whoever opened another player's link to it."""
    return await call.tables.take_back(table_id, call.key, seat)


@route("POST /api/tables/{table_id}/rematch", answer=schemas.Opened)
async def rematch(call: Call, table_id: str, body: schemas.RematchRequest) -> schemas.Opened:
    """Joins the next table, which keeps the same seats, and gives your key to it. The first to ask opens it."""
    following = await call.tables.rematch(table_id, call.key, body.join, call.admit_table)
    return schemas.Opened(id=following, key=call.key or "", url=call.table_url(following))


@table_route("POST /api/tables/{table_id}/undo")
async def undo(call: Call, table_id: str, body: schemas.PromptRequest) -> View:
    """Takes back the latest move of a person, with the replies to it, where all the people share a key."""
    return await call.tables.undo(table_id, call.key, body.prompt)


@table_route("POST /api/tables/{table_id}/undo/request")
async def ask_undo(call: Call, table_id: str, body: schemas.PromptRequest) -> View:
    """Asks the other people to let you take back your latest move. The game waits for their answers."""
    return await call.tables.ask_undo(table_id, call.key, body.prompt)


@table_route("POST /api/tables/{table_id}/pause")
async def pause(call: Call, table_id: str) -> View:
    """Asks the other people to pause the game. Unless it is played over days, only those who are connected vote."""
    return await call.tables.pause(table_id, call.key)


@table_route("DELETE /api/tables/{table_id}/pause")
async def resume(call: Call, table_id: str) -> View:
    """Goes on with a paused game. The turn's clock starts afresh."""
    return await call.tables.resume(table_id, call.key)


@table_route("POST /api/tables/{table_id}/end")
async def end(call: Call, table_id: str) -> View:
    """Asks the other people to end the game where it stands, with no winner."""
    return await call.tables.end(table_id, call.key)


@table_route("POST /api/tables/{table_id}/vote")
async def vote(call: Call, table_id: str, body: schemas.Ballot) -> View:
    """Answers a request to take back a move, to pause or to end. Any player's `false` ends the vote."""
    return await call.tables.vote(table_id, call.key, body.id, body.agree)


@table_route("POST /api/tables/{table_id}/delay")
async def delay(call: Call, table_id: str, body: schemas.DelayRequest) -> View:
    """Starts your clock up to 30 seconds later, once a prompt, while you are shown the moves that led to your turn."""
    return await call.tables.delay(table_id, call.key, body.prompt, body.seconds)


@route("POST /api/tables/{table_id}/why-not")
async def why_not(call: Call, table_id: str, body: schemas.TrialMove) -> dict[str, Any]:
    """Gives as `says` why this move would be refused now, or null if it would not."""
    return options.why_not(await call.tables.game(table_id), parse_move(body.move))


@route("POST /api/tables/{table_id}/outlook")
async def outlook(call: Call, table_id: str, body: schemas.TrialMove) -> dict[str, tuple[int, int]]:
    """Gives, by flower, the least and the most that it could pay with a fist that could be closed now."""
    return options.outlook_if_legal(await call.tables.game(table_id), parse_move(body.move))
