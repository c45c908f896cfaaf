"""Whole games are played on the site, at the size of a phone."""

import json

import pytest
from playwright.sync_api import expect

from bzzz import Game
from bzzz.bots.levels import LADDER
from tests.browser import engines
from tests.browser.devices import assert_fits, until
from tests.browser.player import ASKED, Player, answer
from tests.browser.site.visits import ask, killed_afterwards, sit, table_id, wait_until_kept
from tests.browser.tables import BOT, expect_scores, press, set_speed, short
from tests.browser.test_sharing import packed, shown_link
from tests.commands import bzzz_here

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("browser_name", ["webkit", "firefox"])
def test_a_whole_game_is_played_against_the_top_level(static, browser_name):
    with getattr(engines, browser_name)() as page:
        engines.play_game(page, static.url.rstrip("/"), LADDER[-1])


def test_people_at_one_screen_pause_end_early_and_add_a_third_at_the_rematch(static, visit):
    page = visit(static.url, "phone")
    player = sit(page, ("Ana", "Luis", BOT))
    assert player.play_until("fist")
    player.tap(".curtain button")
    for button in ("Menu", "Pause"):
        press(page, button)
    expect(page.locator(".prompt-bar")).to_contain_text("The game is paused.")
    page.wait_for_selector("dialog", state="detached")
    press(page, "Resume the game")
    expect(page.locator(".curtain")).to_be_visible()
    for button in ("Menu", "End the game", "End it", "Rematch with changes", "Change the table"):
        press(page, button)
    page.get_by_role("dialog").get_by_role("combobox", name="Ruleset").select_option("majorities")
    page.get_by_role("radio", name="4").check()
    press(page, "Save the changes")
    page.get_by_text("Add a person on this device").click()
    page.get_by_label("Their name").fill("Marta")
    press(page, "Take a seat")
    assert_fits(page)
    press(page, "Start the game")
    assert player.wait()
    assert (ask(page)["yours"], ask(page, "/ruleset?setups=1")["name"]) == ([0, 1, 3], "majorities")
    page.goto(static.url)
    expect(page.locator(".home-games li")).to_contain_text(["Majorities", "Ended early, in round 1"])


def test_with_no_network_a_game_takes_a_hint_outlives_its_browser_and_is_reviewed(browser, static, tmp_path):
    with killed_afterwards(browser.browser_type, tmp_path / "profile") as page:
        page.goto(static.url)
        wait_until_kept(page)
        static.stop()
        page.reload()
        set_speed(page, "instant")
        page.get_by_role("slider").press("End")
        (player := Player(page)).tap(".home-play > .primary")
        assert player.play_until("work")
        player.tap("[data-action=hint]")
        expect(page.locator(".hinted")).to_be_visible()
        player.follow_hint()
        assert player.play_until("fist")
        id, before = table_id(page), ask(page)

    with killed_afterwards(browser.browser_type, tmp_path / "profile") as page:
        page.goto(static.url)
        set_speed(page, "instant")
        page.locator(".home-games a").click()
        expect(page.locator(ASKED)).to_be_visible()
        after = ask(page, id=id)
        assert [seat["bot"] for seat in after["seats"]] == [None, *[LADDER[-1]] * 3]
        assert (after["prompt"], after["guide"]) == (before["prompt"], before["guide"])
        expect_scores(page, before["position"])
        (player := Player(page)).play_to_the_end()
        position = ask(page)["position"]
        player.tap("[data-tool=menu]")
        with page.expect_download() as download:
            press(page, "Download")
        download.value.save_as(file := tmp_path / "game.json")
        page.keyboard.press("Escape")
        player.tap(answer("review"))
        expect(page.locator(".chance-chart polyline").first).to_be_attached()
        expect(page.locator(".worst-moves")).to_be_visible()

    assert Game.from_record(json.loads(file.read_bytes())).position.to_json() == position
    assert all(str(player["score"]) in bzzz_here("replay", file).stdout for player in position["players"])


def test_every_page_reloads_and_what_needs_a_server_says_so(static, visit):
    page = visit(static.url, "phone", "es")
    for link, shown in {"Reglas": ".rulebook svg", "Taller": ".editor-board svg", "Abrir una partida": "label"}.items():
        page.get_by_role("link", name=link).click()
        page.wait_for_url("**page=*")
        page.reload()
        expect(page.locator(shown).first).to_be_visible()
        assert_fits(page)
        page.go_back()
    page.locator(".home-ways button").last.click()
    page.get_by_text("hace falta un servidor").click()
    expect(page.get_by_text("make play")).to_be_visible()
    assert_fits(page)
    licences = page.request.get(static.url + "licences.txt").text()
    assert all(name in licences.lower() for name in ("pyodide", "pydantic", "numpy", "preact", "nunito", "babel"))


def test_people_on_one_screen_take_a_move_back_try_a_decision_again_and_play_a_rematch(static, visit):
    page = visit(static.url, "phone")
    player = sit(page, ["Ana", "Luis", "Marta"], short(2))
    before = ask(page)["position"]
    player.move()
    assert player.wait()
    player.tap("[data-action=undo]")
    expect(page.locator(ASKED)).to_have_attribute("data-step", "assign")
    assert ask(page)["position"] == before
    player.play_to_the_end()
    first = table_id(page)

    player.tap(answer("review"))
    page.get_by_role("link", name="Try again").first.click()
    page.reload()
    player.wait()
    player.move()
    expect(page.locator("[data-verdict]")).to_be_visible()
    player.tap(".comparison-ways .primary")
    press(page, "Start the game")
    page.wait_for_url("**page=t/*")
    second = table_id(page)

    page.goto(f"{static.url}?page=t/{first}")
    player.tap(answer("rematch"))
    until(page, lambda: table_id(page) not in (first, second))
    assert player.wait()


def test_a_link_carries_a_ruleset_or_a_game_to_a_first_visit(static, visit):
    variant = short(1, name="Panal 🐝")
    page = visit(f"{static.url}#ruleset={packed(json.dumps(variant).encode())}", "phone")
    set_speed(page, "instant")
    press(page, "Start the game")
    Player(page).play_to_the_end()
    assert ask(page, "/ruleset")["name"] == variant["name"]
    press(page, "Send this game")
    expect(visit(shown_link(page), "phone").locator(".worst-moves")).to_be_visible()
