"""What a route needs to know of its request."""

from starlette.requests import HTTPConnection

from bzzz.tables import keys
from bzzz.tables.errors import Refused
from bzzz.tables.room import Room
from bzzz.web.house import House
from bzzz.web.visitors import Visitor

_ENTRIES_FOR_ONE = 50


def house_of(connection: HTTPConnection) -> House:
    house: House = connection.app.state.house
    return house


def visitor_of(connection: HTTPConnection) -> Visitor:
    visitor: Visitor = connection.scope["visitor"]
    return visitor


def bearer_of(connection: HTTPConnection) -> str | None:
    scheme, _, key = connection.headers.get("authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else None


def key_of(connection: HTTPConnection) -> str | None:
    """The digest of the request's key."""
    return keys.digest_of(bearer_of(connection))


def charge_history(connection: HTTPConnection, room: Room, after: int) -> None:
    """Sending a long game's past takes as long as answering many other requests."""
    entries = max(room.version - after, 0)
    house_of(connection).limits.requests.spend(visitor_of(connection).address, entries // _ENTRIES_FOR_ONE)


async def local_only(connection: HTTPConnection) -> None:
    """A dependency for what may be asked only from the server's own machine."""
    if not visitor_of(connection).local:
        raise Refused("not_local")
