"""Subscribing to Web Push."""

import time

from fastapi import APIRouter, Request

from bzzz.game.errors import Refused
from bzzz.server import schemas
from bzzz.server.dependencies import client_of, key_of, services_of
from bzzz.server.errors import language_of
from bzzz.server.storage.subscriptions import Subscription
from bzzz.tables import keys

router = APIRouter(prefix="/api")


@router.get("/push")
async def push_key(request: Request) -> dict[str, str]:
    """The `applicationServerKey` to subscribe with."""
    return {"key": await services_of(request).notifier.public_key()}


@router.put("/tables/{table_id}/push", status_code=204)
async def subscribe(table_id: str, body: schemas.PushSubscription, request: Request) -> None:
    """Has your turns at this table pushed while you are not connected, in the language of `Accept-Language`."""
    services = services_of(request)
    table = (await services.repository.find(table_id)).table
    key = key_of(request, table)
    if key is None or not table.held_by(key):
        raise Refused("not_at_table")
    site, target = services.settings.public_url or client_of(request).origin, (body.keys.p256dh, body.keys.auth)
    subscription = Subscription(
        table.id, keys.digest(body.endpoint), key, body.endpoint, *target, language_of(request), site, 0, time.time()
    )
    await services.notifier.subscribe(subscription, table.devices)
