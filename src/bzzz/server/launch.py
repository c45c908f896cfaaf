"""The launch token, which tells a server's owner from everybody else, and lets a second `bzzz` recognise the first.

It is kept in the database, so it outlasts a restart, and only those who may read every game can learn it.
"""

import hmac
import json
import secrets
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple

import sqlalchemy as sa

from bzzz.game.errors import Refused
from bzzz.server import network
from bzzz.server.settings import Settings
from bzzz.server.storage import database, schema
from bzzz.server.storage.location import file_of

_TOKEN, _ADDRESS = schema.LAUNCH_SETTINGS
# A server that is starting holds its port for a while before it answers.
_ANSWER_SECONDS = 10
# Windows would take two seconds to report that nothing listens.
_CONNECT_SECONDS = 0.2


class Running(NamedTuple):
    """This describes a server that has proved that it serves our database."""

    launch_url: str
    same_options: bool


def launch_url(host: str, port: int, root_path: str, token: str) -> str:
    """Returns the address that makes a browser on this machine the owner's."""
    return f"{network.url_of(network.own_host(host), port)}{root_path}/launch?token={token}"


def register(url: sa.URL, host: str, port: int) -> str:
    """Records where the database is served, and returns the token, which it makes on first use."""
    token, rows = secrets.token_hex(24), schema.settings
    # A damaged page must not keep the server from starting. The token then lasts only until it stops.
    with suppress(database.Damaged), database.transaction(url) as connection:
        for name, value in ((_TOKEN, token), (_ADDRESS, "")):
            database.insert_new(connection, rows, {"name": name, "value": value})
        connection.execute(rows.update().where(rows.c.name == _ADDRESS), {"value": f"{host} {port}"})
        token = connection.execute(sa.select(rows.c.value).where(rows.c.name == _TOKEN)).scalar_one()
    return token


def last_address(url: sa.URL) -> tuple[str, int] | None:
    """Returns the host and port at which an SQLite file was last served. PostgreSQL may be served from elsewhere."""
    if file_of(url) and (address := _stored(url, _ADDRESS)):
        host, _, port = address.partition(" ")
        return host, int(port)
    return None


def proofs(settings: Settings, token: str, port: int, challenge: str) -> dict[str, str]:
    """Returns signatures that show, to another holder of the token, which database is served here and how.

    The port is signed so that nothing can pass on another server's answer, and the file because a copy has its token.
    """
    file = file_of(settings.database)
    facts = {"database": file and file.resolve(), "options": settings}
    return {
        name: hmac.digest(token.encode(), ascii((challenge, port, fact)).encode(), "sha256").hex()
        for name, fact in facts.items()
    }


def find_running(settings: Settings, host: str, port: int) -> Running | None:
    """Asks whatever listens there to prove that it serves our database. The token is never sent to it."""
    challenge = secrets.token_hex(16)
    try:
        with closing(HTTPConnection(network.own_host(host), port, _CONNECT_SECONDS)) as connection:
            connection.request("GET", f"/launch/{challenge}")
            connection.sock.settimeout(_ANSWER_SECONDS)
            answer = json.loads(connection.getresponse().read(500))
    except (OSError, HTTPException, ValueError):
        return None
    token = _stored(settings.database, _TOKEN)
    if not token or not isinstance(answer, dict):
        return None
    expected = proofs(settings, token, port, challenge)
    if answer.get("database") != expected["database"]:
        return None
    return Running(launch_url(host, port, "", token), answer == expected)


def _stored(url: sa.URL, name: str) -> str | None:
    value: str | None = None
    with suppress(Refused), database.reading(url) as connection:
        value = connection.scalar(sa.select(schema.settings.c.value).where(schema.settings.c.name == name))
    return value
