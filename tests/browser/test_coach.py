"""These tests cover hints and the review, on the screen."""

import re

import pytest
from playwright.sync_api import expect

from bzzz import Game
from bzzz.bots import warm_up
from tests.browser.pages import BLANK, assert_accessible
from tests.browser.player import ASKED, Player, answer
from tests.browser.tables import BOT, Table, expect_scores, short
from tests.servers import Server

pytestmark = pytest.mark.slow

HINT = "[data-action=hint]"
# Milliseconds. With a cold cache on a busy machine, compiling takes minutes.
COMPILING = 480_000


def test_the_coach_gives_hints_that_can_be_followed_and_then_reviews_the_game(site, visit):
    warm_up("hard")  # here, since a worker of low priority would get little of a busy machine
    table = Table.open(site, ["Ana", BOT, BOT], short(2))
    page = table.show(visit(site.url + BLANK, "phone"))
    player = Player(page, "touch")
    while player.wait():
        player.tap(HINT)
        expect(page.locator(".prompt")).to_contain_text(re.compile(r"Hint: \S+"), timeout=COMPILING)
        if player.step() == "work":
            expect(page.locator(".hinted")).to_have_count(1)
        player.follow_hint()

    page.tap(answer("review"))
    expect(page.get_by_role("img", name="chance of winning")).to_be_visible(timeout=COMPILING)
    expect(page.get_by_role("heading", name="Your costliest decisions, Ana")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("slider").fill("20")
    page.get_by_role("link", name="See it on the board").first.tap()
    expect(page.get_by_text("Move 20 of")).to_be_visible()
    expect_scores(page, list(Game.from_record(table.ask("GET", "/record")).history())[20].position.to_json())


def test_several_people_get_hints_only_if_the_table_allows_them(site, visit):
    page = visit(site.url + BLANK)
    for allowed in (False, True):
        Table.open(site, ["Ana", "Luis", BOT], hints=allowed).show(page)
        expect(page.locator(ASKED)).to_be_visible()
        expect(page.locator(HINT)).to_have_count(int(allowed))


def test_a_table_says_that_it_waits_for_a_bot_that_is_being_compiled(visit, tmp_path):
    with Server(tmp_path, env={"BZZZ_CACHE": str(tmp_path / "cold")}) as site:
        table = Table.open(site, ["Ana", {"bot": "hard"}, {"bot": "hard"}])
        while table.view()["guide"]:
            table.play()
        page = table.show(visit(site.url + BLANK, "phone"))
        expect(page.get_by_role("status").filter(has_text="Waiting for the bots to get ready")).to_be_visible()
        assert_accessible(page)
        page.close()
