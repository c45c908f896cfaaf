"""What the server's routes know of their request."""

import asyncio
from contextlib import AbstractContextManager
from typing import cast

from starlette.requests import HTTPConnection, Request

from bzzz.api.routing import Call
from bzzz.server.client_info import ClientInfo
from bzzz.server.services import Services

# Sending so many entries of a game's past takes as long as answering another request.
_ENTRIES_FOR_ONE = 50


def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


def client_of(connection: HTTPConnection) -> ClientInfo:
    client: ClientInfo = connection.scope["client_info"]
    return client


class HttpCall(Call):
    def __init__(self, connection: HTTPConnection) -> None:
        self.connection, self.services, self.client = connection, services_of(connection), client_of(connection)
        scheme, _, given = connection.headers.get("authorization", "").partition(" ")
        key = given.strip() if scheme.lower() == "bearer" else None
        super().__init__(self.services.tables, self.services.workers, key, self.client.owner)

    def charge(self, requests: float) -> None:
        """Counts costly work against the address's limit as so many requests."""
        self.services.limits.requests.consume(self.client.address, requests)

    def admit_table(self) -> None:
        self.services.limits.tables.consume(self.client.address)

    def admit_history(self, entries: int) -> None:
        self.charge(entries // _ENTRIES_FOR_ONE)

    def admit_message(self, table_id: str, seat: int) -> None:
        self.services.limits.messages.consume(f"{table_id} {seat}")

    def admit_long_poll(self) -> AbstractContextManager[None]:
        return self.services.limits.socket(self.client.address)

    async def wait(self, news: asyncio.Event, seconds: float) -> None:
        """Waits no longer than the client does, nor than the server runs."""

        async def hung_up() -> None:
            while (await cast(Request, self.connection).receive())["type"] != "http.disconnect":
                pass
            news.set()

        watch = asyncio.create_task(hung_up())
        try:
            await super().wait(news, 0 if self.services.closing else seconds)
        finally:
            watch.cancel()

    def table_url(self, table_id: str) -> str:
        return self.services.addresses.table_url(self.client, table_id)
