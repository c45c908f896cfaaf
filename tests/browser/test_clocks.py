"""Nobody's clock runs while their screen keeps them from moving."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.browser.layout import assert_well_laid_out
from tests.browser.pages import BLANK, MODULE, NETWORK_DOWN
from tests.browser.player import ASKED, SKIP
from tests.browser.tables import BOT, OPEN, Table
from tests.server.storing import backdate
from tests.servers import Server

pytestmark = pytest.mark.slow

# A frame then takes minutes, so only the clock can end a playback.
SLOW_DOWN = f"async () => {{ (await {MODULE}('table/playback.js')).PACES.instant = 1000; }}"


def test_the_clock_waits_for_playback_and_playback_never_outlasts_what_the_server_granted(site, visit):
    table = Table.open(site, ["Ana", BOT, BOT, BOT, BOT], clock=600)
    table.play_until("work")
    page, delays = visit(site.url + BLANK, "phone", allow=[NETWORK_DOWN]), []
    page.on("request", lambda request: request.url.endswith("/delay") and delays.append(request.post_data_json))
    table.show(page, query="?learn")
    expect(page.locator(ASKED)).to_be_visible()
    page.evaluate(SLOW_DOWN)

    def expect_next_turn():
        expect(page.locator(f'{ASKED}[data-turn*=":{table.view()["prompt"]}:"]')).to_be_visible(timeout=25_000)

    with page.expect_response("**/delay"):
        table.play()
        moved_at = time.time()
    assert table.view()["deadline"] > moved_at + 600 + 15
    expect(page.locator("[data-animating]").get_by_role("timer")).to_have_text("10:00")
    expect(page.locator(".mat:has(.mat-clock)")).to_contain_text(["Ana"])
    page.tap(SKIP)
    expect_next_turn()
    assert_well_laid_out(page)

    def ask_for_less(route):
        route.continue_(post_data=route.request.post_data_json | {"seconds": 1})

    for handler in (ask_for_less, lambda route: route.abort()):
        page.route("**/delay", handler, times=1)
        table.play()
        expect_next_turn()
    assert len({delay["prompt"] for delay in delays}) == len(delays) == 3

    page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    table.play()
    expect_next_turn()
    assert len(delays) == 3


def test_the_clock_counts_down_and_the_table_says_when_it_ran_out(tmp_path, visit):
    with Server(tmp_path) as server:
        table = Table.open(server, ["Ana", OPEN, OPEN], clock=600)
        keys = table.key, table.join("Luis"), table.join("Marta")
        # Up to her part in the first proposal, after which somebody else is to move.
        while (position := table.position())["to_move"] != [0] or position["step"] == "assign":
            table.play(keys[position["to_move"][0]])
        page = table.show(visit(server.url + BLANK, "phone", allow=[NETWORK_DOWN]))
        expect(page.get_by_role("timer")).to_have_text(re.compile(r"9:\d\d"))
        backdate(server, table.id, 600)
        expect(page.locator(".toasts")).to_contain_text("Ana, your time ran out")
        expect(page.locator(".mats li").first).to_contain_text("timed out")
        for key in keys[1:]:  # or the host would be offered a bot for them instead
            table.ask("GET", key=key)
        expect(page.locator(".prompt-bar")).to_contain_text("Time ran out for Ana")
        expect(page.get_by_role("log")).to_contain_text("Time ran out.")
        page.close()
