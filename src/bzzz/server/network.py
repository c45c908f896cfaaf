"""Where the server listens, and the addresses at which other devices can reach it."""

import errno
import socket
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from ipaddress import IPv4Address

import ifaddr

from bzzz.game.errors import Refused
from bzzz.server.client_info import ClientInfo, host_of, is_loopback
from bzzz.server.settings import Settings

_EVERYWHERE = ("0.0.0.0", "::")
_BACKLOG = 2048
# A phone on the Wi-Fi is not part of the networks of containers, virtual machines and private tunnels.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "virtual", "vmnet", "vmware", "vbox", "tun", "tailscale", "wg")


@dataclass
class Addresses:
    """Knows where a server listens and how others reach it. `rebind` makes the server listen on another host."""

    settings: Settings
    host: str
    port: int
    rebind: Callable[[str], Awaitable[None]]

    def may_switch(self, client: ClientInfo) -> bool:
        return client.owner and not self.settings.behind_proxy

    def can_open(self, client: ClientInfo) -> bool:
        return self.may_switch(client) and self.host not in _EVERYWHERE

    def can_close(self, client: ClientInfo) -> bool:
        return self.may_switch(client) and self.host in _EVERYWHERE

    async def open(self) -> None:
        """Lets the machine's networks reach the server."""
        if not home_addresses():
            raise Refused("no_network")
        await self.rebind("::" if ":" in self.host else "0.0.0.0")

    async def close(self) -> None:
        """Lets only this machine reach the server."""
        await self.rebind(own_host(self.settings.host))

    def reachable_at(self, client: ClientInfo | None = None) -> list[str]:
        """Returns the home page's addresses for other devices, the best first. None is `localhost` or ends in `/`."""
        if self.settings.public_url:
            return [self.settings.public_url]
        if client and not is_loopback(host_of(client.origin) or "localhost"):
            origins = [client.origin]
        else:
            hosts = home_addresses() if self.host in _EVERYWHERE else [self.host]
            origins = [url_of(host, self.port) for host in hosts if not is_loopback(host)]
        return [origin + self.settings.root_path for origin in origins]

    def home_url(self, client: ClientInfo) -> str:
        return next(iter(self.reachable_at(client)), client.origin + self.settings.root_path)

    def table_url(self, client: ClientInfo, table_id: str) -> str:
        return f"{self.home_url(client)}/t/{table_id}"


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, backlog=_BACKLOG, dualstack_ipv6=both)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refused("port_in_use", port=port) from None
        if error.errno in (errno.EACCES, errno.EPERM):
            raise Refused("port_denied", port=port) from None
        raise Refused("no_such_address", host=host) from None
    except (TypeError, UnicodeError):
        raise Refused("no_such_address", host=host) from None


def home_addresses() -> list[str]:
    """Returns this machine's addresses, with the likeliest to be its home network's first."""
    found = [
        (any(word in adapter.nice_name.lower() for word in _VIRTUAL), IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    found.sort(key=lambda pair: (pair[0], not pair[1].is_private, not str(pair[1]).startswith("192.168.")))
    return [str(address) for _, address in found if not (address.is_loopback or address.is_link_local)]


def own_host(host: str) -> str:
    """Returns the address at which this machine reaches a server that listens on `host`."""
    return "127.0.0.1" if host in _EVERYWHERE else host


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def allow_many_sockets() -> None:
    """Raises the limit on open files, which at 256 or 1024 is usually far below what the system allows."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (65_536, 10_240, hard):
            if 0 < soft < wanted and (wanted <= hard or hard == resource.RLIM_INFINITY):
                try:
                    return resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                except (OSError, ValueError):
                    continue
    return None
