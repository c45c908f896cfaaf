"""How a server is set up."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network

import sqlalchemy as sa

from bzzz.bots import Pool
from bzzz.tables.seating import BUILT_IN


@dataclass(frozen=True)
class Settings:
    """These are the options of `bzzz serve`, with its database and the launch token that is kept there.

    `root_path` and `public_url` have no final slash. The limits are for one address, and 0 lifts them. The `repr` holds
    only the options, and tells whether two servers were given the same.
    """

    host: str
    root_path: str
    public_url: str
    proxies: tuple[IPv4Network | IPv6Network, ...]
    push_services: tuple[str, ...]
    pool: Pool
    max_requests: int
    max_tables: int
    max_sockets: int
    database: sa.URL = field(repr=False)
    token: str = field(default="", repr=False)

    @property
    def bots(self) -> tuple[str, ...]:
        """Returns the names of the bots that a request may seat."""
        return (*BUILT_IN, *self.pool.names)

    @property
    def behind_proxy(self) -> bool:
        return bool(self.root_path or self.public_url or self.proxies)
