"""The parts of one running server, and the loop that keeps its tables going."""

import asyncio
import time
from functools import partial
from itertools import count
from random import SystemRandom

from bzzz.server.limits import Limits
from bzzz.server.network import Addresses
from bzzz.server.push import Notifier
from bzzz.server.settings import Settings
from bzzz.server.storage.store import SqlStore
from bzzz.server.sync import Sync
from bzzz.server.uptime import Uptime
from bzzz.server.workers.service import JobService
from bzzz.tables.moment import CLOCK_TOLERANCE
from bzzz.tables.repository import GRACE
from bzzz.tables.service import Tables
from bzzz.tables.tasks import attempt

SWEEP_EVERY = 1
# After so many sweeps, it looks for tables that were changed before the system's clock was set back.
_CLOCK_CHECK_EVERY = 3


class Services:
    def __init__(self, settings: Settings, addresses: Addresses) -> None:
        self.settings, self.addresses = settings, addresses
        self.limits = Limits(settings)
        self.workers = JobService(settings.pool)
        self.store = SqlStore(settings.database)
        self._uptime = Uptime(self.store)
        self.tables = Tables(self.store, self.workers, self._uptime.now, SystemRandom(), settings.bots)
        self.notifier = Notifier(self.store, self.tables, settings.push_services)
        self._sync = Sync(self.tables, self.store)
        self.tables.observers.append(self._sync.note_presence)
        self.closing = False

    async def start(self) -> None:
        await attempt(self._beat())  # until the first heartbeat, all the past counts as an outage
        self.tables.tasks.spawn(self._keep_sweeping())
        self._sync.start()

    def end_long_polls(self) -> None:
        """Ends the long polls, which would keep the server from stopping."""
        self.closing = True
        self._notify_all()

    async def close(self) -> None:
        await self.tables.close()
        await self.notifier.close()
        await self.workers.stop()
        await attempt(self._uptime.close())
        await self.store.close()

    async def _keep_sweeping(self) -> None:
        for sweep in count():
            await attempt(self._beat())
            # A process that has just started may well be taking the place of the one that was to make these moves.
            await attempt(self.tables.sweep(ahead=0 if sweep else GRACE))
            if sweep % _CLOCK_CHECK_EVERY == 0:
                from_the_future = partial(self.store.changed_after, time.time() + CLOCK_TOLERANCE)
                await attempt(self.tables.scheduler.take_over(from_the_future))
            await asyncio.sleep(SWEEP_EVERY)

    async def _beat(self) -> None:
        live_tables = self.tables.repository.live_tables.values()
        if await self._uptime.beat(
            playing=any(live.version and live.in_use and not live.table.over for live in live_tables)
        ):
            self._notify_all()

    def _notify_all(self) -> None:
        for live in self.tables.repository.live_tables.values():
            live.notify()
