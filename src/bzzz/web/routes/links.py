"""Links for other devices: the invitation, and the private link that moves a seat."""

from typing import Any

import segno
from fastapi import APIRouter, Depends, Request
from starlette.concurrency import run_in_threadpool

from bzzz.game.errors import Refused
from bzzz.tables import keys, seating
from bzzz.web import network, schemas
from bzzz.web.dependencies import bearer_of, client_of, key_of, local_only, services_of

router = APIRouter(prefix="/api")

# A code takes as long to draw as this many other requests to answer.
_QR_COST = 10


async def _qr(url: str, request: Request) -> str | None:
    services_of(request).limits.requests.consume(client_of(request).address, _QR_COST)
    try:
        code = await run_in_threadpool(segno.make_qr, url, error="m")
    except segno.DataOverflowError:
        return None
    return code.svg_data_uri(light="#fff", omitsize=True)


@router.get("/tables/{table_id}/invitation")
async def invitation(table_id: str, request: Request) -> dict[str, Any]:
    """`url` and `qr` are null while no other device can reach the server."""
    services, client = services_of(request), client_of(request)
    live = await services.repository.find(table_id)
    url, *others = [f"{home}/t/{live.id}" for home in services.reachable_at(client)] or [""]
    qr = await _qr(url, request) if url else None
    return {"url": url or None, "qr": qr, "others": others, "can_open": services.can_open(client)}


@router.post("/tables/{table_id}/links")
async def link(table_id: str, request: Request, body: schemas.LinkRequest | None = None) -> dict[str, Any]:
    """A link that moves one seat, or all of yours, to the device that opens it."""
    services, secret, seat = services_of(request), keys.new_secret(), body.seat if body else None
    live = await services.repository.find(table_id, fresh=False)
    await services.repository.change(
        live, lambda transaction: seating.make_link(transaction, key_of(request), seat, secret)
    )
    url = f"{services.table_url(client_of(request), live.id)}#seat={secret}"
    return {"secret": secret, "url": url, "qr": await _qr(url, request)}


@router.post("/tables/{table_id}/claim")
async def claim(table_id: str, body: schemas.ClaimRequest, request: Request) -> dict[str, Any]:
    """Takes a link's seats from the key that had them."""
    repository, asked = services_of(request).repository, body.request or keys.new_secret()
    live = await repository.find(table_id, fresh=False)
    key, seats = await repository.change(
        live, lambda transaction: seating.claim(transaction, body.secret, asked, bearer_of(request))
    )
    return {"key": key, "seats": seats}


@router.post("/wifi", dependencies=[Depends(local_only)])
async def wifi(request: Request) -> dict[str, list[str]]:
    """Opens the server to the home network until it stops."""
    services = services_of(request)
    if not network.home_addresses():
        raise Refused("no_network")
    await services.open_to_network()
    return {"urls": services.reachable_at()}
