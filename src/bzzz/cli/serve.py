"""`bzzz serve` runs the server. Plain `bzzz` means it too."""

import gc
import logging
import os
import re
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_network
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlsplit

import typer

from bzzz.bots import Pool
from bzzz.cli.options import Language, PoolFile
from bzzz.cli.output import print_error, print_line
from bzzz.game.errors import Refused
from bzzz.locales import text

if TYPE_CHECKING:
    from bzzz.server.launch import Running
    from bzzz.server.settings import Settings

USUAL_PORT = 8277
# On Windows, Hyper-V reserves ports by the hundred, and often many hundreds in a row.
_SPARE_PORTS = 5000
# A server that is running will do whatever these are. It cannot take on any other option.
_NOT_SETTINGS = ("port", "database", "no_browser", "language")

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
    context: typer.Context,
    host: Annotated[str, typer.Option(help="Where to listen. 0.0.0.0 opens the table to your network.")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(min=0, max=65535, show_default=str(USUAL_PORT), help="The port.")] = None,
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
    from bzzz.server import launch, network
    from bzzz.server.server import Server
    from bzzz.server.settings import Settings
    from bzzz.server.storage.database import prepare
    from bzzz.server.storage.location import locate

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
    limits, url = (max_requests, max_tables, max_sockets), locate(database)
    settings = Settings(host, root_path, public_url, proxies, push_services, pool, *limits, url)
    logging.basicConfig(format="%(asctime)s %(message)s")

    def announce(addresses: network.Addresses, first: bool) -> None:
        if first:
            own = launch.launch_url(addresses.host, addresses.port, root_path, addresses.settings.token)
            print_line(text(language, "cli.serve.ready", url=own))
            if not no_browser:
                threading.Thread(target=_open_browser, args=(own,), daemon=True).start()
        for home in addresses.reachable_at():
            print_line(text(language, "cli.serve.others", url=f"{home}/"))
        if not first and not addresses.reachable_at():
            print_line(text(language, "cli.serve.closed"))
        sys.stdout.flush()

    found = _listen_or_find(settings, port, language)
    if isinstance(found, launch.Running):
        given = (option for option in context.command.params if option.name not in _NOT_SETTINGS)
        if not found.same_options and any(context.params[each.name] not in (each.default, ()) for each in given):
            raise Refused("already_running")
        print_line(text(language, "cli.serve.running", url=found.launch_url))
        if not no_browser:
            _open_browser(found.launch_url)
        return
    with found as listener:
        if copy := prepare(url):
            print_error(text(language, "cli.serve.migrated", file=str(copy)))
        settings = replace(settings, token=launch.register(url, *listener.getsockname()[:2]))
        # Somebody who is about to play will soon want the bots and the coach, so they are compiled meanwhile.
        server = Server(settings, listener, not no_browser, announce)
        with suppress(KeyboardInterrupt):
            server.run([socket.socket(fileno=listener.detach())])


def _listen_or_find(settings: "Settings", port: int | None, language: str) -> "socket.socket | Running":
    """Takes the port, unless the database is being served already."""
    from bzzz.server import launch, network

    last = launch.last_address(settings.database)
    if last and port in (None, last[1]) and (running := launch.find_running(settings, *last)):
        return running
    # Only a port that the system denies is passed over. It is denied every time, so browsers keep their seats.
    ports = range(USUAL_PORT, USUAL_PORT + _SPARE_PORTS) if port is None else [port]
    for each in ports:
        try:
            listener = network.listen(settings.host, each)
        except Refused as refusal:
            if refusal.code == "port_in_use" and (running := launch.find_running(settings, settings.host, each)):
                return running
            if refusal.code != "port_denied":
                raise
        else:
            if each != ports[0]:
                print_error(text(language, "cli.serve.denied_port", usual=USUAL_PORT, port=each))
            return listener
    raise Refused("port_denied", port=ports[0])


def _open_browser(url: str) -> None:
    # With no display, Python would start a text browser in this very terminal.
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        webbrowser.open(url)
