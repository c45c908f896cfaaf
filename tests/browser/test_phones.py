"""What phones and tunnels do to a page."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import bzzz
from tests.browser.pages import REFUSED, insecure
from tests.browser.player import ASKED
from tests.browser.tables import BOT, OPEN, Table

pytestmark = pytest.mark.slow

KEEP_AUDIO = """window.AudioContext = class extends AudioContext {
  constructor() { super(); window.audio = this; }
}"""
TOO_MANY = {"status": 429, "content_type": "text/html", "body": "Too Many Requests"}


def test_sound_that_was_stopped_resumes_at_the_next_touch(site, visit):
    page = visit(site.url, "phone")
    page.add_init_script(KEEP_AUDIO)
    Table.open(site, ["Ana", "Luis", "Marta"]).show(page)
    page.tap(".round-sign")
    page.tap(".die.target >> nth=0")
    page.wait_for_function("() => window.audio?.state === 'running'")
    expect(page.locator(".game[data-turn][data-step=propose]")).to_be_visible()
    page.evaluate("audio.suspend()")
    page.tap(".round-sign")
    page.wait_for_function("() => audio.state === 'running'")


def test_a_browser_that_cannot_notify_says_so(site, visit):
    page = Table.open(site, ["Ana", OPEN, OPEN]).show(visit(insecure(site.url), "phone"))
    expect(page.get_by_text("This browser cannot notify you here.")).to_be_visible()


def test_a_cold_table_has_few_requests_in_flight(site, visit):
    table = Table.open(site, ["Ana", BOT, BOT])
    page, held, most = visit(f"{site.url}/healthz", allow=["status of 404"]), [], 0
    page.route("**/static/**", lambda route: held.append(route))
    page.goto(f"{site.url}/t/{table.id}", wait_until="commit")
    while not page.locator(".game").count():
        # Whatever the page can ask for without an answer, it has by now.
        page.wait_for_timeout(50)
        most = max(most, len(held))
        for _ in range(len(held)):
            held.pop(0).continue_()
    # Six modules, and the table's stylesheets.
    assert most <= 16


@pytest.mark.parametrize(
    "refused", ["app.js", "base.css", "locales/en.json", "table/turn.js", "styles/meadow.css", "/ruleset", "/claim"]
)
def test_a_guest_gets_their_seat_although_a_full_tunnel_refuses_a_request(site, visit, refused):
    table = Table.open(site, ["Ana", "Luis", "Marta"])
    secret = table.ask("POST", "/links", {})["secret"]
    page, refusals = visit(f"{site.url}/healthz", allow=[REFUSED, "Refused to apply style"]), []
    page.route(re.compile(f"{refused}$"), lambda route: refusals.append(route.fulfill(**TOO_MANY)), times=1)
    page.goto(f"{site.url}/t/{table.id}#seat={secret}", wait_until="commit")
    expect(page.locator(ASKED)).to_be_visible()
    expect(page.locator(".meadow")).to_have_css("display", "grid")
    expect(page.locator("body")).to_have_css("margin", "0px")
    assert refusals


def test_no_module_awaits_at_its_top():
    """Safari runs the importers of such a module too early when several imports are under way."""
    modules = (Path(bzzz.__file__).parent / "client").rglob("*.js")
    top = re.compile(r"^(?:await|(?:export )?(?:const|let) [^=;]+= await) ", re.MULTILINE)
    assert [module.name for module in modules if top.search(module.read_text(encoding="utf-8"))] == []
