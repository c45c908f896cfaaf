"""This module drives the system's WebKit and Firefox, through as much of Playwright's page as a `Player` needs.

Playwright drives only its own builds of these two, which it would have to download.
"""

import base64
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import ImageGrab
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection
from websockets.sync.client import connect

from bzzz.bots.levels import LADDER
from tests.browser.pages import MODULE
from tests.browser.player import Player, answer
from tests.browser.tables import set_speed
from tests.servers import PATIENCE, eventually, free_port

PHONE = (360, 740)
KEYS = {"Enter": Keys.ENTER, "Tab": Keys.TAB, "Escape": Keys.ESCAPE, "ArrowLeft": Keys.LEFT, "ArrowRight": Keys.RIGHT}
# Seconds. With a cold cache on a busy machine, compiling takes minutes.
COMPILING = 480
MIDDLE_OF_STEP = """(index) => {
  const step = document.querySelectorAll(".ladder-steps span")[index];
  step.scrollIntoView({block: "nearest"});
  const {x, y, width, height} = step.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}"""
VIEW = f"async () => (await {MODULE}('lib/api.js')).get(`api/tables/${{location.href.split('/').pop()}}`)"

# As in Playwright, a script is an expression or a function of one argument. JSON carries both ways.
EVALUATE = """(async () => {{
  try {{
    const found = ({script});
    return JSON.stringify({{value: await (typeof found === "function" ? found({argument}) : found)}});
  }} catch (error) {{
    return JSON.stringify({{error: `${{error}}\\n${{error.stack}}`}});
  }}
}})()"""
NOTE_ERRORS = """() => {
  const errors = (window.errors = []), log = console.error;
  console.error = (...parts) => (errors.push(parts.join(" ")), log(...parts));
  addEventListener("error", (event) => errors.push(event.message));
  addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
}"""

# It is to talk to no host but the one that it is sent to.
FIREFOX_PREFERENCES = {
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "media.gmp-manager.updateEnabled": False,
    "dom.push.connection.enabled": False,
    "intl.accept_languages": "en",
    "ui.prefersReducedMotion": 1,
    "ui.useOverlayScrollbars": 1,
}


class Page:
    """Offers Playwright's `evaluate`, `goto`, `mouse.click`, `keyboard.press`, `screenshot` and viewport."""

    def __init__(self):
        self.mouse = SimpleNamespace(click=lambda x, y: self._click(round(x), round(y)))
        self.keyboard = SimpleNamespace(press=lambda key: self._press(KEYS.get(key, key)))

    def evaluate(self, script, argument=None):
        outcome = json.loads(self._run(EVALUATE.format(script=script, argument=json.dumps(argument))))
        assert "error" not in outcome, outcome["error"]
        return outcome.get("value")

    def goto(self, url):
        self._navigate(url)
        self.evaluate(NOTE_ERRORS)

    @property
    def errors(self):
        """Returns what the page has thrown, or logged as an error, since it loaded."""
        return self.evaluate("window.errors ?? []")

    @property
    def viewport_size(self):
        return self.evaluate("({width: innerWidth, height: innerHeight})")


class _WebKitPage(Page):
    def __init__(self, driver, display):
        super().__init__()
        self._driver, self._display = driver, display
        self.version = driver.capabilities["browserVersion"]

    def _run(self, expression):
        return self._driver.execute_script(f"return {expression}")

    def _navigate(self, url):
        self._driver.get(url)

    def _click(self, x, y):
        actions = ActionBuilder(self._driver, duration=0)
        actions.pointer_action.move_to_location(x, y).click()
        actions.perform()

    def _press(self, key):
        webdriver.ActionChains(self._driver).send_keys(key).perform()

    def set_viewport_size(self, size):
        outer, inner = self._driver.get_window_size(), self.viewport_size
        self._driver.set_window_rect(0, 0, *(size[side] + outer[side] - inner[side] for side in ("width", "height")))
        eventually(lambda: self.viewport_size == size)

    def screenshot(self, path):
        # The driver's own screenshot hangs on the table.
        self.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted, 100)))")
        window = self._driver.get_window_size()
        ImageGrab.grab((0, 0, window["width"], window["height"]), xdisplay=self._display).save(path)


