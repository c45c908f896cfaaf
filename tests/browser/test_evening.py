"""Whoever is still at the table can go on, and whoever has gone can come back."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.browser.layout import assert_well_laid_out
from tests.browser.pages import BLANK, NETWORK_DOWN, REFUSED, insecure
from tests.browser.player import ASKED, BEE, DESTINATION, RESULTS
from tests.browser.tables import BOT, OPEN, Table, expect_scores, join, press, set_speed, short
from tests.server.storing import backdate
from tests.servers import Server

UNDO = "Ask to take back your last move"


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server


def prompt(page):
    return page.locator(".prompt-bar")


def toasts(page):
    return page.locator(".toasts")


def test_a_whole_evening(server, visit):
    table = Table.open(server, ["Ana", OPEN, OPEN], short(2))
    ana = table.show(visit(insecure(server.url) + BLANK, "phone", allow=[NETWORK_DOWN]))
    link = ana.get_by_label("Link", exact=True).input_value()
    luis, marta = (visit(link, "phone", allow=[NETWORK_DOWN]) for _ in range(2))
    join(luis, "Luis")
    press(luis, "Hello!")
    expect(ana.locator(".chat-line")).to_have_text(["Luis Hello!"])
    assert_well_laid_out(ana)
    join(marta, "Marta")
    expect(marta.locator(".mat-tag.you")).to_be_visible()
    expect(toasts(marta)).not_to_contain_text("last seat")
    his, hers = Table.on(luis, server), Table.on(marta, server)

    before = his.play_until("work", table.key, hers.key)["position"]
    expect(luis.locator(f'{ASKED}[data-turn*=":{his.view()["prompt"]}:"]')).to_be_visible()
    luis.tap(BEE)
    luis.locator(DESTINATION + ".flower").first.tap()
    press(luis, UNDO)
    expect(prompt(ana)).to_contain_text("Luis asks to take back their last move")
    assert_well_laid_out(ana)
    press(ana, "Agree")
    expect(prompt(luis)).to_contain_text("The move goes back if Marta agrees.")
    press(marta, "Agree")
    expect(toasts(luis)).to_contain_text("taken back")
    assert table.position() == before

    # Ana falls asleep with her page open.
    while (view := table.view())["position"]["to_move"] != [0]:
        his.play(), hers.play()
    expect(ana.locator(f'{ASKED}[data-turn*=":{view["prompt"]}:"]')).to_be_visible()
    expect(luis.get_by_role("button", name="Let a bot play")).to_have_count(0)
    backdate(server, table.id, view["seats"][0]["overdue_at"] - time.time() - 6)
    expect(prompt(luis)).to_contain_text("Ana is keeping the table waiting.")
    assert_well_laid_out(luis)
    press(luis, "Let a bot play")
    expect(prompt(ana)).to_contain_text("A bot is playing for you.")
    assert_well_laid_out(ana)
    ana.reload()
    expect(prompt(ana)).to_contain_text("A bot is playing for you.")
    for page in (luis, marta):
        page.goto("about:blank")
    end = his.play_until("over", hers.key)
    assert end["seats"][0]["stand_in"]
    for page in (luis, marta):
        page.goto(link)
    expect_scores(ana, end["position"])

    press(luis, "Rematch")
    expect(luis.get_by_role("heading", name="Waiting for Ana and Marta")).to_be_visible()
    press(marta, "Join the rematch")
    expect(ana.locator(RESULTS)).to_contain_text("Luis and Marta have joined. Still to join: Ana.")
    press(marta, "Start now, with bots")
    expect(luis.locator(".mat-tag.stand_in")).to_have_count(1)
    expect(ana.locator(RESULTS)).to_contain_text("The rematch has started.")
    press(ana, "Join the rematch")
    expect(luis.locator(".mat-tag.here")).to_have_count(2)


@pytest.mark.slow
def test_a_request_to_take_back_can_be_withdrawn_or_refused_and_lapses_when_somebody_moves(site, visit):
    table = Table.open(site, ["Ana", OPEN, BOT])
    his = Table(site, table.id, table.join("Luis"))
    table.play_until("work", his.key)
    ana, luis = table.show(visit(site.url + BLANK, "phone")), his.show(visit(site.url + BLANK, "phone", "es"))

    def ask():
        table.play_until("work", his.key)
        table.play()
        expect(ana.locator(ASKED)).to_have_count(0)
        press(ana, UNDO)
        expect(prompt(luis)).to_contain_text("Ana pide deshacer")
        return table.position()

    position = ask()
    assert_well_laid_out(luis)
    press(luis, "Rechazar")
    expect(toasts(ana)).to_contain_text("Luis does not agree, so the move stands.")
    expect(ana.get_by_role("button", name=UNDO)).to_have_count(0)
    assert table.position() == position
    ask()
    press(ana, "Never mind")
    expect(prompt(luis)).to_contain_text("Te toca")
    ask()
    his.play()
    expect(toasts(ana)).to_contain_text("The game has moved on, so the move stands.")


@pytest.mark.slow
def test_a_return_link_is_announced_and_the_old_device_cancels_it_or_takes_the_seat_back(site, visit):
    table = Table.open(site, ["Ana", OPEN, BOT])
    his = Table(site, table.id, table.join("Luis"))
    table.ask("DELETE", "/seats/0")
    ana, luis = table.show(visit(site.url + BLANK, "phone")), his.show(visit(insecure(site.url) + BLANK, "phone"))
    for button in ("Menu", "Players", "Link to return"):
        press(luis, button)
    link = luis.get_by_label("Link", exact=True)
    expect(link).to_be_visible()
    expect(toasts(ana)).to_contain_text("There is a link to the seat of Ana, which Luis made.")
    assert_well_laid_out(ana)
    press(ana, "Cancel the link")
    expect(toasts(luis)).to_contain_text("Ana has cancelled the link")
    expect(link).to_have_count(0)

    press(luis, "Link to return")
    address = link.input_value()
    press(ana, "Agree")
    expect(ana.get_by_role("button", name="Agree")).to_have_count(0)
    other = visit(address, "phone")
    expect(other.locator(".mat-tag.you")).to_be_visible()
    expect(prompt(ana)).to_contain_text("Another device has the seat of Ana.")
    press(ana, "Take the seat back")
    expect(ana.locator(".mat-tag.you")).to_be_visible()
    expect(prompt(other)).to_contain_text("You are watching.")


@pytest.mark.slow
def test_a_return_link_waits_for_agreement_and_marks_the_seat_at_the_table_in_the_chat_and_in_the_results(site, visit):
    table = Table.open(site, ["Ana", OPEN, OPEN], short(1))
    his, hers = (Table(site, table.id, table.join(name)) for name in ("Luis", "Marta"))
    table.ask("DELETE", "/seats/0")
    marta = hers.show(visit(site.url + BLANK, "phone"))
    secret = his.ask("POST", "/links", {"seat": 0})["secret"]
    ana = visit(f"{site.url}/t/{table.id}#seat={secret}", "phone", allow=["status of 409"])
    expect(prompt(ana)).to_contain_text("as soon as another player agrees")
    expect(prompt(marta)).to_contain_text("Luis made a link to the seat of Ana.")
    assert_well_laid_out(marta)
    press(marta, "Refuse")
    expect(prompt(marta)).not_to_contain_text("made a link")
    marta.reload()
    press(marta, "Agree")
    expect(ana.locator(".mat-tag.you")).to_be_visible()
    mark = "Ana joined through a link from Luis."
    expect(marta.locator(".players .through")).to_have_text(mark)
    expect(toasts(marta)).to_be_empty()
    assert_well_laid_out(marta)

    returned = Table.on(ana, site)
    returned.ask("POST", "/chat", {"seat": 0, "phrase": "hello"})
    marta.tap("[data-tool=chat]")
    expect(marta.locator(".chat-line .chat-through")).to_have_text("through a link from Luis")
    press(marta, "Close the chat")
    returned.play_until("over", his.key, hers.key)
    expect(marta.locator(".results .through")).to_have_text(mark)
    expect(toasts(marta)).to_be_empty()
    assert_well_laid_out(marta)


def test_a_table_at_which_nobody_is_playing_says_that_it_waits(site, visit):
    table = Table.open(site, ["Ana", BOT, BOT])
    table.ask("DELETE", "/seats/0")
    page = table.show(visit(site.url + BLANK, "phone"))
    expect(prompt(page)).to_contain_text("Nobody is playing, so the game is waiting.")
    press(page, "Take the seat back")
    expect(page.locator(ASKED)).to_be_visible()


@pytest.mark.slow
def test_a_guest_renames_leaves_and_in_the_end_starts_without_the_host(server, visit):
    table = Table.open(server, ["Ana", OPEN, OPEN])
    page = visit(f"{server.url}/t/{table.id}", "phone", allow=[NETWORK_DOWN, REFUSED])
    join(page, "Luis")
    press(page, "Rename Luis")
    page.get_by_label("New name").fill("x" * 80)
    press(page, "Change the name")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_visible()
    assert_well_laid_out(page)
    page.get_by_label("New name").fill("Lucho")
    press(page, "Change the name")
    press(page, "Give up the seat of Lucho")
    expect(page.get_by_role("heading", name="2 seats to fill")).to_be_visible()

    join(page, "Luis")
    expect(page.get_by_text(re.compile(r"In \d:\d\d you can start without"))).to_be_visible()
    backdate(server, table.id, 120)
    press(page, "Start now, with bots")
    expect(page.locator(".mat")).to_have_count(3)
    assert [seat["bot"] for seat in table.view()["seats"]] == [None, None, "level:2"]


@pytest.mark.slow
def test_a_rematch_is_joined_from_its_link_on_a_new_device_declined_and_watched(site, visit):
    table = Table.open(site, ["Ana", OPEN, OPEN], short(1))
    his, hers = (Table(site, table.id, table.join(name)) for name in ("Luis", "Marta"))
    table.play_until("over", his.key, hers.key)
    rematch = Table(site, table.ask("POST", "/rematch", {})["id"], table.key)
    moved = table.ask("POST", "/claim", {"secret": his.ask("POST", "/links", {})["secret"]}, key="none")["key"]

    watcher = visit(f"{site.url}/t/{table.id}", "phone")
    set_speed(watcher, "instant")
    press(watcher, "Watch the rematch")
    expect(watcher.get_by_text("You are watching.")).to_be_visible()
    expect(watcher.locator("main").locator("button, input")).to_have_text(["I already have a seat"])

    marta = hers.show(visit(site.url + BLANK, "phone", "es"))
    expect(marta.locator(RESULTS)).to_contain_text("Ana ya está dentro. Por unirse: Luis y Marta.")
    assert_well_laid_out(marta)
    press(marta, "Esta vez no")
    expect(marta.locator(RESULTS)).to_contain_text("Un bot jugará por Marta.")
    expect(watcher.get_by_role("heading", name="Waiting for Luis", exact=True)).to_be_visible()

    luis = table.show(visit(site.url + BLANK, "phone"), moved)
    luis.goto(f"{site.url}/t/{rematch.id}")
    expect(luis.get_by_text("A seat is kept for Luis.")).to_be_visible()
    assert_well_laid_out(luis)
    assert rematch.view()["seats"][1]["invited"]
    press(luis, "Join the rematch")
    expect(luis.locator(".mats li").nth(1).locator(".mat-tag.you")).to_be_visible()
    expect(prompt(watcher)).to_contain_text("You are watching.")

    marta.goto(f"{site.url}/t/{rematch.id}")
    expect(prompt(marta)).to_contain_text("Un bot juega por Marta.")
    press(marta, "Recuperar mi asiento")
    expect(marta.locator(".mat-tag.you")).to_be_visible()
