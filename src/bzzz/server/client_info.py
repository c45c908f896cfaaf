"""Works out who a request is from. A proxy or a tunnel makes everybody come from the loopback address."""

import hmac
from collections.abc import Mapping
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.requests import cookie_parser
from starlette.types import Scope

from bzzz.game.errors import Refused
from bzzz.server.settings import Settings

_PROXY_HEADERS = {"forwarded", "via", "x-real-ip", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto"}
# No stranger can register such a name, and so point one at this machine.
_PRIVATE_SUFFIXES = (".localhost", ".local", ".lan", ".internal", ".home.arpa", ".test", ".example")


class ClientInfo(NamedTuple):
    """`address` is what the limits count against, and `origin` is the scheme, host and port that were asked for.

    The server's owner has no `address`, and so is spared the limits.
    """

    address: str | None
    origin: str

    @property
    def owner(self) -> bool:
        return self.address is None


@lru_cache(maxsize=4096)
def _ip(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


@lru_cache(maxsize=256)
def host_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return ""


def is_loopback(host: str) -> bool:
    if address := _ip(host):
        return address.is_loopback or address.is_unspecified
    return host == "localhost" or host.endswith(".localhost")


def cookie_name(scope: Scope) -> str:
    """Returns the name of the owner's cookie. It holds the port, since browsers share cookies among a host's ports."""
    return f"bzzz-owner-{scope['server'][1]}"


def is_token(given: str, settings: Settings) -> bool:
    return given.isascii() and hmac.compare_digest(given, settings.token)


def identify(scope: Scope, headers: Mapping[str, str], settings: Settings) -> ClientInfo:
    """Takes a request for the owner's only if it has the launch token and comes straight from this machine."""
    peer = (scope.get("client") or ("",))[0]
    # No browser speaks HTTP/1.0, but nginx does when it is told nothing else.
    forwarded = not _PROXY_HEADERS.isdisjoint(headers) or scope.get("http_version") == "1.0"
    scheme, host, address = "http", headers.get("host", ""), peer
    if forwarded and _is_proxy(peer, settings):
        scheme = "https" if headers.get("x-forwarded-proto", "").startswith("https") else "http"
        host = headers.get("x-forwarded-host", host).partition(",")[0]
        # Each proxy adds whom it heard from. Whatever stands before the first stranger, the stranger wrote.
        for hop in reversed((headers.get("x-forwarded-for") or headers.get("x-real-ip", "")).split(",")):
            address = hop.strip() if _ip(hop.strip()) else address
            if not _is_proxy(hop.strip(), settings):
                break
    token = cookie_parser(headers["cookie"]).get(cookie_name(scope)) if "cookie" in headers else None
    owner = token and is_token(token, settings) and is_loopback(peer) and not forwarded
    return ClientInfo(None if owner else _rate_limit_key(address), f"{scheme}://{host.lower()}")


def _is_proxy(peer: str, settings: Settings) -> bool:
    address = _ip(peer)
    return address is not None and (address.is_loopback or any(address in proxy for proxy in settings.proxies))


def _rate_limit_key(peer: str) -> str:
    """Returns the address, or for IPv6 its /64, which belongs to one subscriber."""
    address = _ip(peer)
    return str(ip_network((int(address), 64), strict=False) if address and address.version == 6 else address or peer)


def check_host(headers: Mapping[str, str], settings: Settings) -> None:
    """Refuses a name that another site could have pointed at this machine, in order to pass for our page."""
    host = host_of("//" + headers.get("host", ""))
    if _ip(host) or "." not in host or host.endswith(_PRIVATE_SUFFIXES):
        return
    if host != host_of(settings.public_url) if settings.public_url else not settings.behind_proxy:
        raise Refused("unknown_host", host=host[:100])


def check_site(headers: Mapping[str, str], client: ClientInfo, settings: Settings) -> None:
    """Refuses a request that the browser marks as coming from another site's page."""
    site, origin = headers.get("sec-fetch-site"), headers.get("origin", "").lower()
    if site in ("same-origin", "none") or (site is None and not origin):
        return
    page, asked = origin.partition("://")[2], client.origin.partition("://")[2]
    ours = page == asked or f"{settings.public_url.lower()}/".startswith(f"{origin}/")
    # nginx's `$host` leaves out the port.
    ours |= not client.owner and host_of(origin) == asked
    if site is not None or not page or not ours:
        raise Refused("other_site")
