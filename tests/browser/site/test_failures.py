"""The site says plainly what keeps it from working, and goes on once that has passed."""

import pytest
from playwright.sync_api import expect

from tests.browser.devices import assert_fits
from tests.browser.player import ASKED, Player
from tests.browser.site.visits import ask, sit, wait_until_kept
from tests.browser.tables import press

pytestmark = pytest.mark.slow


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
    player = sit(page := visit(static.url, "phone"), ["Ana", "Luis", "Marta"])
    wait_until_kept(page)
    before, browser = ask(page)["position"], page.context.new_cdp_session(page)
    origin = {"origin": page.evaluate("origin")}
    browser.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 1})
    page.reload()
    player.tap(".die.target")
    expect(page.get_by_text("storage is full").first).to_be_visible()
    assert ask(page)["position"] == before
    browser.send("Storage.overrideQuotaForOrigin", origin)
    expect(page.locator(ASKED)).to_be_visible()
    player.move()
    assert ask(page)["position"] != before
