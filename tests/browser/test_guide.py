"""These tests cover the guided first round."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import BLANK, store
from tests.browser.player import BEE, DESTINATION, GROUP, MIDDLE, answer
from tests.browser.tables import BOT, Table

pytestmark = pytest.mark.slow

EXPLANATIONS = ["goal", "flowers", "production", "share", "work", "places", "fist", "evening", "end"]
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
    store(page, f"lessons:{table.id}", EXPLANATIONS[:6])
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


def test_the_guide_can_be_left_at_once_and_for_good(site, visit):
    page = Table.open(site, ["Ana", BOT, BOT]).show(visit(site.url + BLANK), query="?learn")
    page.get_by_role("button", name="Leave the guide").click()
    page.reload()
    expect(page.locator(".prompt")).to_contain_text("Your turn.")
    expect(page.locator(".lesson")).to_have_count(0)
