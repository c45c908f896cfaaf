"""The site says plainly what keeps it from working, and goes on once that has passed."""

import pytest
from playwright.sync_api import expect

from tests.browser.devices import assert_fits
from tests.browser.pages import MODULE
from tests.browser.player import Player
from tests.browser.site.visits import ask, sit
from tests.browser.tables import press

pytestmark = pytest.mark.slow

USE_UP_ROOM = f"""async () => {{
  const {{remember}} = await {MODULE}("engine/shown.js");
  for (let size = 2 ** 19; size > 8; size /= 2)
    await remember(`${{size}}`, Uint8Array.from({{length: size}}, () => Math.random() * 256));
}}"""


def test_a_download_that_breaks_off_is_tried_again_and_the_tap_that_waited_for_it_counts(static, visit):
    static.cut = ["engine/python"]
    page = visit(static.url, "phone", allow=["net::ERR_"])
    Player(page).tap(".home-play > .primary")
    expect(page.get_by_role("alert")).to_contain_text("broke off")
    assert_fits(page)
    static.cut = ()
    press(page, "Try again")
    assert Player(page).wait()


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("delete window.WebAssembly", "too old"),
        ("delete window.DecompressionStream", "too old"),
        ("indexedDB.open = () => { throw new DOMException('', 'SecurityError'); }", "storage is blocked"),
    ],
)
def test_a_browser_that_cannot_run_the_game_is_told_so(static, visit, script, said):
    page = visit(static.url + "version.txt", "phone")
    page.add_init_script(script)
    page.goto(static.url)
    expect(page.get_by_role("alert")).to_contain_text(said)


def test_a_move_that_finds_no_room_is_not_shown_and_can_be_made_once_there_is(static, visit):
    page = visit(static.url + "version.txt", "phone", service_workers="block")
    browser, origin = page.context.new_cdp_session(page), {"origin": page.evaluate("origin")}
    # Chromium asks for the quota again only once it has used up what it was last told of.
    browser.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 300_000})
    page.goto(static.url)
    player = sit(page, ["Ana", "Luis", "Marta"])
    browser.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 1})
    page.evaluate(USE_UP_ROOM)
    before = ask(page)
    player.tap(".die.target")
    expect(page.get_by_text("storage is full").first).to_be_visible()
    expect(page.locator(".game")).to_have_attribute("data-step", "assign")
    assert ask(page)["position"] == before["position"]
    browser.send("Storage.overrideQuotaForOrigin", origin)
    page.reload()
    assert player.wait()
    player.move()
    assert ask(page)["position"] != before["position"]
