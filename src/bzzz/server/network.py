"""Where the server listens, and the addresses at which other devices can reach it."""

import errno
import socket
import sys
from ipaddress import IPv4Address

import ifaddr

from bzzz.game.errors import Refused

EVERYWHERE = "0.0.0.0"
_BACKLOG = 2048
# Containers, virtual machines and private tunnels, which a phone on the Wi-Fi is not part of.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "virtual", "vmnet", "vmware", "vbox", "tun", "tailscale", "wg")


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
    """This machine's addresses, that of its home network most likely first."""
    found = [
        (any(word in adapter.nice_name.lower() for word in _VIRTUAL), IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    found.sort(key=lambda pair: (pair[0], not pair[1].is_private, not str(pair[1]).startswith("192.168.")))
    return [str(address) for _, address in found if not (address.is_loopback or address.is_link_local)]


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def allow_many_sockets() -> None:
    """The usual limit, 256 or 1024 open files, is far below what the system allows."""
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
