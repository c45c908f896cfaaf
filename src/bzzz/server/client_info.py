"""Who a request is from, as far as can be told. A proxy or a tunnel makes everybody come from the loopback address."""

from collections.abc import Mapping
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.types import Scope

from bzzz.game.errors import Refused
from bzzz.server.settings import Settings

_PROXY_HEADERS = {"forwarded", "via", "x-real-ip", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto"}
# No stranger can register such a name, and so point one at this machine.
_PRIVATE_SUFFIXES = (".localhost", ".local", ".lan", ".internal", ".home.arpa", ".test", ".example")


class ClientInfo(NamedTuple):
    # What the limits count against; None for the server's own machine, which they spare.
    address: str | None
    # On the server's own machine, beyond doubt.
    local: bool
    # The scheme, host and port that it asked for.
    origin: str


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


def identify(scope: Scope, headers: Mapping[str, str], settings: Settings) -> ClientInfo:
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
    own = is_loopback(peer) and not forwarded and not settings.behind_proxy
    origin = f"{scheme}://{host.lower()}"
    return ClientInfo(None if own else _rate_limit_key(address), own and is_loopback(host_of(origin)), origin)


def _is_proxy(peer: str, settings: Settings) -> bool:
    address = _ip(peer)
    return address is not None and (address.is_loopback or any(address in proxy for proxy in settings.proxies))


def _rate_limit_key(peer: str) -> str:
    """One subscriber has a whole /64."""
    address = _ip(peer)
    return str(ip_network((int(address), 64), strict=False) if address and address.version == 6 else address or peer)


def check_host(headers: Mapping[str, str], settings: Settings) -> None:
    """Another site could otherwise point a name of its own at this machine, and pass for our page."""
    host = host_of("//" + headers.get("host", ""))
    if _ip(host) or "." not in host or host.endswith(_PRIVATE_SUFFIXES):
        return
    if host != host_of(settings.public_url) if settings.public_url else not settings.behind_proxy:
        raise Refused("unknown_host", host=host[:100])


def check_site(headers: Mapping[str, str], client: ClientInfo, settings: Settings) -> None:
    """Browsers say which page a request comes from, and the page cannot make them lie."""
    site, origin = headers.get("sec-fetch-site"), headers.get("origin", "").lower()
    if site in ("same-origin", "none") or (site is None and not origin):
        return
    page, asked = origin.partition("://")[2], client.origin.partition("://")[2]
    ours = page == asked or f"{settings.public_url.lower()}/".startswith(f"{origin}/")
    # nginx's `$host` leaves out the port.
    ours |= client.address is not None and host_of(origin) == asked
    if site is not None or not page or not ours:
        raise Refused("other_site")