class _FirefoxPage(Page):
    """Speaks WebDriver BiDi itself: Selenium would need geckodriver, which Debian does not package."""

    def __init__(self, connection):
        super().__init__()
        self._connection, self._ids = connection, count(1)
        self.version = self._send("session.new", capabilities={})["capabilities"]["browserVersion"]
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        id = next(self._ids)
        self._connection.send(json.dumps({"id": id, "method": method, "params": params}))
        while (reply := json.loads(self._connection.recv(PATIENCE))).get("id") != id:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def _run(self, expression):
        ran = self._send("script.evaluate", expression=expression, target={"context": self._context}, awaitPromise=True)
        assert ran["type"] == "success", ran
        return ran["result"]["value"]

    def _navigate(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def _perform(self, kind, *actions):
        self._send(
            "input.performActions", context=self._context, actions=[{"type": kind, "id": kind, "actions": actions}]
        )

    def _click(self, x, y):
        presses = ({"type": type, "button": 0} for type in ("pointerDown", "pointerUp"))
        self._perform("pointer", {"type": "pointerMove", "x": x, "y": y}, *presses)

    def _press(self, key):
        self._perform("key", {"type": "keyDown", "value": key}, {"type": "keyUp", "value": key})

    def set_viewport_size(self, size):
        self._send("browsingContext.setViewport", context=self._context, viewport=size)

    def screenshot(self, path):
        picture = self._send("browsingContext.captureScreenshot", context=self._context)
        Path(path).write_bytes(base64.b64decode(picture["data"]))


@contextmanager
def _running(command, **options):
    """Runs a program in a process group of its own, since a browser's children outlive it."""
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, start_new_session=True, **quiet | options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


def _wait_for_port(process, port):
    def listens():
        assert process.poll() is None, f"{process.args[0]} ended with {process.returncode}"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    eventually(listens)


def _environment(home):
    """Nothing of the user's own is read or written: no profile, no desktop and no proxy."""
    return {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8", "NO_AT_BRIDGE": "1"}


@contextmanager
def webkit(size=PHONE):
    """Yields a page in WebKitGTK, Safari's engine, on an X display of its own."""
    driver, xvfb = shutil.which("WebKitWebDriver"), shutil.which("Xvfb")
    browser = next((path for lib in ("lib", "libexec") for path in _mini_browsers(Path("/usr", lib))), None)
    if not (driver and xvfb and browser):
        pytest.skip("NO WEBKIT TEST RAN: install webkit2gtk-driver and xvfb")
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(prefix="bzzz-webkit-", ignore_cleanup_errors=True))
        screen = [xvfb, "-displayfd", "1", "-screen", "0", "1600x1300x24", "-nolisten", "tcp"]
        display = f":{int(stack.enter_context(_running(screen, stdout=subprocess.PIPE)).stdout.readline())}"
        # WebKit takes `prefers-reduced-motion` from this.
        (settings := Path(home, ".config", "gtk-3.0")).mkdir(parents=True)
        (settings / "settings.ini").write_text("[Settings]\ngtk-enable-animations=0\n", encoding="utf-8")
        # With its usual padding, the toolbar keeps the window wider than a phone.
        (settings / "gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0; }", encoding="utf-8")
        port, env = free_port(), _environment(home) | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        _wait_for_port(stack.enter_context(_running([driver, f"--port={port}"], env=env)), port)
        options = webdriver.WebKitGTKOptions()
        options.binary_location = str(browser)
        options.add_argument("--automation")
        direct = ClientConfig(
            f"http://127.0.0.1:{port}", proxy=Proxy({"proxyType": ProxyType.DIRECT}), timeout=PATIENCE
        )
        remote = webdriver.Remote(RemoteConnection(client_config=direct), options=options)
        page = _WebKitPage(stack.enter_context(remote), display)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        yield page


def _mini_browsers(folder):
    return sorted([*folder.glob("webkit*gtk-*/MiniBrowser"), *folder.glob("*/webkit*gtk-*/MiniBrowser")])


@contextmanager
def firefox(size=PHONE):
    """Yields a page in a headless Firefox with a new profile."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("NO FIREFOX TEST RAN: install firefox-esr")
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(prefix="bzzz-firefox-", ignore_cleanup_errors=True))
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in FIREFOX_PREFERENCES.items())
        Path(home, "user.js").write_text("\n".join(lines), encoding="utf-8")
        port = free_port()
        command = [program, "--headless", "--no-remote", "--profile", home, "--remote-debugging-port", str(port)]
        # A release of Firefox heeds `services.settings.server` only with this.
        env = _environment(home) | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
        _wait_for_port(stack.enter_context(_running(command, env=env)), port)
        address = f"ws://127.0.0.1:{port}/session"
        connection = connect(address, proxy=None, max_size=None, open_timeout=PATIENCE, ping_interval=None)
        page = _FirefoxPage(stack.enter_context(connection))
        page.set_viewport_size({"width": size[0], "height": size[1]})
        yield page


def play_game(page, url, bot="level:2", *, hint=False, review=False, look=lambda moment: None):
    """Plays a whole game from the home page against three of `bot`, which is on the ladder.

    `hint` asks for one and follows it, and `review` opens the review at the end. `look` is the `Player`'s.
    Gives the table's last view.
    """
    player = Player(page, look=look)
    page.goto(f"{url}/")
    eventually(lambda: player.sees(".home-play"))
    set_speed(page, "instant")
    look("home")
    page.mouse.click(*page.evaluate(MIDDLE_OF_STEP, LADDER.index(bot)))
    player.tap(".home-play > .primary")
    player.patience = COMPILING
    if hint:
        assert player.play_until("work")
        player.tap("[data-action=hint]")
        eventually(lambda: player.sees(".hinted"), COMPILING)
        look("hint")
        player.follow_hint()
    player.play_to_the_end()
    view = page.evaluate(VIEW)
    assert view["position"]["step"] == "over"
    assert [seat["bot"] for seat in view["seats"]] == [None, bot, bot, bot]
    if review:
        player.tap(answer("review"))
        eventually(lambda: player.sees(".chance-chart polyline") and player.sees(".worst-moves"), COMPILING)
        look("review")
    assert not getattr(page, "errors", None), page.errors
    return view
