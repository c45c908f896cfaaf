"""These tests cover the guided first round."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import BLANK, store
from tests.browser.player import BEE, DESTINATION, GROUP, MIDDLE, Player, answer
from tests.browser.tables import BOT, Table, short

pytestmark = pytest.mark.slow

EXPLANATIONS = ["goal", "tokens", "flowers", "production", "share", "work", "places", "fist", "evening", "round"]
SMALL_PHONE = {"width": 360, "height": 640}


def expect_lesson(page, name):
    expect(page.locator(".game")).to_have_attribute("data-lesson", name)


@pytest.mark.parametrize(
    ("step", "lesson", "piece", "result"),
    [("respond", "respond", GROUP, answer("trim")), ("work", "send", BEE, DESTINATION)],
)
def test_a_lesson_that_says_to_tap_hides_no_mat_or_button_and_that_tap_works(site, visit, step, lesson, piece, result):
    table = Table.open(site, ["Ana", "Luis", "Marta"], hints=True)
    table.play_until(step)
    page = visit(site.url + BLANK, "phone")
    page.set_viewport_size(SMALL_PHONE)
    store(page, f"lessons:{table.id}", EXPLANATIONS[:7])
    expect_lesson(table.show(page), lesson)
    for selector in (".mat-tokens", ".answer", "[data-action=hint]", "[data-tool=explain]"):
        assert page.evaluate(MIDDLE, [selector, 0]), selector
    page.locator(piece).first.tap()
    expect(page.locator(result).first).to_be_visible()
    expect(page.locator(".lesson")).to_have_count(0)

    table.play()
    expect_lesson(page, "tools")
    for selector in ("[data-action=undo]", "[data-action=hint]", "[data-tool=explain]"):
        assert page.evaluate(MIDDLE, [selector, 0]), selector


def test_the_guide_shows_a_fist_before_it_speaks_of_one_and_ends_only_when_all_is_taught(site, visit):
    table, told = Table.open(site, ["Ana", "Luis", "Marta"], short(2), hints=True), {}
    page = table.show(visit(site.url + BLANK, "phone"), query="?learn")
    page.set_viewport_size(SMALL_PHONE)

    def look(moment):
        if moment.startswith("lesson-"):
            told[moment.removeprefix("lesson-")] = page.locator(".lesson").inner_html()

    player = Player(page, "touch", look)
    while player.wait() and "end" not in told:
        player.move()
    assert "#art-fist-closed" in next(html for html in told.values() if "fist" in html)
    assert list(told)[-1] == "end"
    assert set(told) > {*EXPLANATIONS, "propose", "respond", "cut", "choose", "send"}


def test_the_guide_can_be_left_at_once_and_for_good(site, visit):
    page = Table.open(site, ["Ana", BOT, BOT]).show(visit(site.url + BLANK), query="?learn")
    page.get_by_role("button", name="Leave the guide").click()
    page.reload()
    expect(page.locator(".prompt")).to_contain_text("Your turn.")
    expect(page.locator(".lesson")).to_have_count(0)
