"""These tests cover what phones and tunnels do to a page."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import BLANK, MODULE, REFUSED, insecure
from tests.browser.player import ASKED
from tests.browser.tables import BOT, OPEN, Table

pytestmark = pytest.mark.slow

KEEP_AUDIO = """window.AudioContext = class extends AudioContext {
  constructor() { super(); window.audio = this; }
}"""
FETCHED = """() => performance.getEntriesByType("resource")
  .filter(({name, transferSize}) => name.includes("/static/") && transferSize > 0).map((entry) => entry.toJSON())"""
TOO_MANY = {"status": 429, "content_type": "text/html", "body": "Too Many Requests"}


def test_sound_that_was_stopped_resumes_at_the_next_touch(site, visit):
    page = visit(site.url + BLANK, "phone")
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
    page = Table.open(site, ["Ana", OPEN, OPEN]).show(visit(insecure(site.url) + BLANK, "phone"))
    expect(page.get_by_text("This browser cannot notify you here.")).to_be_visible()


def test_a_first_visit_asks_for_each_file_once_and_for_only_a_few_at_a_time(site, visit):
    table = Table.open(site, ["Ana", BOT, BOT])
    page = visit(site.url + BLANK)
    page.add_init_script("performance.setResourceTimingBufferSize(2000)")
    table.show(page)
    for path, selector in {"workshop": ".editor-board svg", "replay": ".drop", "./": ".home"}.items():
        page.evaluate(f"async (path) => (await {MODULE}('lib/router.js')).navigate(path)", path)
        page.wait_for_selector(selector)
    fetched = page.evaluate(FETCHED)
    names = [each["name"] for each in fetched]
    assert len(set(names)) == len(names) > 100
    # A module that the browser asked for by itself would not be asked for again after a refusal.
    assert [each["name"].split("/")[-1] for each in fetched if each["initiatorType"] == "script"] == ["boot.js"]
    in_flight = [
        sum(other["startTime"] <= each["startTime"] < other["responseEnd"] for other in fetched) for each in fetched
    ]
    assert max(in_flight) <= 10


def test_a_guest_gets_their_seat_with_no_reload_although_a_full_tunnel_refuses_requests(site, visit):
    table = Table.open(site, ["Ana", "Luis", "Marta"])
    secret = table.ask("POST", "/links", {})["secret"]
    page, refusals, loads = visit(site.url + BLANK, allow=[REFUSED, "Refused to apply style"]), [], []
    refused = ["app.js", "style.css", "locales/en.json", "table/turn.js", "pieces.svg", "/ruleset.*", "/claim"]
    for name in refused:
        page.route(re.compile(f"{name}$"), lambda route: refusals.append(route.fulfill(**TOO_MANY)), times=1)
    page.on("request", lambda request: request.is_navigation_request() and loads.append(request))
    page.goto(f"{site.url}/t/{table.id}#seat={secret}", wait_until="commit")
    expect(page.locator(ASKED)).to_be_visible()
    expect(page.locator(".meadow")).to_have_css("display", "grid")
    assert (len(refusals), len(loads)) == (len(refused), 1)
