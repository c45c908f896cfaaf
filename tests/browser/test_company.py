"""Friends stay together: through a change of table, a pause, an early end and a rematch."""

import pytest
from playwright.sync_api import expect

from tests.browser.devices import assert_fits, duo, keep, row
from tests.browser.layout import assert_well_laid_out
from tests.browser.pages import BLANK, REFUSED
from tests.browser.player import ASKED, RESULTS, Player
from tests.browser.tables import BOT, OPEN, Table, join, press, set_speed, short

pytestmark = pytest.mark.slow


def prompt(page):
    return page.locator(".prompt-bar")


def from_the_menu(page, *buttons):
    for button in ("Menu", *buttons):
        press(page, button)


def say(page, text):
    page.get_by_label("Write a message").fill(text)
    press(page, "Send")


def test_four_friends_change_the_table_play_pause_take_back_end_early_chat_and_rematch(site, visit):
    ana = visit(site.url, "desktop")
    set_speed(ana, "instant")
    ana.get_by_label("Your name").fill("Ana")
    press(ana, "Play with friends")
    press(ana, "Create and invite")
    table = Table.on(ana, site)
    luis, marta, sol = guests = [visit(ana.url, "phone") for _ in range(3)]
    pages = [ana, *guests]
    join(luis, "Luis")

    press(ana, "Change the table")
    ana.get_by_role("dialog").get_by_role("combobox", name="Ruleset").select_option("majorities")
    ana.get_by_role("radio", name="4").check()
    ana.get_by_role("combobox", name="Turn clock").select_option(label="1 hour a turn")
    assert_fits(ana)
    press(ana, "Save the changes")
    for page in (luis, sol):
        expect(page.locator(".terms dd")).to_have_text(["Majorities", "4", "1 hour a turn", "Not allowed"])
    assert_fits(sol)
    join(marta, "Marta")

    # The game starts in the middle of a sentence.
    luis.get_by_label("Write a message").tap()
    luis.keyboard.type("Good luck")
    join(sol, "Sol")
    expect(luis.locator(".mat")).to_have_count(4)
    luis.keyboard.type(" to all\n")
    expect(ana.locator(".unread, .chat-line")).to_have_count(1)
    assert table.position()["step"] == "assign"
    assert luis.locator(".chat-log").bounding_box()["height"] > 400
    press(luis, "Close the chat")

    def mover():
        view = table.view()
        page = pages[view["position"]["to_move"][0]]
        expect(page.locator(f'{ASKED}[data-turn*=":{view["prompt"]}:"]')).to_be_visible()
        return page

    def all_agree(asker):
        for page in pages:
            if page is not asker:
                press(page, "Agree")

    while table.position()["step"] != "work":
        Player(mover()).move()
    from_the_menu(marta, "Pause")
    expect(prompt(marta)).to_contain_text("The game is paused if Ana, Luis and Sol agree.")
    all_agree(marta)
    for page in pages:
        expect(prompt(page)).to_contain_text("The game is paused.")
        expect(page.locator(f"{ASKED}, .clock")).to_have_count(0)
    assert_well_laid_out(sol)
    press(sol, "Resume the game")

    before, asker = table.position(), mover()
    Player(asker).move()
    following = mover()
    press(asker, "Ask to take back your last move")
    press(following, "Agree")
    expect(prompt(following)).to_contain_text("The move goes back if")
    expect(following.locator(f"{ASKED}, .clock")).to_have_count(0)
    for page in set(pages) - {asker, following}:
        press(page, "Agree")
    expect(asker.locator(ASKED)).to_be_visible()
    assert table.position() == before

    from_the_menu(luis, "End the game", "Ask the others")
    expect(prompt(sol)).to_contain_text("Luis asks to end the game now")
    all_agree(luis)
    for page in pages:
        expect(page.locator(RESULTS)).to_contain_text("The game stopped in round 1, with no winner.")
    assert_well_laid_out(marta)

    press(ana, "Rematch with changes")
    press(ana, "Change the table")
    ana.get_by_role("dialog").get_by_role("combobox", name="Ruleset").select_option("standard")
    press(ana, "Save the changes")
    say(ana, "One more?")
    sol.tap("[data-tool=chat]")
    say(sol, "Coming")
    for page in (ana, sol):
        expect(page.locator(".chat-line")).to_have_text(["Luis Good luck to all", "Ana One more?", "Sol Coming"])
    press(sol, "Close the chat")
    marta.goto(site.url)
    expect(row(marta, table)).to_contain_text("Ended early, in round 1")
    expect(row(marta, table)).to_contain_text("Majorities")
    press(marta, "A rematch is waiting: join it")
    for page in (luis, sol):
        press(page, "Join the rematch")
    press(ana, "Start the game")
    for page in pages:
        expect(page.locator(".mat-tag.you")).to_be_visible()
    assert Table.on(sol, site).view()["ruleset"] == "standard"

    marta.goto(f"{site.url}/t/{table.id}")
    marta.locator("[data-answer=review]").click()
    expect(marta.get_by_role("heading", name="Game review")).to_be_visible()


