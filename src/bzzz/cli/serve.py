"""`bzzz serve`, which plain `bzzz` means too."""

import gc
import logging
import os
import re
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from ipaddress import ip_network
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlsplit

import typer

from bzzz import BzzzError
from bzzz.bots import Pool
from bzzz.cli.options import Language, PoolFile
from bzzz.cli.output import complain, tell
from bzzz.locales import system_error, text

if TYPE_CHECKING:
    from sqlalchemy import URL

USUAL_PORT = 8277
# On Windows, Hyper-V reserves ports by the hundred, and often many hundreds in a row.
_SPARE_PORTS = 5000
_PORT_NOTICES = {"port_in_use": "cli.serve.other_port", "port_denied": "cli.serve.denied_port"}

Database = Annotated[
    str,
    typer.Option(
        metavar="URL",
        envvar="BZZZ_DATABASE",
        show_default="SQLite in your data folder",
        help="sqlite:///FILE, a file's path, or postgresql://USER:PASSWORD@HOST/NAME.",
    ),
]


def _root_path(given: str) -> str:
    path = "/".join(["", *filter(None, given.split("/"))])
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", path, re.ASCII):
        raise typer.BadParameter("expected a path such as /games/bzzz, of letters, digits and . _ ~ -")
    return path


def _public_url(given: str) -> str:
    with suppress(ValueError):
        url = urlsplit(given)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and not (url.query or url.fragment):
            usual = ":443" if url.scheme == "https" else ":80"
            return f"{url.scheme}://{url.netloc.lower().removesuffix(usual)}{_root_path(url.path)}"
    if given:
        raise typer.BadParameter("expected an address such as https://example.org/games/bzzz")
    return ""


def _limit(what: str) -> Any:
    return typer.Option(min=0, rich_help_panel="Limits for one address (0 lifts them)", help=what)


def command(
    host: Annotated[str, typer.Option(help="Where to listen. 0.0.0.0 opens the table to your network.")] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, show_default=f"{USUAL_PORT}, or the next free", help="The port.")
    ] = None,
    database: Database = "",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the browser.")] = False,
    public_url: Annotated[
        str, typer.Option(metavar="URL", callback=_public_url, help="The address that a proxy or tunnel gives it.")
    ] = "",
    root_path: Annotated[
        str, typer.Option(metavar="PATH", callback=_root_path, help="The sub-path under which a proxy serves it.")
    ] = "",
    proxy: Annotated[
        list[str] | None,
        typer.Option(metavar="NETWORK", help="A proxy on another machine, whose X-Forwarded-For is believed."),
    ] = None,
    push_service: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="A push service that the server may post to, besides the browsers' own."),
    ] = None,
    pool_file: PoolFile = None,
    max_requests: Annotated[int, _limit("Requests a second.")] = 150,
    max_tables: Annotated[int, _limit("New tables an hour.")] = 200,
    max_sockets: Annotated[int, _limit("Open sockets and long polls.")] = 300,
    language: Language = "",
) -> None:
    """Start the table, and open it in your browser."""
    gc.disable()  # importing makes little garbage, and looking for it would delay the first page
    from bzzz.server import network
    from bzzz.server.server import Server
    from bzzz.server.services import Services
    from bzzz.server.settings import Settings

    gc.freeze()
    gc.enable()

    try:
        proxies = tuple(ip_network(each, strict=False) for each in proxy or ())
    except ValueError:
        raise typer.BadParameter("expected an address or a network such as 10.0.0.0/8", param_hint="--proxy") from None
    addresses = (urlsplit(_public_url(each)) for each in push_service or ())
    push_services = tuple(f"{address.scheme}://{address.netloc}" for address in addresses)
    root_path = root_path or urlsplit(public_url).path
    if public_url and not urlsplit(public_url).path:
        public_url += root_path
    pool = Pool.load(pool_file) if pool_file else Pool()
    logging.basicConfig(format="%(asctime)s %(message)s")

    def announce(services: Services, first: bool) -> None:
        if first:
            own = network.url_of("127.0.0.1" if services.listens_everywhere else services.host, services.port)
            own += f"{root_path}/"
            tell(text(language, "cli.serve.ready", url=own))
            if not no_browser:
                threading.Thread(target=_open_browser, args=(own,), daemon=True).start()
        for url in services.reachable_at():
            tell(text(language, "cli.serve.others", url=f"{url}/"))
        sys.stdout.flush()

    with _listen(host, port, language) as listener:
        settings = Settings(root_path, public_url, proxies, max_requests, max_tables, max_sockets, push_services, pool)
        # Somebody who is about to play will soon want the bots and the coach, so they are compiled meanwhile.
        server = Server(settings, _prepared(database, language), listener, not no_browser, announce)
        with suppress(KeyboardInterrupt):
            server.run([socket.socket(fileno=listener.detach())])


def _listen(host: str, port: int | None, language: str) -> socket.socket:
    from bzzz.server.network import listen

    if port is not None:
        return listen(host, port)
    notice = None
    for spare in range(USUAL_PORT, USUAL_PORT + _SPARE_PORTS):
        try:
            listener = listen(host, spare)
        except BzzzError as error:
            if error.code not in _PORT_NOTICES:
                raise
            notice = notice or _PORT_NOTICES[error.code]
        else:
            if notice:
                complain(text(language, notice, usual=USUAL_PORT, port=spare))
            return listener
    return listen(host, USUAL_PORT)


def _prepared(given: str, language: str) -> "URL":
    from bzzz.server.storage import database, location

    url = location.locate(given or location.default_file())
    try:
        database.prepare(url)
    except OSError as error:
        if given:
            raise
        wanted, url = location.name_of(url), location.locate(location.spare_file())
        database.prepare(url)
        cause = system_error(error)
        complain(text(language, "cli.serve.spare_folder", wanted=wanted, cause=cause, file=location.name_of(url)))
    return url


def _open_browser(url: str) -> None:
    # With no display, Python would start a text browser in this very terminal.
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        webbrowser.open(url)
