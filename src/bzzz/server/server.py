"""Running the application under uvicorn."""

import asyncio
import gc
import logging
import socket
import sys
from collections.abc import Callable

import sqlalchemy as sa
import uvicorn

from bzzz.game.errors import Refused
from bzzz.server import network
from bzzz.server.app import application
from bzzz.server.services import Services
from bzzz.server.settings import Settings

_LARGEST_MESSAGE = 4096
# How long requests that are under way may take to finish once the server is told to stop.
_GRACE_SECONDS = 5


class Server(uvicorn.Server):
    """`announce` is called whenever the server has begun to listen somewhere, with whether it is the first time."""

    def __init__(
        self,
        settings: Settings,
        database: sa.URL,
        listener: socket.socket,
        compile_bots: bool,
        announce: Callable[[Services, bool], None],
    ) -> None:
        host, port = listener.getsockname()[:2]
        services = Services(settings, database, host, port, self._open_to_network)
        config = uvicorn.Config(
            application(services),
            lifespan="off",
            ws="websockets-sansio",
            ws_max_size=_LARGEST_MESSAGE,
            ws_per_message_deflate=False,  # it would take more memory than all else that a socket needs
            proxy_headers=False,
            server_header=False,
            log_config=None,
            log_level="error",
            access_log=False,  # a table's address is its invitation
            timeout_keep_alive=75,
        )
        super().__init__(config)
        self._services, self._compile_bots, self._announce = services, compile_bots, announce
        self._moving = asyncio.Lock()

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        if sys.platform == "win32":
            from bzzz.server.proactor import EventLoop

            with asyncio.Runner(loop_factory=EventLoop) as runner:
                runner.run(self.serve(sockets))
        else:
            super().run(sockets)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        network.allow_many_sockets()
        sys.setswitchinterval(0.001)  # the database's threads should not wait long for a busy loop
        # A collection stops every table, and play leaves it nothing to find. A rush of requests must not start one.
        gc.set_threshold(250_000, 2, 2)
        await self._services.start()
        await super().startup(sockets)
        self._preparing = asyncio.create_task(self._services.workers.prepare(self._compile_bots))
        self._announce(self._services, True)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._services.end_long_polls()
        connections = self.server_state.connections
        # uvicorn raises if it is to close a WebSocket whose peer has closed it but reads nothing more.
        for connection in [each for each in connections if each.transport.is_closing()]:
            connection.transport.abort()
            connections.discard(connection)
        deadline = asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._abort_requests)
        await super().shutdown()
        deadline.cancel()
        await self._abort_requests()  # after a second Ctrl-C, uvicorn has not waited for them
        self._preparing.cancel()
        await self._services.close()

    def _abort_requests(self) -> asyncio.Future[list[BaseException | None]]:
        if self.server_state.tasks:
            logging.getLogger("uvicorn.error").disabled = True  # it would report each as a fault of ours
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        for task in self.server_state.tasks:
            task.cancel()
        return asyncio.gather(*self.server_state.tasks, return_exceptions=True)

    async def _open_to_network(self) -> None:
        services = self._services
        async with self._moving:
            if services.listens_everywhere:
                return
            # The port must be let go before it can be taken on every address. Open connections stay.
            for server in self.servers:
                server.close()
            await asyncio.sleep(0)
            try:
                listener, services.host = network.listen(network.EVERYWHERE, services.port), network.EVERYWHERE
            except Refused:
                await super().startup([network.listen(services.host, services.port)])
                raise Refused("no_network") from None
            await super().startup([listener])
            self._announce(self._services, False)
