"""Links for other devices: the invitation, the link that moves a seat, and the link to all of a device's games."""

from typing import Any
from urllib.parse import quote

import segno
from fastapi import APIRouter, Depends, Request, Response
from starlette.concurrency import run_in_threadpool

from bzzz.game.errors import Refused
from bzzz.server import network, schemas
from bzzz.server.dependencies import bearer_of, client_of, key_of, local_only, services_of
from bzzz.server.routes.tables import change_table
from bzzz.server.storage import devices
from bzzz.tables import keys, links
from bzzz.tables.changes import Transaction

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
        live, lambda transaction: links.make_link(transaction, key_of(request, transaction.table), seat, secret)
    )
    url = f"{services.table_url(client_of(request), live.id)}#seat={secret}"
    return {"secret": secret, "url": url, "qr": await _qr(url, request)}


@router.post("/tables/{table_id}/claim")
async def claim(table_id: str, body: schemas.ClaimRequest, request: Request) -> dict[str, Any]:
    """Takes a link's seats from the key that had them."""
    repository, asked = services_of(request).repository, body.request or keys.new_secret()
    live = await repository.find(table_id, fresh=False)
    key, seats = await repository.change(
        live, lambda transaction: links.claim(transaction, body.secret, asked, bearer_of(request))
    )
    return {"key": key, "seats": seats}


@router.delete("/tables/{table_id}/links", response_model=schemas.View)
async def cancel_links(table_id: str, request: Request) -> Response:
    """Ends every link to your seats that has not been opened, whoever made it."""
    return await change_table(table_id, request, links.cancel_links)


@router.put("/tables/{table_id}/device", status_code=204)
async def add_to_device(table_id: str, body: schemas.DeviceLink, request: Request) -> None:
    """Makes a device link lead to your seats at this table too."""
    repository = services_of(request).repository
    live = await repository.find(table_id, fresh=False)
    alias = keys.digest(links.device_key(live.id, body.secret))

    def add(transaction: Transaction) -> None:
        links.add_alias(transaction, key_of(request, transaction.table), alias)

    await repository.change(live, add)
    await repository.store.execute(devices.add, keys.derived("device", body.secret), live.id)


@router.post("/device")
async def open_device(body: schemas.DeviceLink, request: Request) -> dict[str, Any]:
    """A device link's tables, each with a key, and the link itself. The device that made it keeps its seats too."""
    services, client = services_of(request), client_of(request)
    found = await services.repository.store.query(devices.tables_of, keys.derived("device", body.secret))
    url = f"{services.home_url(client)}/#device={quote(body.secret, errors='replace')}"
    tables = [{"id": table_id, "key": links.device_key(table_id, body.secret)} for table_id in found]
    return {"tables": tables, "url": url, "qr": await _qr(url, request)}


@router.post("/wifi", dependencies=[Depends(local_only)])
async def wifi(request: Request) -> dict[str, list[str]]:
    """Opens the server to the home network until it stops."""
    services = services_of(request)
    if not network.home_addresses():
        raise Refused("no_network")
    await services.open_to_network()
    return {"urls": services.reachable_at()}
