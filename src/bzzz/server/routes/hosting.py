"""The routes for whoever runs the server: the launch token's, and opening to the Wi-Fi."""

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from bzzz.game.errors import Refused
from bzzz.server import launch
from bzzz.server.client_info import cookie_name, is_token
from bzzz.server.dependencies import client_of, services_of

# Browsers keep no cookie for longer.
_COOKIE_SECONDS = 400 * 24 * 3600


async def admit_owner(request: Request) -> Response:
    """Trades the launch token for a cookie, and goes to the home page, so that the token leaves the address bar."""
    settings = services_of(request).settings
    response = RedirectResponse(f"{settings.root_path}/", 303)
    if is_token(request.query_params.get("token", ""), settings):
        response.set_cookie(cookie_name(request.scope), settings.token, _COOKIE_SECONDS, httponly=True)
    return response


async def prove(request: Request) -> Response:
    """Shows a second `bzzz` that this server has the same database."""
    services = services_of(request)
    settings, challenge = services.settings, request.path_params["challenge"]
    return JSONResponse(launch.proofs(settings, settings.token, services.addresses.port, challenge))


async def wifi(request: Request) -> Response:
    """Opens the server to the home network on a POST. A DELETE closes it again, with every connection from there."""
    addresses = services_of(request).addresses
    if not addresses.may_switch(client_of(request)):
        raise Refused("not_local")
    await (addresses.open() if request.method == "POST" else addresses.close())
    return JSONResponse({"urls": addresses.reachable_at()})


ROUTES = [
    Route("/launch", admit_owner),
    Route("/launch/{challenge}", prove),
    Route("/api/wifi", wifi, methods=["POST", "DELETE"]),
]
