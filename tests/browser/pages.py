"""This module starts a real Chromium as each kind of device, and has the checks that every page must pass."""

import json
import re
import shutil
from urllib.parse import urlsplit

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

PATIENCE_MS = 240_000  # the workers have a low priority, so other tests can slow a review twenty times
expect.set_options(timeout=PATIENCE_MS)

# Browsers trust 127.0.0.1 as they do https. Under this name it is plain http, as on a home network.
INSECURE_HOST = "table.test"

# This page of the site starts no client, so a test can fill a device's storage there at little cost.
BLANK = "/version.txt"
# In a page's script, this imports one of the client's modules, as in `await MODULE("lib/i18n.js")`.
MODULE = "((name) => import(new URL(name, document.querySelector('script[src]').src)))"
_STORAGE_PREFIX = "`bzzz:${new URL('.', document.baseURI).pathname}`"

# Chromium would draw its own toolbar for every device, at a second each. This list replaces Playwright's.
UNWANTED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,"
    "SpareRendererForSitePerProcess,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,DestroyProfileOnBrowserClose,"
    "PaintHolding,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,PreconnectToSearch,LensOverlay,AimEnabled"
)
FLAGS = [
    f"--disable-features={UNWANTED_FEATURES}",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]

DEVICES = {
    "phone": {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True},
    "tablet": {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True},
    "desktop": {"viewport": {"width": 1440, "height": 900}},
}

NO_REACTION_TIME = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(":root { --reaction: 0ms }");
  document.adoptedStyleSheets = [sheet];
}"""

# What Chromium itself logs when the network is down, or a request is refused.
NETWORK_DOWN = r"net::ERR_|WebSocket connection to|status of 50[234]"
REFUSED = r"status of 4\d\d"

# axe-core leaves that rule off by default. People who dictate name a control by the words that they see on it.
AXE_OPTIONS = {
    "resultTypes": ["violations"],
    "preload": False,
    "rules": {"label-content-name-mismatch": {"enabled": True}},
}

SMALL_TARGETS = """() => [...(document.querySelector("dialog:modal") ?? document).querySelectorAll(
    "button, a[href], select, summary, input, [role=button]")]
  .filter((control) => control.checkVisibility({visibilityProperty: true}) && !control.closest("[inert]"))
  .filter((control) => !(control.matches("a") && getComputedStyle(control).display === "inline"))
  .map((control) => control.closest("label") ?? control)
  .filter((target) => !target.closest(".sr-only"))
  .map((target) => [target, target.getBoundingClientRect()])
  .filter(([, box]) => Math.min(box.width, box.height) < 43.5)
  .map(([target, box]) => `${box.width} x ${box.height}: ${target.outerHTML.slice(0, 120)}`)"""


def chromium_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def launch(playwright):
    """Starts the Chromium on PATH, or else Playwright's own."""
    return playwright.chromium.launch(executable_path=chromium_path(), args=FLAGS)


def store(page, name, value):
    """Puts a value in the device's storage, as another tab would."""
    script = f"""([name, json]) => {{
      localStorage.setItem({_STORAGE_PREFIX} + name, json);
      dispatchEvent(new Event("storage"));
    }}"""
    page.evaluate(script, [name, json.dumps(value)])


def stored(page, name):
    return page.evaluate(f"(name) => JSON.parse(localStorage.getItem({_STORAGE_PREFIX} + name))", name)


def insecure(url):
    return url.replace("127.0.0.1", INSECURE_HOST)


class Device:
    """A device is one person's browser, with storage of its own, which notes whatever goes wrong in its pages.

    A `hasty` one may press a control the moment that it appears, as no person can.
    """

    def __init__(self, browser, url, kind, language, allow, hasty=True, **options):
        self.context = browser.new_context(**DEVICES[kind], locale=language, **{"reduced_motion": "reduce", **options})
        self.context.set_default_timeout(PATIENCE_MS)
        if hasty:
            self.context.add_init_script(NO_REACTION_TIME)
        self.problems = []
        self._host = urlsplit(url).netloc
        self._allowed = [re.compile(pattern) for pattern in allow]
        self.context.on("console", self._note_message)
        self.context.on("weberror", lambda error: self._note(f"uncaught: {error.error.stack or error.error}"))
        self.context.on("request", lambda request: self._check_host(request.url))
        self.context.on("page", lambda page: page.on("websocket", lambda socket: self._check_host(socket.url)))

    def _note_message(self, message):
        # A browser asks for this icon by itself on a page that is not the client's.
        if message.type == "error" and not message.location["url"].endswith("/favicon.ico"):
            self._note(f"{message.text} at {message.location['url']}")

    def _note(self, problem):
        if not any(pattern.search(problem) for pattern in self._allowed):
            self.problems.append(problem)

    def _check_host(self, url):
        address = urlsplit(url)
        if address.scheme not in ("blob", "data") and address.netloc != self._host:
            self.problems.append(f"request to another host: {url}")


class Inspector:
    """As a `Player`'s `look`, this holds the screen to `assert_accessible` the first time that each moment comes."""

    def __init__(self, page):
        self.page = page
        self.seen = set()

    def __call__(self, moment):
        if moment not in self.seen:
            self.seen.add(moment)
            assert_accessible(self.page)


def assert_accessible(page):
    """Asserts that there is no axe-core violation, no target under 44 px, and nothing that scrolls sideways."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    violations = page.evaluate("(options) => axe.run(options).then((all) => all.violations)", AXE_OPTIONS)
    found = [f"{rule['id']}: {node['html']}\n{node['failureSummary']}" for rule in violations for node in rule["nodes"]]
    assert not found, "\n\n".join(found)
    small = page.evaluate(SMALL_TARGETS)
    assert not small, "targets under 44 px:\n" + "\n".join(small)
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"], f"the page is {width} px wide, and scrolls sideways"
