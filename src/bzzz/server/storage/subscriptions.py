"""Push subscriptions, and the key that the server signs its pushes with."""

import secrets
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from bzzz.server.storage.schema import settings, subscriptions
from bzzz.server.storage.upserts import insert_new

# For one key at one table. A device link can put a key on several devices.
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


def _row_of(subscription: Subscription) -> sa.ColumnElement[bool]:
    return (_COLUMN.table_id == subscription.table_id) & (_COLUMN.endpoint_digest == subscription.endpoint_digest)


def save(connection: sa.Connection, subscription: Subscription, devices: Collection[str]) -> None:
    """Also drops those of keys that are no longer among the table's `devices`, and a key's oldest."""
    row = subscription._asdict()
    if not insert_new(connection, subscriptions, row):
        del row["told_prompt"]
        connection.execute(subscriptions.update().where(_row_of(subscription)), row)
    at_table = _COLUMN.table_id == subscription.table_id
    own = sa.select(_COLUMN.endpoint_digest).where(at_table, _COLUMN.key == subscription.key)
    oldest = connection.scalars(own.order_by(_COLUMN.made_at.desc()).offset(_MOST_KEPT)).all()
    stale = _COLUMN.key.not_in(devices) | _COLUMN.endpoint_digest.in_(oldest)
    connection.execute(subscriptions.delete().where(at_table, stale))


def untold(connection: sa.Connection, table_id: str, keys: Collection[str], prompt: int) -> list[Subscription]:
    query = subscriptions.select().where(_COLUMN.table_id == table_id, _COLUMN.key.in_(keys))
    return [Subscription(*row) for row in connection.execute(query.where(_COLUMN.told_prompt < prompt))]


def mark_told(connection: sa.Connection, subscription: Subscription, prompt: int) -> bool:
    """False if it has been told of this turn already."""
    update = subscriptions.update().where(_row_of(subscription), _COLUMN.told_prompt < prompt)
    return bool(connection.execute(update, {"told_prompt": prompt}).rowcount)


def drop(connection: sa.Connection, endpoint_digest: str) -> None:
    connection.execute(subscriptions.delete().where(_COLUMN.endpoint_digest == endpoint_digest))


def signing_key(connection: sa.Connection) -> str:
    """In hexadecimal, and made on first use. 31 bytes always lie below the order of the curve P-256."""
    insert_new(connection, settings, {"name": "push_key", "value": secrets.token_hex(31)})
    return str(connection.execute(sa.select(settings.c.value).where(settings.c.name == "push_key")).scalar_one())
