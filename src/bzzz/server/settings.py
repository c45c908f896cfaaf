"""How a server is set up."""

from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network

from bzzz.bots import Pool
from bzzz.tables.seating import BUILT_IN


@dataclass(frozen=True)
class Settings:
    """`root_path` and `public_url` have no final slash. The limits are for one address, and 0 lifts them."""

    root_path: str
    public_url: str
    proxies: tuple[IPv4Network | IPv6Network, ...]
    max_requests: int
    max_tables: int
    max_sockets: int
    push_services: tuple[str, ...]
    pool: Pool

    @property
    def bots(self) -> tuple[str, ...]:
        """The only names that a request may give."""
        return (*BUILT_IN, *self.pool.names)

    @property
    def behind_proxy(self) -> bool:
        return bool(self.root_path or self.public_url or self.proxies)
