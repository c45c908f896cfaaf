"""These tests cover whole games, played on the screen alone."""

import json
import re

import pytest
from playwright.sync_api import expect

from bzzz import Game
from tests.browser.pages import BLANK, Inspector, assert_accessible
from tests.browser.player import Player
from tests.browser.tables import BOT, Table, expect_scores, rules, set_speed, short
from tests.data import SPRAWL

EVERY_PHASE = {"assign", "propose", "work", "fist", "over"}


def assert_screen_matches_record(page, table):
    """The results on the screen are those of the record, replayed by the rules."""
    game = Game.from_record(table.ask("GET", "/record"))
    assert game.over
    expect_scores(page, game.position.to_json())
    rows = [
        [int(cell) for cell in row.locator("td").all_inner_texts()] for row in page.locator(".sources tbody tr").all()
    ]
    assert [row[-1] for row in rows] == [sum(row[:-1]) for row in rows] == sorted(game.scores, reverse=True)
    assert sorted(page.locator(".sources .winner bdi").all_inner_texts()) == sorted(
        game.players[s] for s in game.winners
    )
    return game


@pytest.mark.slow
def test_a_game_against_two_bots_is_played_by_clicks_then_saved_opened_again_and_rematched(site, visit, tmp_path):
    page = visit(site.url)
    set_speed(page, "instant")
    page.get_by_role("button", name="Set up a game").click()
    page.get_by_label("Name for seat 1").fill("Ana")
    page.get_by_role("radio", name="3").check()
    assert_accessible(page)
    page.get_by_role("button", name="Start the game").click()
    table = Table.on(page, site)
    player = Player(page)
    assert player.play_until("fist")
    table.skip_to_last_harvest(page)
    player.play_to_the_end()
    game = assert_screen_matches_record(page, table)
    assert [seat["bot"] for seat in table.view()["seats"]] == [None, "level:2", "level:2"]

    page.get_by_role("button", name="Menu").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(tmp_path / "game.json")
    assert Game.load(tmp_path / "game.json").moves == game.moves
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Rematch", exact=True).click()
    expect(page).not_to_have_url(re.compile(table.id))
    expect(page.locator(".mat-name")).to_have_text(list(game.players))
    expect(page.locator(".round-sign")).to_contain_text("Round 1")

    page.goto(site.url)
    expect(page.locator(".home-games li")).to_have_count(2)
    assert_accessible(page)
    page.get_by_role("link", name="Open a saved game").click()
    page.get_by_label("Choose a file").set_input_files(tmp_path / "game.json")
    page.get_by_role("button", name="Next move").click()
    expect(page.get_by_text(f"Move 1 of {len(game.moves)}")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("slider").fill("60")
    expect_scores(page, list(game.history())[60].position.to_json())
    page.get_by_role("slider").press("End")
    assert_screen_matches_record(page, table)


@pytest.mark.slow
def test_three_people_share_a_screen_with_a_curtain_before_each_fist(site, visit):
    table = Table.open(site, ["Ana", "Luis", "Marta"], short(2))
    page = table.show(visit(site.url + BLANK, "tablet"))
    inspect, curtains = Inspector(page), []

    def look(moment):
        inspect(moment)
        if moment == "curtain":
            curtains.append(page.locator(".curtain button").inner_text())
            expect(page.locator("[data-tray=fist], .flower .outlook")).to_have_count(0)
        if moment == "fist":
            expect(page.locator("[data-tray=fist] .heap-count")).to_have_count(0)

    Player(page, "touch", look).play_to_the_end()
    assert_screen_matches_record(page, table)
    assert set(curtains) == {"I am Ana", "I am Luis", "I am Marta"}
    assert inspect.seen >= EVERY_PHASE | {"respond", "cut", "choose"}


def test_a_game_is_started_in_one_tap_and_played_by_touch_on_a_phone_in_spanish(site, visit):
    page = visit(site.url, "phone", "es-MX")
    set_speed(page, "instant")
    play = page.get_by_role("button", name="Jugar contra bots")
    expect(play).to_be_in_viewport()
    assert_accessible(page)
    play.tap()
    table, inspect = Table.on(page, site), Inspector(page)
    Player(page, "touch", inspect).play_to_the_end()
    assert_screen_matches_record(page, table)
    expect(page.get_by_role("button", name="Revancha", exact=True)).to_be_in_viewport()
    assert inspect.seen >= {"work", "fist", "over"}


@pytest.mark.slow
def test_a_game_is_played_by_keyboard_alone_in_english(site, visit):
    page = visit(site.url)
    inspect = Inspector(page)
    player = Player(page, "keyboard", inspect)
    player.tap(".home-play > .primary")
    assert player.wait()
    table = Table.open(site, ["Ana", "Luis", BOT], short(3))
    table.show(page)
    player.play_to_the_end()
    assert_screen_matches_record(page, table)
    player.tap("[data-tool=log]")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("wins with|share the win"))
    assert_accessible(page)
    assert inspect.seen >= {"respond", "work", "curtain", "fist", "over"}


@pytest.mark.slow
def test_an_uploaded_sprawl_is_played_to_its_end_on_a_phone(site, visit):
    page = visit(site.url, "phone")
    set_speed(page, "instant")
    page.get_by_role("button", name="Set up a game").tap()
    page.get_by_label("Upload").set_input_files(SPRAWL)
    expect(page.get_by_label("Ruleset")).to_have_value("own:sprawl")
    page.get_by_role("radio", name="5").check()
    page.get_by_role("button", name="Start the game").tap()
    table = Table.on(page, site)
    expect(page.locator(".flower.fixed")).to_have_count(len(rules(SPRAWL)["flowers"]))
    player = Player(page, "touch", Inspector(page))
    assert player.play_until("fist")
    player.move()
    table.skip_to_last_harvest(page)
    player.play_to_the_end()
    assert assert_screen_matches_record(page, table).ruleset.to_json() == rules(SPRAWL)


def test_a_bad_ruleset_and_a_bad_record_are_refused_with_their_faults(site, visit):
    page = visit(f"{site.url}/?setup=bots", "phone", allow=["status of 422"])
    broken = json.dumps(rules(comb={"cells": 0, "prizes": []})).encode()
    page.get_by_label("Upload").set_input_files({"name": "mine.json", "mimeType": "text/plain", "buffer": broken})
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"mine\.json.*comb\.cells", re.DOTALL))
    assert_accessible(page)
    page.goto(f"{site.url}/replay")
    page.get_by_label("Choose a file").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": b"{}"})
    expect(page.get_by_role("alert")).to_contain_text("players")
    assert_accessible(page)
