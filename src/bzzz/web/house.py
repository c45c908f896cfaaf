"""All that one running server has."""

from collections.abc import Awaitable, Callable

import sqlalchemy as sa

from bzzz.tables.hall import Hall
from bzzz.tables.presence import Presence
from bzzz.tables.steward import Steward
from bzzz.tables.storage.store import Store
from bzzz.tables.thinking.thinkers import Thinkers
from bzzz.web import network
from bzzz.web.limits import Limits
from bzzz.web.settings import Settings
from bzzz.web.visitors import Visitor, host_of, is_loopback


class House:
    # Makes the server listen on every address. Whatever runs the server provides it.
    open_up: Callable[[], Awaitable[None]]

    def __init__(self, settings: Settings, database: sa.URL, host: str, port: int) -> None:
        self.settings, self.host, self.port = settings, host, port
        self.limits = Limits(settings)
        self.hall = Hall(Store(database))
        self.presence = Presence(self.hall)
        self.thinkers = Thinkers()
        self.steward = Steward(self.hall, self.presence, self.thinkers)
        self.closing = False

    def dismiss(self) -> None:
        """Ends the long polls, which would keep the server from stopping."""
        self.closing = True
        for room in self.hall.rooms.values():
            room.ring()

    async def close(self) -> None:
        await self.steward.stop()
        await self.thinkers.stop()
        await self.hall.store.close()

    def can_open(self, visitor: Visitor) -> bool:
        return visitor.local and not self.listens_everywhere and is_loopback(self.host)

    @property
    def listens_everywhere(self) -> bool:
        return self.host in (network.EVERYWHERE, "::")

    def reachable_at(self, visitor: Visitor | None = None) -> list[str]:
        """The home page's addresses for other devices, with no final slash, the best first. Never `localhost`."""
        if self.settings.public_url:
            return [self.settings.public_url]
        if visitor and not is_loopback(host_of(visitor.origin) or "localhost"):
            origins = [visitor.origin]
        else:
            hosts = network.home_addresses() if self.listens_everywhere else [self.host]
            origins = [network.url_of(host, self.port) for host in hosts if not is_loopback(host)]
        return [origin + self.settings.root_path for origin in origins]

    def table_url(self, visitor: Visitor, table_id: str) -> str:
        home = next(iter(self.reachable_at(visitor)), visitor.origin + self.settings.root_path)
        return f"{home}/t/{table_id}"
