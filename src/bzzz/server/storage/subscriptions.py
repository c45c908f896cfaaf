"""Push subscriptions, and the key that the server signs its pushes with."""

import secrets
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from bzzz.server.storage.database import insert_new
from bzzz.server.storage.schema import settings, subscriptions

# A holder has at most so many at one table. A device link can put a key on several devices.
_MOST_KEPT = 4
_COLUMN = subscriptions.c


class Subscription(NamedTuple):
    table_id: str
    endpoint_digest: str
    key: str
    endpoint: str
    p256dh: str
    auth: str
    language: str
    site: str
    told_prompt: int
    made_at: float
    chat: bool


def _row_of(subscription: Subscription) -> sa.ColumnElement[bool]:
    return (_COLUMN.table_id == subscription.table_id) & (_COLUMN.endpoint_digest == subscription.endpoint_digest)


def save(connection: sa.Connection, subscription: Subscription, holders: Collection[str]) -> None:
    """Stores one, and drops a holder's oldest and those of anybody who is no longer among the table's `holders`."""
    row = subscription._asdict()
    if not insert_new(connection, subscriptions, row):
        del row["told_prompt"]
        connection.execute(subscriptions.update().where(_row_of(subscription)), row)
    at_table = _COLUMN.table_id == subscription.table_id
    own = sa.select(_COLUMN.endpoint_digest).where(at_table, _COLUMN.key == subscription.key)
    oldest = connection.scalars(own.order_by(_COLUMN.made_at.desc()).offset(_MOST_KEPT)).all()
    stale = _COLUMN.key.not_in(holders) | _COLUMN.endpoint_digest.in_(oldest)
    connection.execute(subscriptions.delete().where(at_table, stale))


def of_holders(connection: sa.Connection, table_id: str, holders: Collection[str]) -> list[Subscription]:
    query = subscriptions.select().where(_COLUMN.table_id == table_id, _COLUMN.key.in_(holders))
    return [Subscription(*row) for row in connection.execute(query)]


def inherit(connection: sa.Connection, previous: str, table_id: str, holders: Collection[str]) -> None:
    """Gives a rematch these holders' subscriptions at the table before."""
    for each in of_holders(connection, previous, holders):
        insert_new(connection, subscriptions, each._replace(table_id=table_id, told_prompt=0)._asdict())


def mark_told(connection: sa.Connection, subscription: Subscription, version: int) -> bool:
    """Notes that it is told of what this version asks, and returns False if it has been already."""
    update = subscriptions.update().where(_row_of(subscription), _COLUMN.told_prompt < version)
    return bool(connection.execute(update, {"told_prompt": version}).rowcount)


def drop_at(connection: sa.Connection, table_id: str, endpoint_digest: str) -> None:
    own = (_COLUMN.table_id == table_id) & (_COLUMN.endpoint_digest == endpoint_digest)
    connection.execute(subscriptions.delete().where(own))


def drop(connection: sa.Connection, endpoint_digest: str) -> None:
    connection.execute(subscriptions.delete().where(_COLUMN.endpoint_digest == endpoint_digest))


def signing_key(connection: sa.Connection) -> str:
    """Returns the key in hexadecimal, made on first use. 31 bytes always lie below the order of the curve P-256."""
    insert_new(connection, settings, {"name": "push_key", "value": secrets.token_hex(31)})
    return str(connection.execute(sa.select(settings.c.value).where(settings.c.name == "push_key")).scalar_one())
