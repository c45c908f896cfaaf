"""The private links that carry seats to another device, and browsers that will not store a key."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.devices import PASTE, assert_fits, duo, keep, key_on, own_link, row, until
from tests.browser.pages import NETWORK_DOWN, REFUSED, insecure
from tests.browser.player import ASKED, Player
from tests.browser.tables import BOT, OPEN, Table, set_speed
from tests.data import FOLDER
from tests.servers import Server

pytestmark = pytest.mark.slow

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, {get() { throw new DOMException("Access is denied", "SecurityError"); }})"""
FILL_STORAGE = """() => {
  for (let size = 2 ** 22; size >= 1; size /= 2)
    try { localStorage.setItem(size, "x".repeat(size)); } catch {}
}"""


def tables_of(site, link):
    answer = site.http.post("/api/device", json={"secret": link.partition("#device=")[2]})
    return {table["id"] for table in answer.raise_for_status().json()["tables"]}


def lose_answer(route):
    route.fetch()
    route.abort()


def test_one_link_carries_present_and_later_games_and_takes_nothing_from_the_device_that_opens_it(site, visit):
    (shared, luis), (moved, _), later, private = duo(site), duo(site), *(duo(site)[0] for _ in range(2))
    old = visit(insecure(site.url), "phone", allow=[NETWORK_DOWN])
    for table in (shared, moved):
        keep(old, table)
    old.get_by_role("button", name="Change device").tap()
    link = own_link(old)
    expect(old.get_by_role("img", name="QR code")).not_to_have_js_property("naturalWidth", 0)
    assert_fits(old)
    assert tables_of(site, link) == {shared.id, moved.id}
    old.route("**/tables/*/device", lambda route: route.fulfill(status=503), times=1)
    keep(old, later)
    until(old, lambda: later.id in tables_of(site, link))

    new = visit(insecure(site.url), allow=[NETWORK_DOWN])
    for table, key in ((shared, luis), (moved, "a key that holds nothing"), (private, private.key)):
        keep(new, table, key)
    new.route("**/api/device", lambda route: route.abort())
    new.goto(link)
    expect(new.locator(".toasts")).to_contain_text("Trying again")
    assert "#" not in new.url
    new.reload()
    new.unroute("**/api/device")
    expect(new.locator(".toasts")).to_contain_text("2 games are now on this device")
    expect(new.locator(".toasts")).to_contain_text("In one game this device already has a place")
    assert [table.view(key_on(new, table))["yours"] for table in (shared, moved, later)] == [[1], [0], [0]]
    assert moved.view()["yours"] == [0]

    new.get_by_role("button", name="Change device").click()
    assert tables_of(site, own_link(new)) == {shared.id, moved.id, later.id, private.id}
    assert tables_of(site, link) == {shared.id, moved.id, later.id}


def test_release_1s_keys_go_by_a_pasted_link_to_the_servers_new_address_and_play_on(visit, tmp_path):
    release = FOLDER / "releases" / "1"
    shutil.copyfile(release / "tables.sqlite", tmp_path / "tables.sqlite")
    stored = json.loads((release / "tables.json").read_text(encoding="utf-8"))
    with Server(tmp_path) as site:
        playing = stored["some fists closed"]
        to_move = playing["position"]["to_move"]
        asked = next(key for key, seats in playing["keys"].items() if set(seats) & set(to_move))
        tables = [
            Table(site, each["id"], asked if each is playing else next(iter(each["keys"]))) for each in stored.values()
        ]
        old = visit(insecure(site.url), allow=[NETWORK_DOWN])
        for table in tables:
            game = json.dumps({"id": table.id, "key": table.key, "touched": 1})
            old.evaluate("([name, game]) => localStorage.setItem(name, game)", [f"bzzz:/game:{table.id}", game])
        old.goto(f"{insecure(site.url)}/t/{playing['id']}")
        for button in ("Menu", "Players", "Change device"):
            old.get_by_role("button", name=button, exact=True).click()
        link = old.get_by_label("Link", exact=True).input_value()
        old.close()

        new = visit(site.url, "phone", allow=[NETWORK_DOWN])
        set_speed(new, "instant")
        new.get_by_label("Your name").focus()
        new.evaluate(PASTE, f"My games: <{link}>.\n")
        expect(new.locator(".home-games li")).to_have_count(len(tables))
        # In no fixed order: the finished game rises once its rematch has been looked up.
        for status in ("Your turn", "Waiting for players", "Zum won"):
            expect(new.locator(".home-games li", has_text=status)).to_have_count(1)
        row(new, tables[1]).get_by_role("link").tap()
        player = Player(new, "touch")
        assert player.wait()
        player.move_if_asked()
        until(new, lambda: tables[1].position()["to_move"] != to_move)
        new.close()


