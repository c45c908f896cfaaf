"""These tests cover table talk."""

import pytest
from playwright.sync_api import expect

from bzzz.tables.chat import LONGEST_TEXT, PHRASES
from tests.browser.layout import assert_well_laid_out
from tests.browser.pages import BLANK, NETWORK_DOWN, REFUSED, assert_accessible
from tests.browser.player import ASKED
from tests.browser.tables import BOT, OPEN, Table, press

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)> **hi**"
RIGHT_TO_LEFT = "שלום עולם!"


@pytest.fixture
def table(site):
    table = Table.open(site, ["Ana", OPEN, BOT, BOT, BOT])
    table.luis = table.join("Luis")
    table.play_until("work", table.luis)
    return table


def luis_says(table, **message):
    table.ask("POST", "/chat", {"seat": 1, **message}, table.luis)


def assert_clear_of_the_board(page, selector):
    a = page.locator(selector).bounding_box()
    for part in (".sky", ".meadow", ".prompt-bar"):
        b = page.locator(part).bounding_box()
        across = min(a["x"] + a["width"], b["x"] + b["width"]) - max(a["x"], b["x"])
        down = min(a["y"] + a["height"], b["y"] + b["height"]) - max(a["y"], b["y"])
        assert min(across, down) < 1, f"{selector} covers {part}"


def test_a_phrase_is_read_in_ones_own_language_by_the_speakers_bee_unless_muted(site, visit, table):
    page = table.show(visit(site.url + BLANK, "phone", "es"))
    luis_says(table, phrase="too_much")
    expect(page.locator(".speech p:has([href='#art-bee-1']) bdi")).to_have_text("¡Eso es demasiado!")
    assert_clear_of_the_board(page, ".speech p")
    assert_well_laid_out(page)
    for text in (MARKUP, RIGHT_TO_LEFT):
        luis_says(table, text=text)

    press(page, "Chat: 3 mensajes sin leer")
    expect(page.locator(".chat-line > bdi")).to_have_text(["¡Eso es demasiado!", MARKUP, RIGHT_TO_LEFT])
    expect(page.locator(".chat-phrases button")).to_have_count(len(PHRASES))
    expect(page.locator(".chat-limits")).to_contain_text(f"{LONGEST_TEXT} caracteres")
    expect(page.locator(".chat header")).to_contain_text("Te toca")
    assert_accessible(page)
    for width, height in ((360, 740), (360, 400), (740, 360), (820, 1180), (1440, 900)):
        page.set_viewport_size({"width": width, "height": height})
        for part in (".chat-line >> nth=-1", ".chat form"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.95)
    assert_clear_of_the_board(page, ".chat")
    page.set_viewport_size({"width": 360, "height": 740})

    page.reload()
    press(page, "Chat")
    press(page, "Silenciar el chat")
    page.reload()
    expect(page.locator(ASKED)).to_be_visible()
    luis_says(table, phrase="oops")
    table.play()
    expect(page.locator(".flower.taken")).to_have_count(len(table.position()["flowers"]))
    expect(page.locator(".speech p, .unread")).to_have_count(0)
    press(page, "Chat")
    expect(page.locator(".chat-line").last).to_have_text("Luis ¡Uy!")


def test_a_message_whose_answer_is_lost_is_said_once_and_the_chat_comes_by_polling_too(site, visit, table):
    page = visit(site.url + BLANK, allow=[NETWORK_DOWN, REFUSED])
    page.route_web_socket("**/socket", lambda socket: None)
    press(table.show(page), "Chat")
    box = page.get_by_label("Write a message")
    page.route("**/chat", lambda route: (route.fetch(), route.abort()), times=3)
    box.fill("Dal?")
    for key in ("ArrowLeft", "ArrowLeft", "ArrowLeft", "e", "Enter"):
        box.press(key)
    expect(page.locator(".toasts")).to_contain_text("cannot be reached")
    expect(box).to_have_value("Deal?")
    press(page, "Send")
    expect(box).to_have_value("")
    luis_says(table, phrase="deal")
    expect(page.locator(".chat-line")).to_have_text(["Ana Deal?", "Luis That’s fair."])

    box.fill("z" * (LONGEST_TEXT + 1))
    press(page, "Send")
    expect(page.locator(".toasts")).to_contain_text(f"1 to {LONGEST_TEXT} characters")
    expect(box).to_have_value("z" * (LONGEST_TEXT + 1))
    assert_well_laid_out(page)
