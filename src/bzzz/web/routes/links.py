"""Links for other devices: the invitation, and the private link that moves a seat."""

from typing import Any

import segno
from fastapi import APIRouter, Depends, Request
from starlette.concurrency import run_in_threadpool

from bzzz.tables import keys, seating
from bzzz.tables.errors import Refused
from bzzz.web import network, shapes
from bzzz.web.access import bearer_of, house_of, key_of, local_only, visitor_of

router = APIRouter(prefix="/api")

# A code takes as long to draw as this many other requests to answer.
_QR_COST = 10


async def _qr(url: str, request: Request) -> str | None:
    house_of(request).limits.requests.spend(visitor_of(request).address, _QR_COST)
    try:
        code = await run_in_threadpool(segno.make_qr, url, error="m")
    except segno.DataOverflowError:
        return None
    return code.svg_data_uri(light="#fff", omitsize=True)


@router.get("/tables/{table_id}/invitation")
async def invitation(table_id: str, request: Request) -> dict[str, Any]:
    """`url` and `qr` are null while no other device can reach the server."""
    house, visitor = house_of(request), visitor_of(request)
    room = await house.hall.find(table_id)
    url, *others = [f"{home}/t/{room.id}" for home in house.reachable_at(visitor)] or [""]
    qr = await _qr(url, request) if url else None
    return {"url": url or None, "qr": qr, "others": others, "can_open": house.can_open(visitor)}


@router.post("/tables/{table_id}/links")
async def link(table_id: str, request: Request, body: shapes.Linking | None = None) -> dict[str, Any]:
    """A link that moves one seat, or all of yours, to the device that opens it."""
    house, secret, seat = house_of(request), keys.new_secret(), body.seat if body else None
    room = await house.hall.find(table_id, fresh=False)
    await house.hall.change(room, lambda draft: seating.make_link(draft, key_of(request), seat, secret))
    url = f"{house.table_url(visitor_of(request), room.id)}#seat={secret}"
    return {"secret": secret, "url": url, "qr": await _qr(url, request)}


@router.post("/tables/{table_id}/claim")
async def claim(table_id: str, body: shapes.Claiming, request: Request) -> dict[str, Any]:
    """Takes a link's seats from the key that had them."""
    hall, asked = house_of(request).hall, body.request or keys.new_secret()
    room = await hall.find(table_id, fresh=False)
    key, seats = await hall.change(room, lambda draft: seating.claim(draft, body.secret, asked, bearer_of(request)))
    return {"key": key, "seats": seats}


@router.post("/wifi", dependencies=[Depends(local_only)])
async def wifi(request: Request) -> dict[str, list[str]]:
    """Opens the server to the home network until it stops."""
    house = house_of(request)
    if not network.home_addresses():
        raise Refused("no_network")
    await house.open_up()
    return {"urls": house.reachable_at()}