def test_a_series_is_scored_a_declined_offer_goes_and_a_freed_seat_is_called_that(site, visit):
    table = Table.open(site, ["Ana", OPEN, OPEN, BOT], short(1))
    his, hers = (Table(site, table.id, table.join(name)) for name in ("Luis", "Marta"))
    first = table.play_until("over", his.key, hers.key)["position"]
    rematch = Table(site, table.ask("POST", "/rematch", {"join": False})["id"], table.key)

    luis = his.show(visit(site.url + BLANK, "phone"))
    press(luis, "Not this time")
    expect(luis.locator(RESULTS)).to_contain_text("A bot will play for Luis.")
    elsewhere = visit(site.url, "phone")
    with elsewhere.expect_response(f"**/{rematch.id}?*"):
        keep(elsewhere, his)
    luis.goto(site.url)
    for page in (luis, elsewhere):
        expect(row(page, table)).to_contain_text(f"Luis {first['players'][1]['score']}")
        expect(row(page, table)).to_be_in_viewport(ratio=1)
        expect(page.locator(".game-offer")).to_have_count(0)

    rematch.ask("PUT", "/seats/2", OPEN)
    marta = hers.show(visit(site.url + BLANK, "phone", allow=[REFUSED]))
    press(marta, "Join the rematch")
    expect(marta.locator(".waiting-room")).to_contain_text("The host has freed your seat")
    expect(marta.get_by_role("button", name="Take a seat")).to_be_visible()

    rematch.ask("PUT", "/setup", {"players": 3})
    rematch.ask("DELETE", "/seats/0/stand-in")
    second = rematch.play_until("over")["position"]
    ana = rematch.show(visit(site.url + BLANK, "phone"))
    expect(ana.locator(".series")).to_contain_text("Series: 2 games")
    own = [
        sum(0 in each["winners"] for each in (first, second)),
        sum(each["players"][0]["score"] for each in (first, second)),
    ]
    expect(ana.locator(".series tr", has_text="Ana").locator("td")).to_have_text([str(each) for each in own])
    expect(ana.locator("#results-title")).not_to_contain_text("Luis wins")
    assert_well_laid_out(ana)


def test_a_game_leaves_one_device_with_its_seat_kept_and_the_invitation_says_how_to_get_it_back(site, visit):
    table, _ = duo(site)
    page = visit(site.url, "phone")
    keep(page, table)
    row(page, table).get_by_role("button").tap()
    press(page, "Remove from this device")
    expect(page.locator(".home-games")).to_have_count(0)
    assert not table.view()["seats"][0]["stand_in"]

    set_speed(page, "instant")
    page.goto(f"{site.url}/t/{table.id}")
    press(page, "I already have a seat")
    expect(page.get_by_role("dialog")).to_contain_text("Link to return")
    assert_fits(page)
    page.get_by_label("Or paste a link here").fill(table.ask("POST", "/links", {})["url"])
    press(page, "Open")
    expect(page.locator(".mat-tag.you")).to_be_visible()