def test_the_box_opens_a_seats_link_or_a_tables_and_says_what_is_wrong_with_any_other(site, visit):
    table, waiting = Table.open(site, ["Ana", BOT, BOT]), Table.open(site, ["Ana", OPEN, OPEN])
    page = visit(site.url, "phone")

    def enter(text):
        page.get_by_role("button", name="Change device").tap()
        page.get_by_label("Or paste a link here").fill(text)
        page.keyboard.press("Enter")

    enter("https://old.example/")
    expect(page.get_by_role("alert")).to_contain_text("That is not a link")
    own_link(page)
    expect(page.get_by_role("button", name="Invite phones on this Wi-Fi")).to_be_visible()
    expect(page.get_by_role("img", name="QR code")).to_have_count(0)
    assert_fits(page)
    page.keyboard.press("Escape")
    for secret, said in (("0123", "cut short"), ("0" * 32, "leads to no games")):
        enter(f"old.example/#device={secret}")
        expect(page.locator(".toasts")).to_contain_text(said)
    enter(f"Come and play (https://old.example/games/t/{waiting.id})")
    expect(page.get_by_role("button", name="Take a seat")).to_be_visible()
    page.go_back()
    enter(f"https://old.example/t/{table.id}#seat={table.ask('POST', '/links', {})['secret']}.")
    expect(page.locator(ASKED)).to_be_visible()


def test_a_seats_link_is_tried_with_one_request_until_it_works_and_dropped_only_when_spent(site, visit):
    table = Table.open(site, ["Ana", BOT, BOT])
    link = f"{site.url}/t/{table.id}#seat={table.ask('POST', '/links', {})['secret']}"
    page, requests = visit(f"{site.url}/healthz", allow=[NETWORK_DOWN, REFUSED]), []
    too_many = {"status": 429, "json": {"error": {"code": "too_many_requests"}}}

    def fail(route):
        requests.append(route.request.post_data_json["request"])
        if len(requests) == 1:
            lose_answer(route)
        else:
            route.fulfill(**too_many if len(requests) == 2 else {"status": 503})

    page.route("**/claim", fail)
    page.goto(link)
    until(page, lambda: len(requests) >= 2)
    expect(page.locator(".toasts")).to_contain_text("Trying again")
    page.reload()
    until(page, lambda: len(requests) >= 3)
    assert (page.url, len(set(requests)), table.view()["yours"]) == (link, 1, [])
    page.goto(site.url)
    page.unroute("**/claim")
    expect(row(page, table)).to_contain_text("Your turn")

    page.goto(link)
    expect(page.locator(".toasts")).to_contain_text("has been used")
    expect(page.locator(ASKED)).to_be_visible()
    assert "#" not in page.url


@pytest.mark.parametrize("storage", ["blocked", "full"])
def test_a_browser_that_will_not_store_a_key_warns_offers_the_link_and_survives_a_reload(site, visit, storage):
    page = visit(f"{insecure(site.url)}/healthz", "phone", allow=["status of 404"])
    if storage == "full":
        page.evaluate(FILL_STORAGE)
    else:
        page.add_init_script(BLOCK_STORAGE)
    page.goto(insecure(site.url))
    page.get_by_role("button", name="Play against bots").tap()
    table = Table.on(page, site)
    warning = page.get_by_role("dialog", name="Your seat is not saved")
    assert tables_of(site, own_link(page)) == {table.id}
    assert_fits(page)
    warning.get_by_role("button", name="Close").tap()
    page.reload()
    expect(page.locator(".mat-tag.you")).to_have_count(1)
    expect(warning).to_have_count(0)
    page.go_back()
    expect(row(page, table)).to_be_visible()
    page.reload()
    expect(page.locator(".home-games")).to_contain_text("storage is blocked or full")
