"""The services that one running server's routes share."""

import asyncio
from collections.abc import Awaitable, Callable

import sqlalchemy as sa

from bzzz.server import network
from bzzz.server.client_info import ClientInfo, host_of, is_loopback
from bzzz.server.limits import Limits
from bzzz.server.push import TurnNotifier
from bzzz.server.settings import Settings
from bzzz.server.storage.store import Store
from bzzz.server.workers.service import JobService
from bzzz.tables.chat import Chat
from bzzz.tables.live_table import LiveTable
from bzzz.tables.presence import Presence
from bzzz.tables.repository import TableRepository
from bzzz.tables.scheduler import Scheduler
from bzzz.tables.sync import Sync
from bzzz.tables.tasks import Tasks
from bzzz.tables.uptime import Uptime


class Services:
    def __init__(
        self, settings: Settings, database: sa.URL, host: str, port: int, open_to_network: Callable[[], Awaitable[None]]
    ) -> None:
        """`open_to_network` makes the server listen on every address."""
        self.settings, self.host, self.port, self.open_to_network = settings, host, port, open_to_network
        self.limits = Limits(settings)
        self.workers = JobService(settings.pool)
        self._tasks = Tasks()
        committed: asyncio.Queue[LiveTable] = asyncio.Queue()
        store = Store(database)
        self.repository = TableRepository(store, Uptime(store), committed)
        self.chat = Chat(store)
        self.notifier = TurnNotifier(store, self._tasks, settings.push_services)
        self.presence = Presence(self.repository, self.notifier.check)
        self.scheduler = Scheduler(self.repository, committed, self.workers, self.notifier, self._tasks)
        self._sync = Sync(self.repository, self.presence, self.chat, self._tasks)
        self.closing = False

    async def start(self) -> None:
        await self.scheduler.start()
        self._sync.start()

    def end_long_polls(self) -> None:
        """Ends the long polls, which would keep the server from stopping."""
        self.closing = True
        for live in self.repository.live_tables.values():
            live.notify()

    async def close(self) -> None:
        await self._tasks.stop()
        await self.notifier.close()
        await self.workers.stop()
        await self.repository.store.close()

    def can_open(self, client: ClientInfo) -> bool:
        return client.local and not self.listens_everywhere and is_loopback(self.host)

    @property
    def listens_everywhere(self) -> bool:
        return self.host in (network.EVERYWHERE, "::")

    def reachable_at(self, client: ClientInfo | None = None) -> list[str]:
        """The home page's addresses for other devices, with no final slash, the best first. Never `localhost`."""
        if self.settings.public_url:
            return [self.settings.public_url]
        if client and not is_loopback(host_of(client.origin) or "localhost"):
            origins = [client.origin]
        else:
            hosts = network.home_addresses() if self.listens_everywhere else [self.host]
            origins = [network.url_of(host, self.port) for host in hosts if not is_loopback(host)]
        return [origin + self.settings.root_path for origin in origins]

    def home_url(self, client: ClientInfo) -> str:
        return next(iter(self.reachable_at(client)), client.origin + self.settings.root_path)

    def table_url(self, client: ClientInfo, table_id: str) -> str:
        return f"{self.home_url(client)}/t/{table_id}"
