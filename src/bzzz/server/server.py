"""Runs the application under uvicorn."""

import asyncio
import gc
import logging
import socket
import sys
from collections.abc import Callable

import uvicorn

from bzzz.game.errors import Refused
from bzzz.server import network
from bzzz.server.app import application
from bzzz.server.client_info import is_loopback
from bzzz.server.services import Services
from bzzz.server.settings import Settings

_LARGEST_MESSAGE = 4096
# How long requests that are under way may take to finish once the server is told to stop.
_GRACE_SECONDS = 5


class Server(uvicorn.Server):
    """Serves BZZZ. It calls `announce` whenever it has begun to listen somewhere, with whether it is the first time."""

    def __init__(
        self,
        settings: Settings,
        listener: socket.socket,
        compile_bots: bool,
        announce: Callable[[network.Addresses, bool], None],
    ) -> None:
        host, port = listener.getsockname()[:2]
        self._addresses = network.Addresses(settings, host, port, self._rebind)
        services = Services(settings, self._addresses)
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
        self._rebinding = asyncio.Lock()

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
        self._announce(self._addresses, True)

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

    async def _rebind(self, host: str) -> None:
        """Listens on another host. Connections stay open, but for those from a network that is now shut out."""
        addresses = self._addresses
        async with self._rebinding:
            if host == addresses.host:
                return
            for server in self.servers:
                server.close()  # the port must be let go before it can be taken again
            await asyncio.sleep(0)
            try:
                listener = network.listen(host, addresses.port)
            except Refused:
                await super().startup([network.listen(addresses.host, addresses.port)])
                raise Refused("no_network") from None
            addresses.host = listener.getsockname()[0]
            await super().startup([listener])
            if not addresses.reachable_at():
                for connection in list(self.server_state.connections):
                    if not is_loopback(connection.transport.get_extra_info("sockname", ("",))[0]):
                        connection.transport.abort()
            self._announce(addresses, False)
