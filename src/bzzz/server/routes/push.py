"""Subscribing to Web Push."""

import time

from bzzz.api import schemas
from bzzz.api.routing import Router
from bzzz.server.dependencies import HttpCall
from bzzz.server.errors import language_of
from bzzz.server.storage import subscriptions
from bzzz.server.storage.subscriptions import Subscription
from bzzz.tables import keys

route = Router()


@route("GET /api/push")
async def push_key(call: HttpCall) -> dict[str, str]:
    """Gives the `applicationServerKey` to subscribe with."""
    return {"key": await call.services.notifier.public_key()}


@route("PUT /api/tables/{table_id}/push")
async def subscribe(call: HttpCall, table_id: str, body: schemas.PushSubscription, chat: bool = False) -> None:
    """Has what concerns you here pushed while you are not looking, in the language of `Accept-Language`."""
    table = (await call.tables.repository.find(table_id)).table
    holder = table.holder_of(keys.digest_of(call.key))
    table.require_seats(holder)
    site, language = call.services.settings.public_url or call.client.origin, language_of(call.connection)
    target = (body.endpoint, body.keys.p256dh, body.keys.auth)
    made = Subscription(
        table.id, keys.digest(body.endpoint), str(holder), *target, language, site, 0, time.time(), chat
    )
    await call.services.notifier.subscribe(made, table.holders)


@route("POST /api/tables/{table_id}/push/end")
async def unsubscribe(call: HttpCall, table_id: str, body: schemas.PushEndpoint) -> None:
    """Pushes nothing more of this table to that address, which only its own browser knows."""
    table = (await call.tables.repository.find(table_id)).table
    await call.services.store.execute(subscriptions.drop_at, table.id, keys.digest(body.endpoint))
