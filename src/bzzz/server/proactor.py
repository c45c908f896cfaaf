"""On Windows the event loop is asyncio's proactor, made to outlast connections that are reset.

The selector loop would not do, since there it has no subprocesses and at most 512 sockets.
"""

import asyncio
import socket
import sys
from contextlib import suppress
from typing import Any

if sys.platform == "win32":
    # ERROR_UNEXP_NET_ERR, ERROR_NETNAME_DELETED, ERROR_SEM_TIMEOUT and WSAENOTCONN: the peer has gone.
    _PEER_ERRORS = (59, 64, 121, 10057)
    _RETRY_SECONDS = 0.1

    class _Socket(socket.socket):
        def shutdown(self, how: int) -> None:
            # After a reset this fails, and asyncio would then never close the socket, nor let the server stop.
            with suppress(OSError):
                super().shutdown(how)

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> asyncio.Future[Any]:
            return asyncio.ensure_future(self._accept(listener))

        async def _accept(self, listener: socket.socket) -> tuple[socket.socket, Any]:
            """Tries until it succeeds, since asyncio closes the listener on any failure (CPython's issue 93821)."""
            while listener.fileno() != -1:
                try:
                    accepted, address = await super().accept(listener)
                except OSError as error:
                    gone = isinstance(error, ConnectionError) or error.winerror in _PEER_ERRORS
                    await asyncio.sleep(0 if gone else _RETRY_SECONDS)
                else:
                    connection = _Socket(accepted.family, accepted.type, accepted.proto, accepted.detach())
                    connection.setblocking(False)
                    return connection, address
            raise ConnectionAbortedError

    class EventLoop(asyncio.ProactorEventLoop):
        def __init__(self) -> None:
            super().__init__(_Proactor())

        def default_exception_handler(self, context: dict[str, Any]) -> None:
            # asyncio repeats each failed accept in a task of its own, which nobody awaits.
            task = context.get("future")
            if not (isinstance(task, asyncio.Task) and getattr(task.get_coro(), "__name__", "") == "accept_coro"):
                super().default_exception_handler(context)
