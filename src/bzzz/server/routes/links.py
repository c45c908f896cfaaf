"""Links for other devices: the invitation, the link that moves a seat, and the link to all of a device's games."""

from typing import Any
from urllib.parse import quote

import segno
from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from bzzz.api import schemas
from bzzz.api.routing import Call, Reply, Router
from bzzz.server.dependencies import HttpCall
from bzzz.tables.views import View

route = Router()

# A code takes as long to draw as this many other requests to answer.
_QR_COST = 10
# Browsers keep no cookie for longer.
_COOKIE_SECONDS = 400 * 24 * 3600
_COOKIE_PATH = "/api/device/cookie"


async def _qr(call: HttpCall, url: str) -> str | None:
    call.charge(_QR_COST)
    try:
        code = await run_in_threadpool(segno.make_qr, url, error="m")
    except segno.DataOverflowError:
        return None
    return code.svg_data_uri(light="#fff", omitsize=True)


@route("GET /api/tables/{table_id}/invitation")
async def invitation(call: HttpCall, table_id: str) -> dict[str, Any]:
    """Gives the table's address for other devices. `url` and `qr` are null while none can reach the server."""
    await call.tables.ruleset(table_id)  # which refuses a table that is not there
    addresses = call.services.addresses
    url, *others = [f"{home}/t/{table_id}" for home in addresses.reachable_at(call.client)] or [""]
    switches = {"can_open": addresses.can_open(call.client), "can_close": addresses.can_close(call.client)}
    return {"url": url or None, "qr": await _qr(call, url) if url else None, "others": others, **switches}


@route("POST /api/tables/{table_id}/links")
async def link(call: HttpCall, table_id: str, body: schemas.LinkRequest) -> dict[str, Any]:
    """Makes a link that moves one seat, or all of yours, to the device that opens it. It works once."""
    secret = await call.tables.make_link(table_id, call.key, body.seat)
    url = f"{call.table_url(table_id)}#seat={secret}"
    return {"secret": secret, "url": url, "qr": await _qr(call, url)}


@route("POST /api/tables/{table_id}/seats/{seat}/return-link", answer=schemas.View)
async def agree_to_link(call: Call, table_id: str, seat: int, body: schemas.Agreement) -> View:
    """Agrees that the link which another player has made to this seat may be opened."""
    return await call.tables.agree_to_link(table_id, call.key, seat, body.maker)


@route("POST /api/tables/{table_id}/claim")
async def claim(call: Call, table_id: str, body: schemas.ClaimRequest) -> dict[str, Any]:
    """Takes a link's seats from the key that had them."""
    key, seats = await call.tables.claim(table_id, call.key, body.secret, body.request)
    return {"key": key, "seats": seats}


@route("DELETE /api/tables/{table_id}/links", answer=schemas.View)
async def cancel_links(call: Call, table_id: str) -> View:
    """Ends every link to your seats that has not been opened, whoever made it."""
    return await call.tables.cancel_links(table_id, call.key)


@route("PUT /api/tables/{table_id}/device")
async def add_to_device(call: Call, table_id: str, body: schemas.DeviceLink) -> None:
    """Makes a device link lead to your seats at this table too."""
    await call.tables.add_to_device(table_id, call.key, body.secret)


@route("POST /api/tables/{table_id}/device/forget")
async def forget_on_device(call: Call, table_id: str, body: schemas.DeviceLink) -> None:
    """Takes this table off a device link's list."""
    await call.tables.forget_on_device(table_id, body.secret)


@route("POST /api/device")
async def open_device(call: HttpCall, body: schemas.OpenDevice) -> dict[str, Any]:
    """Gives a device link's tables, each with a key, and the link itself. The device that made it keeps its seats."""
    tables = [{"id": table_id, "key": key} for table_id, key in (await call.tables.open_device(body.secret)).items()]
    url = f"{call.services.addresses.home_url(call.client)}/#device={quote(body.secret, errors='replace')}"
    return {"tables": tables, "url": url, "qr": await _qr(call, url) if body.qr else None}


@route("POST /api/device/end")
async def end_device(call: Call, body: schemas.DeviceLink) -> None:
    """Ends a device link, the keys that it gave, and all that was made with those."""
    await call.tables.end_device(body.secret)


@route(f"PUT {_COOKIE_PATH}", status=204)
async def keep_secrets(call: HttpCall, body: schemas.DeviceSecrets) -> Reply:
    """Keeps a device's secrets in a cookie, which Safari spares when it clears what scripts have stored."""
    path, secure = call.services.settings.root_path + _COOKIE_PATH, call.client.origin.startswith("https")
    response, value = Response(), f"{body.device}.{body.link or ''}"
    response.set_cookie(_cookie_name(call), value, _COOKIE_SECONDS, path=path, secure=secure, httponly=True)
    return Reply(b"", 204, None, {"Set-Cookie": response.headers["set-cookie"]})


@route(f"GET {_COOKIE_PATH}")
async def kept_secrets(call: HttpCall) -> dict[str, str | None]:
    """Gives the secrets in the request's cookie, which are null if it has none."""
    device, _, link = call.connection.cookies.get(_cookie_name(call), "").partition(".")
    try:
        return schemas.DeviceSecrets(device=device, link=link or None).model_dump()
    except ValidationError:
        return {"device": None, "link": None}


def _cookie_name(call: HttpCall) -> str:
    """Returns a name with the port that the browser asked for, since it shares cookies among a host's ports."""
    port = call.client.origin.rpartition(":")[2]
    return f"bzzz-device-{port}" if port.isascii() and port.isdecimal() else "bzzz-device"
