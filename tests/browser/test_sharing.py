"""These tests cover the links that carry a ruleset or a finished game."""

import base64
import gzip
import json

import pytest
from playwright.sync_api import expect

from tests.browser.devices import PASTE, assert_fits
from tests.browser.pages import BLANK, insecure
from tests.browser.tables import BOT, Table, expect_scores, press, rules, short


def packed(content):
    return base64.urlsafe_b64encode(gzip.compress(content)).decode().rstrip("=")


def shown_link(page):
    return page.get_by_role("dialog").get_by_label("Link", exact=True).input_value()


def test_a_designer_sends_a_variant_and_a_friend_plays_it_a_tap_later(site, visit):
    designer = visit(f"{insecure(site.url)}/workshop", "phone")
    designer.get_by_label("Name of the ruleset").fill("Panal pequeño 🐝")
    designer.get_by_label("Cells", exact=True).first.fill("7")
    press(designer, "Send")
    link = shown_link(designer)
    assert_fits(designer)

    friend = visit(link, "phone")
    press(friend, "Start the game")
    played = Table.on(friend, site).ask("GET", "/ruleset")
    assert (played["name"], played["comb"]["cells"]) == ("Panal pequeño 🐝", 7)


@pytest.mark.slow
def test_a_finished_game_is_sent_from_its_results_and_opens_as_its_review_where_it_is_pasted(site, visit):
    table = Table.open(site, ["Ana", BOT, BOT], short(1))
    position = table.play_until("over")["position"]
    player = table.show(visit(site.url + BLANK, "phone"))
    press(player, "Send this game")
    expect(player.get_by_role("dialog")).to_contain_text("has to paste it")

    friend = visit(insecure(site.url))
    friend.get_by_label("Your name").focus()
    friend.evaluate(PASTE, f"Look at this ({shown_link(player)}).")
    expect(friend.get_by_role("button", name="Send this game")).to_be_visible()
    friend.reload()
    friend.get_by_role("link", name="Step through").click()
    friend.get_by_role("slider").press("End")
    expect_scores(friend, position)


def test_a_link_that_cannot_be_opened_says_why(site, visit):
    page, whole = visit(site.url, "phone", allow=["status of 422"]), packed(json.dumps(rules()).encode())
    for fragment, said in {
        f"ruleset={whole[:-6]}": "cut short",
        f"ruleset={packed(bytes(50_000_000))}": "more than 5 MB",
        "game=": "cut short",
        f"game={packed(bytes(50_000_000))}": "more than 10 MB",
        f"ruleset={packed(b'name = 3')}": "cannot be used",
    }.items():
        page.goto(f"{site.url}/#{fragment}")
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text(said)
    assert_fits(page)
    press(page, "Close")
    expect(page).to_have_url(f"{site.url}/")
