"""These tests cover several devices at one table."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import BLANK, NETWORK_DOWN, assert_accessible, insecure
from tests.browser.player import ASKED, RESULTS, Player
from tests.browser.tables import BOT, OPEN, Table, expect_scores, join, set_speed, short
from tests.servers import Server

pytestmark = pytest.mark.slow


def test_a_tablet_two_phones_a_bot_and_a_spectator_play_through_a_reload_a_spell_offline_and_a_restart(visit, tmp_path):
    with Server(tmp_path) as site:
        tablet = visit(insecure(site.url), "tablet", allow=[NETWORK_DOWN])
        assert not tablet.evaluate("isSecureContext")
        table = Table.open(site, ["Ana", "Luis", OPEN, OPEN, BOT], short(2))
        table.show(tablet)
        link = tablet.get_by_label("Link", exact=True).input_value()
        assert table.key not in link
        marta, pablo, spectator = (visit(link, kind, allow=[NETWORK_DOWN]) for kind in ("phone", "phone", "desktop"))
        set_speed(spectator, "instant")
        join(marta, "Marta")
        expect(tablet.locator(".seats")).to_contain_text("Marta")
        join(pablo, "Pablo")
        pages = [tablet, marta, pablo, spectator]
        players = [Player(page, "touch") for page in pages[:3]]

        def play_until(reached):
            for _ in range(5000):
                for player in players:
                    if reached(table.position()):
                        return
                    player.move_if_asked()
                tablet.wait_for_timeout(20)
            raise AssertionError("the game is stuck")

        play_until(lambda position: position["step"] == "work")
        marta.reload()
        expect(marta.locator(".mat-tag.you")).to_have_count(1)

        pablo.context.set_offline(True)
        expect(pablo.locator(".offline")).to_be_visible()
        away = players.pop()
        play_until(lambda position: position["to_move"] == [3])
        pablo.context.set_offline(False)
        expect(pablo.locator(ASKED)).to_be_visible()
        players.append(away)

        def some_fists_closed(position):
            return position["step"] == "fist" and set(position["done"]) - {4} and position["round"] > 1

        play_until(some_fists_closed)
        before = table.position()
        site.kill()
        for page in pages:
            expect(page.locator(".offline")).to_be_visible()
        site.start()
        for page in pages:
            expect(page.locator(".offline")).to_have_count(0)
        assert set(table.position()["done"]) >= set(before["done"])
        expect(spectator.locator(".hand.closed")).to_have_count(len(table.position()["done"]))
        expect(spectator.locator(".target, .answer")).to_have_count(0)
        assert_accessible(spectator)

        play_until(lambda position: position["step"] == "over")
        for page in pages:
            expect(page.locator(RESULTS)).to_be_visible()
            expect_scores(page, table.position())
        assert len({page.get_by_role("log").text_content() for page in pages}) == 1

        marta.get_by_role("button", name="Rematch").tap()
        pablo.get_by_role("button", name="Join the rematch").tap()
        expect(pablo).not_to_have_url(re.compile(table.id))
        assert Table.on(pablo, site).view()["yours"] == [3]


def test_the_host_invites_frees_a_seat_and_fills_the_last_with_a_bot(site, visit):
    host = visit(insecure(site.url), "phone")
    host.get_by_role("button", name="Play with friends").tap()
    host.get_by_role("button", name="Create and invite").tap()
    expect(host.get_by_role("img", name="QR code")).not_to_have_js_property("naturalWidth", 0)
    assert_accessible(host)
    host.get_by_role("button", name="Copy the link").tap()
    expect(host.locator(".toasts")).to_contain_text("Link copied")

    friend = visit(host.get_by_label("Link", exact=True).input_value(), "phone")
    expect(friend.get_by_label("Your name")).to_be_visible()
    assert_accessible(friend)
    join(friend, "Luis")
    expect(host.locator(".seats li", has_text="Luis")).to_contain_text("Connected")
    host.get_by_role("button", name="Free the seat of Luis").tap()
    expect(friend.locator(".toasts")).to_contain_text("no longer has a seat")
    join(friend, "Luis")
    expect(host.get_by_role("heading", name="One seat to fill")).to_be_visible()
    host.get_by_role("button", name="Add a bot").tap()
    host.get_by_role("button", name="Add a level 2 bot").tap()
    for page in (host, friend):
        expect(page.locator(".mat")).to_have_count(3)


def test_the_owner_can_close_the_server_to_the_wifi_from_the_home_page(visit, tmp_path):
    with Server(tmp_path, "--host", "0.0.0.0") as site:
        page = visit(site.launch_url, "phone")
        page.get_by_role("button", name="Close to the Wi-Fi").tap()
        expect(page.locator(".toasts")).to_contain_text("Only this computer")
        expect(page.get_by_role("button", name="Close to the Wi-Fi")).to_have_count(0)
        assert site.http.get("/api/server").json()["can_open"]
        page.close()


def test_on_the_servers_own_machine_the_invitation_offers_the_wifi_and_never_localhost(site, visit):
    page = Table.open(site, ["Ana", OPEN, OPEN]).show(visit(site.launch_url))
    expect(page.get_by_role("button", name="Invite phones on this Wi-Fi")).to_be_visible()
    expect(page.get_by_label("Link", exact=True)).to_have_count(0)
    assert_accessible(page)


def test_a_private_link_moves_a_seat_to_another_device_once(site, visit):
    table = Table.open(site, ["Ana", "Luis", BOT])
    old = table.show(visit(insecure(site.url) + BLANK))
    (asked,) = table.position()["to_move"]
    for button in ("Menu", "Players"):
        old.get_by_role("button", name=button, exact=True).click()
    old.get_by_role("button", name="Change device").nth(asked).click()
    link = old.get_by_label("Link", exact=True).input_value()
    assert_accessible(old)

    new = visit(link, "phone")
    assert Player(new).wait()
    assert "#" not in new.url
    expect(old.locator(".mat-tag.you")).to_have_count(1)
    assert table.view()["yours"] == [1 - asked]
    late = visit(link, "phone", allow=["status of 409"])
    expect(late.locator(".prompt-bar")).to_contain_text("You are watching")


def test_a_bot_stands_in_for_someone_who_left_until_they_return(site, visit):
    table = Table.open(site, ["Ana", OPEN, BOT])
    luis = table.join("Luis")
    while not table.view(luis)["guide"]:
        table.play()
    host = table.show(visit(site.url + BLANK))
    host.get_by_role("button", name="Let a bot play").click()
    expect(host.locator(ASKED)).to_be_visible()
    expect(host.locator(".mat-tag.stand_in")).to_have_count(1)
    returned = table.show(visit(site.url + BLANK, "phone"), luis)
    expect(returned.locator(".mat-tag.stand_in")).to_have_count(1)
    returned.get_by_role("button", name="Take the seat back").tap()
    expect(host.locator(".mat-tag.here")).to_have_count(1)


def test_a_page_reloaded_among_the_fists_learns_nothing_of_those_that_are_closed(site, visit):
    table = Table.open(site, ["Ana", OPEN, OPEN])
    others = [table.join("Luis"), table.join("Marta")]
    table.play_until("fist", *others)
    page = table.show(visit(site.url + BLANK))
    expect(page.locator(".flower .outlook")).not_to_have_count(0)
    mats, meadow = (page.locator(part).inner_html() for part in (".mats li:nth-child(2) .mat-tokens", ".meadow"))

    table.play(others[0])
    page.reload()
    expect(page.locator(".order .done")).to_contain_text(["Luis"])
    expect(page.locator(".flower .outlook")).not_to_have_count(0)
    assert page.locator(".mats li:nth-child(2) .mat-tokens").inner_html() == mats
    assert page.locator(".meadow").inner_html() == meadow
    expect(page.get_by_role("log").locator("p").last).to_have_text("Luis closes a fist.")
