"""These tests cover the results by level that a device keeps, and the level that it suggests."""

import pytest
from playwright.sync_api import expect

from bzzz.bots.levels import LADDER
from tests.browser.layout import assert_well_laid_out
from tests.browser.pages import MODULE, stored
from tests.browser.tables import Table, short
from tests.servers import eventually

pytestmark = pytest.mark.slow

TOP = len(LADDER)
SUGGEST = f"async (histories) => histories.map((await {MODULE}('lobby/results.js')).suggestedLevel)"


def games(level, *won, **help):
    return [{"levels": [level] * 3, "won": each, "hints": False, "undos": False, **help} for each in won]


def test_a_game_counts_once_at_its_level_on_each_device_and_outlasts_being_forgotten(site, visit):
    bots = [{"bot": "level:1"}, {"bot": "level:4"}]
    unaided, hinted = (Table.open(site, ["Ana", *bots], short(1)) for _ in range(2))
    shared = Table.open(site, ["Ana", "Luis", bots[0]], short(1))
    eventually(lambda: hinted.view()["guide"])
    hinted.hint()
    page = visit(site.url, "phone")
    expect(page.locator(".home-play")).to_be_visible()
    expect(page.locator(".climb")).to_have_count(0)
    other_tab = page.context.new_page()
    other_tab.goto(site.url)
    for table in (unaided, hinted, shared):
        table.play_until("over")
        table.show(other_tab).reload()
    wins = sum(0 in table.position()["winners"] for table in (unaided, hinted))

    row = page.locator(".climb tbody tr")
    expect(row).to_contain_text([f"3{wins} of 2"])
    page.evaluate(f"async () => (await {MODULE}('device/deviceLink.js')).ownLink()")
    secret = stored(page, "device")
    linked = visit(f"{site.url}/#device={secret}")
    expect(linked.locator(".home-games a")).to_have_count(3)
    expect(linked.locator(".climb tbody tr")).to_contain_text([f"3{wins} of 2"])
    page.reload()
    for left in (2, 1, 0):
        page.locator(".home-games .round").first.tap()
        page.get_by_role("dialog").locator(".primary").tap()
        expect(page.locator(".home-games a")).to_have_count(left)
    expect(row).to_contain_text([f"3{wins} of 2"])
    expect(row.get_by_role("img", name="with hints")).to_have_count(1)
    assert_well_laid_out(page)

    play = page.get_by_role("button", name="Play at level")
    level = int(play.inner_text().split()[-1])
    play.tap()
    assert Table.on(page, site).view()["seats"][1]["bot"] == LADDER[level - 1]


def test_the_results_offer_the_next_level_and_the_way_home(site, visit):
    table = Table.open(site, ["Ana", *[{"bot": LADDER[0]}] * 2], short(1))
    table.play_until("over")
    page = table.show(visit(site.url, "phone"))
    expect(page.locator(".results").get_by_role("link", name="Home")).to_be_in_viewport()
    assert_well_laid_out(page)
    page.get_by_role("button", name="Play at level 2").tap()
    expect(page.locator(".results")).to_have_count(0)
    following = Table.on(page, site)
    assert [seat["bot"] for seat in following.view()["seats"]] == [None, LADDER[1], LADDER[1]]
    assert following.ask("GET", "/ruleset") == table.ask("GET", "/ruleset")


def test_the_suggested_level_is_the_one_at_which_the_player_wins_their_share(site, visit):
    suggestions = [
        ([], None),
        (games(3, 1, hints=True) + games(3, 1, undos=True), None),
        (games(3, 1), 4),
        (games(3, 0), 3),
        (games(3, 0, 0, 0, 0), 2),
        (games(3, *[0, 1, 0, 0] * 5), 3),
        (games(3, 0) + games(3, 1, 1, 1, hints=True), 3),
        (games(2, 1, 1, 1, 0) + games(6, 0, 0, 0, 0, 0, 0), 4),
        (games(1, 0, 0, 0, 0), 1),
        (games(TOP, 1, 1, 1), TOP),
        # The same results, of a player who has got better and of one who has not.
        (games(3, *[0] * 24, *[1] * 8), 4),
        (games(3, *[1] * 8, *[0] * 24), 2),
    ]
    histories, levels = map(list, zip(*suggestions, strict=True))
    assert visit(site.url).evaluate(SUGGEST, histories) == levels
