"""What a route needs to know of its request."""

from starlette.requests import HTTPConnection

from bzzz.game.errors import Refused
from bzzz.server.client_info import ClientInfo
from bzzz.server.services import Services
from bzzz.tables import keys
from bzzz.tables.live_table import LiveTable
from bzzz.tables.table import Table

_ENTRIES_FOR_ONE = 50


def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


def client_of(connection: HTTPConnection) -> ClientInfo:
    client: ClientInfo = connection.scope["client_info"]
    return client


def bearer_of(connection: HTTPConnection) -> str | None:
    scheme, _, key = connection.headers.get("authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else None


def presented_key(connection: HTTPConnection) -> str | None:
    """The digest of the request's key."""
    return keys.digest_of(bearer_of(connection))


def key_of(connection: HTTPConnection, table: Table) -> str | None:
    """The digest under which this table knows the request's key."""
    return table.resolve(presented_key(connection))


def charge_history(connection: HTTPConnection, live: LiveTable, after: int) -> None:
    """Sending a long game's past takes as long as answering many other requests."""
    entries = max(live.version - after, 0)
    services_of(connection).limits.requests.consume(client_of(connection).address, entries // _ENTRIES_FOR_ONE)


async def local_only(connection: HTTPConnection) -> None:
    """A dependency for what may be asked only from the server's own machine."""
    if not client_of(connection).local:
        raise Refused("not_local")
