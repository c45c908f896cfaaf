"""These tests cover the home page's list of games, and the form for a new one."""

import time

from playwright.sync_api import expect

from tests.browser.devices import SET_HIDDEN, assert_fits, duo, keep, key_on, pass_turn, row
from tests.browser.pages import BLANK, NETWORK_DOWN
from tests.browser.tables import OPEN, Table


def claim(table, key):
    """Moves a key's seats to a new key."""
    secret = table.ask("POST", "/links", {}, key)["secret"]
    return table.ask("POST", "/claim", {"secret": secret}, "none")["key"]


def test_the_list_keeps_fresh_unseen_and_says_how_each_seat_stands(site, visit):
    table, luis = duo(site)
    page = visit(site.url + BLANK, "phone", allow=[NETWORK_DOWN, "status of 404"])
    reads = []
    page.on("request", lambda sent: sent.method == "GET" and "/api/tables/" in sent.url and reads.append(sent.url))
    page.clock.install()
    page.goto(site.url)
    keep(page, table)
    game = row(page, table)
    expect(game).to_contain_text("Waiting for Luis, round 1")
    page.clock.pause_at(time.time() + 100)

    pass_turn(table, luis, table.key)
    page.clock.run_for(10_000)
    expect(game.locator(".badge")).to_contain_text("Your turn")

    page.evaluate(SET_HIDDEN, True)
    table.ask("DELETE", "/seats/0")
    page.evaluate(SET_HIDDEN, False)
    expect(game).to_contain_text("A bot is playing for you")

    page.route("**/api/tables/**", lambda route: route.abort())
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(page.locator(".home-games")).to_contain_text("may be out of date")
    page.unroute("**/api/tables/**")
    claim(table, table.key)
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(game).to_contain_text("Another device has the seat")
    expect(page.locator(".home-games")).not_to_contain_text("may be out of date")
    assert {url.partition("?")[2] for url in reads} == {"present=false"}


def test_a_rematch_is_joined_from_the_list_after_a_change_of_device_and_not_offered_once_forgotten(site, visit):
    table, luis = duo(site, rounds=1)
    table.play_until("over", luis)
    following = table.ask("POST", "/rematch", {})
    page = visit(site.url, "phone", "es")
    keep(page, table, claim(table, luis))
    join = page.get_by_role("button", name="Te espera la revancha")
    expect(join).to_be_visible()
    assert_fits(page)
    join.tap()
    rematch = Table.on(page, site)
    assert (rematch.id, rematch.view()["yours"], rematch.position()["round"]) == (following["id"], [1], 1)

    page.go_back()
    row(page, rematch).get_by_role("button").tap()
    page.get_by_role("button", name="Dejar mi asiento").tap()
    expect(page.locator(".home-games li")).to_have_count(1)
    expect(row(page, table).get_by_role("button")).to_have_count(1)
    assert rematch.view()["seats"][1]["stand_in"]


def test_forgetting_frees_every_seat_and_is_not_claimed_when_it_failed(site, visit):
    table, pruned = Table.open(site, ["Ana", "Luis", OPEN]), Table(site, "p" * 22, "key")
    page = visit(site.url, "phone", allow=[NETWORK_DOWN, "status of 404"])
    for game in (table, pruned):
        keep(page, game)
    expect(row(page, pruned)).to_contain_text("No longer on this server")
    row(page, pruned).get_by_role("button").tap()
    page.get_by_role("button", name="Remove from this device").tap()
    expect(row(page, pruned)).to_have_count(0)

    page.route("**/seats/1", lambda route: route.fulfill(status=503), times=1)
    row(page, table).get_by_role("button").tap()
    assert_fits(page)
    page.get_by_role("button", name="Give up my seat").tap()
    expect(page.locator(".toasts")).to_contain_text("has not been removed")
    assert (key_on(page, table), table.view()["yours"]) == (table.key, [1])
    page.get_by_role("button", name="Give up my seat").tap()
    expect(page.locator(".home-games")).to_have_count(0)
    assert [seat["open"] for seat in table.view()["seats"]] == [True] * 3
    assert page.evaluate("Object.keys(localStorage)") == ["bzzz:/recovery"]


def test_the_clocks_list_offers_play_over_days(site, visit):
    page = visit(site.url, "phone")
    for choice, terms in {
        "Over days, with no clock": (True, None),
        "Over days: 3 days a turn": (True, 3 * 86400),
        "1 hour a turn": (False, 3600),
    }.items():
        page.get_by_role("button", name="Play with friends").tap()
        page.get_by_label("Turn clock").select_option(label=choice)
        expect(page.get_by_text("Everyone moves when they can")).to_have_count(int(terms[0]))
        page.get_by_role("button", name="Create and invite").tap()
        view = Table.on(page, site).view()
        assert (view["days"], view["clock"]) == terms
        page.go_back()
