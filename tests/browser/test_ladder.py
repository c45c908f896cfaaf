"""These tests cover choosing the bots' level."""

import pytest
from playwright.sync_api import expect

from bzzz.bots.levels import LADDER
from tests.browser.engines import MIDDLE_OF_STEP
from tests.browser.layout import assert_well_laid_out
from tests.browser.pages import BLANK, store
from tests.browser.tables import OPEN, Table

pytestmark = pytest.mark.slow

TOP = len(LADDER)


def bots_at(page, site):
    return [seat["bot"] for seat in Table.on(page, site).view()["seats"]]


def test_each_step_is_chosen_by_a_tap_and_the_game_is_against_that_level(site, visit):
    page = visit(site.url, "phone", "es")
    slider = page.get_by_role("slider", name="Nivel de los bots")
    expect(slider).to_have_attribute("aria-valuetext", f"Nivel 2 de {TOP}")
    for level in range(1, TOP + 1):
        page.touchscreen.tap(*page.evaluate(MIDDLE_OF_STEP, level - 1))
        expect(slider).to_have_attribute("aria-valuetext", f"Nivel {level} de {TOP}")
    assert_well_laid_out(page)
    page.get_by_role("button", name="Jugar contra bots").tap()
    assert bots_at(page, site) == [None, "hard", "hard", "hard"]
    page.go_back()
    page.get_by_role("button", name="Aprender a jugar").tap()
    assert bots_at(page, site) == [None, "level:2", "level:2"]


def test_the_mouse_and_the_keyboard_choose_a_level_and_the_form_offers_the_same_ladder(site, visit):
    page = visit(site.url)
    slider = page.get_by_role("slider", name="The bots' level")
    expect(slider).to_have_accessible_description(f"Level 1 is the gentlest, and level {TOP} the strongest.")
    for level in range(TOP, 0, -1):
        page.mouse.click(*page.evaluate(MIDDLE_OF_STEP, level - 1))
        expect(page.locator(".ladder .chosen")).to_have_text(str(level))
    for level in (2, 3):
        slider.press("ArrowRight")
        expect(page.locator(".ladder .chosen")).to_have_text(str(level))
    page.get_by_role("button", name="Set up a game").click()
    seat = page.get_by_label("Seat 2", exact=True)
    between = [f"Level {level} bot" for level in range(2, TOP)]
    bots = ["Level 1 bot (gentlest)", *between, f"Level {TOP} bot (strongest)", "Random bot"]
    expect(seat.locator("option")).to_have_text(["Plays here", "Joins by link", *bots])
    seat.select_option(label=bots[0])
    page.get_by_role("button", name="Start the game").click()
    assert bots_at(page, site) == [None, "level:1", "level:3", "level:3"]


def test_a_stored_level_of_any_release_is_a_step_of_the_ladder(site, visit):
    page = visit(site.url)
    steps = {"easy": 2, "medium": 4, "hard": TOP, "level:4": 4, "level:99": TOP, "constructor": 2}
    for stored, level in steps.items():
        store(page, "level", stored)
        page.reload()
        expect(page.locator(".ladder .chosen")).to_have_text(str(level))


def test_the_waiting_room_offers_the_ladder_and_names_every_bot(site, visit):
    table = Table.open(site, ["Ana", {"bot": "medium"}, {"bot": "hard"}, OPEN, OPEN])
    page = table.show(visit(site.url + BLANK, "phone"))
    page.get_by_role("button", name="Add a bot").first.tap()
    page.get_by_role("slider").fill("4")
    assert_well_laid_out(page)
    page.get_by_role("button", name="Add a level 4 bot").tap()
    expect(page.locator(".seats li")).to_contain_text(["Ana", "Level 4 bot", f"Level {TOP} bot", "Level 4 bot", "Open"])
