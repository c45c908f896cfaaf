"""These functions reach the table service of a page that is on the site."""

import os
import signal
import subprocess
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

from tests.browser.devices import until
from tests.browser.pages import DEVICES, FLAGS, MODULE, PATIENCE_MS, chromium_path
from tests.browser.player import Player
from tests.browser.tables import BOT, set_speed, short
from tests.servers import eventually

REQUEST = f"""async ([method, path, body, id]) => {{
  const key = (await {MODULE}("lobby/savedGames.js")).keyFor(id);
  return (await {MODULE}("lib/api.js")).request(method, path, body ?? undefined, {{key}});
}}"""
OPEN_TABLE = f"""async (table) => {{
  const id = await (await {MODULE}("lobby/seatRequests.js")).createTable(table);
  (await {MODULE}("lib/router.js")).navigate(`t/${{id}}`);
  return id;
}}"""


def table_id(page):
    return parse_qs(urlsplit(page.evaluate("location.href")).query)["page"][0].removeprefix("t/")


def ask(page, route="", method="GET", body=None, id=None):
    """Asks about the table that the page is at, or about the one with this id."""
    id = id or table_id(page)
    return page.evaluate(REQUEST, [method, f"api/tables/{id}{route}", body, id])


def sit(page, seats=("Ana", BOT, BOT), ruleset=None):
    """Takes a page from the home page to a new table, and returns its player once they are asked."""
    page.wait_for_selector(".home-play")
    set_speed(page, "instant")
    seats = [{"name": seat} if isinstance(seat, str) else seat for seat in seats]
    page.evaluate(OPEN_TABLE, {"seats": seats, "ruleset": ruleset or short(3), "hints": True})
    player = Player(page)
    assert player.wait()
    return player


def wait_until_kept(page):
    """Waits until the page no longer needs the network."""
    until(page, lambda: page.evaluate("Boolean(navigator.serviceWorker.controller)"))


@contextmanager
def own_chromium(playwright_chromium, profile):
    """Yields the DevTools address of a Chromium that keeps its data in this folder, and is killed afterwards."""
    (announced := profile / "DevToolsActivePort").unlink(missing_ok=True)
    own = ["--headless", "--no-sandbox", "--remote-debugging-port=0", f"--user-data-dir={profile}", "--lang=en"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    command = [chromium_path() or playwright_chromium.executable_path, *FLAGS, *own, "about:blank"]
    with subprocess.Popen(command, start_new_session=True, **quiet) as process:
        try:
            port = eventually(lambda: announced.exists() and announced.read_text(encoding="ascii").split())[0]
            yield f"http://127.0.0.1:{port}"
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def killed_afterwards(playwright_chromium, profile):
    """Yields a page of such a Chromium."""
    with own_chromium(playwright_chromium, profile) as address:
        context = playwright_chromium.connect_over_cdp(address).contexts[0]
        context.set_default_timeout(PATIENCE_MS)
        page = context.pages[0]
        page.set_viewport_size(DEVICES["phone"]["viewport"])
        page.emulate_media(reduced_motion="reduce")
        yield page
