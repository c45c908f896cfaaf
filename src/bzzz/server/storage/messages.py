"""Reading and writing the chat's messages. A message's number decides which of two writers comes first."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from bzzz.server.storage.schema import messages
from bzzz.server.storage.upserts import insert_new


class Message(NamedTuple):
    table_id: str
    number: int
    seat: int
    name: str
    text: str | None
    phrase: str | None
    at: float
    request: str


def write(connection: sa.Connection, written: Sequence[Message]) -> list[Message]:
    """Gives those that were stored."""
    ordered = sorted(written, key=lambda message: message.table_id)  # as every process does, so none waits for ever
    return [message for message in ordered if insert_new(connection, messages, message._asdict())]


def since(connection: sa.Connection, table_id: str, after: int, most: int) -> list[Message]:
    query = messages.select().where(messages.c.table_id == table_id, messages.c.number > after)
    return [Message(*row) for row in connection.execute(query.order_by(messages.c.number).limit(most))]


def by_request(connection: sa.Connection, table_id: str, request: str) -> Message | None:
    query = messages.select().where(messages.c.table_id == table_id, messages.c.request == request)
    return next((Message(*row) for row in connection.execute(query).all()), None)


def count(connection: sa.Connection, table_id: str) -> int:
    return connection.scalar(sa.select(sa.func.max(messages.c.number)).where(messages.c.table_id == table_id)) or 0
