"""These tests cover the private links that carry seats to another device, and browsers that will not store a key."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.devices import FILL_STORAGE, PASTE, SET_HIDDEN, assert_fits, duo, keep, key_on, own_link, row, until
from tests.browser.pages import BLANK, NETWORK_DOWN, REFUSED, insecure, stored
from tests.browser.player import ASKED, Player
from tests.browser.tables import BOT, OPEN, Table, press, set_speed, short
from tests.data import FOLDER
from tests.servers import Server

pytestmark = pytest.mark.slow

BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, {get() { throw new DOMException("Access is denied", "SecurityError"); }})"""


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

    new = visit(insecure(site.url), allow=[NETWORK_DOWN, "status of 403"])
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


def test_a_long_link_goes_on_from_where_each_429_stopped_it(site, visit):
    secret, tables, reads = "s" * 32, [Table.open(site, ["Ana", OPEN, OPEN]) for _ in range(7)], []
    for table in tables:
        site.http.put(
            f"/api/tables/{table.id}/device", json={"secret": secret}, headers={"Authorization": f"Bearer {table.key}"}
        )
    page = visit(site.url + BLANK, allow=[REFUSED])
    # The list of games would read tables too, unless the page is out of sight.
    page.add_init_script(f"({SET_HIDDEN})(true)")

    def three_at_a_time(route):
        reads.append(route.request.url)
        return (
            route.continue_()
            if len(reads) % 4
            else route.fulfill(status=429, json={"error": {"code": "too_many_requests"}})
        )

    page.route("**/api/tables/*?present=false", three_at_a_time)
    page.goto(f"{site.url}/#device={secret}")
    expect(page.locator(".toasts")).to_contain_text("7 games are now on this device")
    assert len(reads) == 9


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
    page = visit(site.launch_url, "phone")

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
    page, requests = visit(site.url + BLANK, allow=[NETWORK_DOWN, REFUSED]), []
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


def test_an_ended_link_takes_its_seats_from_whoever_opened_it_and_the_next_link_is_new(site, visit):
    table = Table.open(site, ["Ana", BOT, BOT])
    owner = visit(insecure(site.url), "phone")
    keep(owner, table)
    press(owner, "Change device")
    link = own_link(owner)
    other = visit(link)
    row(other, table).get_by_role("link").click()
    expect(other.locator(".mat-tag.you")).to_be_visible()
    until(other, lambda: stored(other, f"recovery:{table.id}"))

    press(owner, "End this link")
    assert_fits(owner)
    press(owner, "End it")
    expect(other.locator(".prompt-bar")).to_contain_text("You are watching")
    clear_storage(other, f"t/{table.id}")
    expect(other.locator(".prompt-bar")).to_contain_text("You are watching")
    assert table.view(key_on(owner, table))["yours"] == [0]
    new = own_link(owner)
    assert (tables_of(site, link), tables_of(site, new)) == (set(), {table.id})


def clear_storage(page, path):
    """Clears what scripts have stored, as Safari does after a week, and then opens a page."""
    home = page.evaluate("document.baseURI")
    page.goto(home + BLANK[1:])
    page.evaluate("() => { localStorage.clear(); sessionStorage.clear(); }")
    page.goto(home + path)


def test_seats_results_and_the_link_come_back_after_storage_is_cleared_but_forgotten_games_do_not(site, visit):
    playing, forgotten = (Table.open(site, ["Ana", BOT, BOT]) for _ in range(2))
    finished = Table.open(site, ["Ana", {"bot": "level:1"}, {"bot": "level:1"}], short(1))
    finished.play_until("over")
    page = visit(insecure(site.url), "phone")
    for table in (playing, forgotten, finished):
        keep(page, table)
        until(page, lambda table=table: stored(page, f"recovery:{table.id}"))
    row(page, forgotten).get_by_role("button").tap()
    press(page, "Remove from this device")
    press(page, "Change device")
    with page.expect_response("**/device/cookie"):
        link = own_link(page)

    clear_storage(page, f"t/{playing.id}")
    assert Player(page).wait()
    Player(page, "touch").move()
    clear_storage(page, "")
    expect(page.locator(".home-games li")).to_have_count(2)
    expect(row(page, forgotten)).to_have_count(0)
    expect(page.locator(".climb .outcome")).to_have_count(1)
    press(page, "Change device")
    assert own_link(page) == link


@pytest.mark.parametrize("storage", ["blocked", "full"])
def test_the_cookie_keeps_a_seat_that_storage_refuses(site, visit, storage):
    page = visit(insecure(site.url) + BLANK, "phone")
    if storage == "full":
        page.evaluate(FILL_STORAGE)
    else:
        page.add_init_script(BLOCK_STORAGE)
    page.goto(insecure(site.url))
    with page.expect_response("**/tables/*/device"):
        press(page, "Play against bots")
    page.wait_for_url("**/t/*")
    page.reload()
    expect(page.locator(".mat-tag.you")).to_have_count(1)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_browser_that_keeps_neither_a_key_nor_the_cookie_warns_and_offers_the_link(site, visit):
    page = visit(insecure(site.url) + BLANK, "phone")
    page.add_init_script(BLOCK_STORAGE)
    page.route(
        "**/device/cookie",
        lambda route: route.continue_() if route.request.method == "GET" else route.fulfill(status=204),
    )
    page.goto(insecure(site.url))
    press(page, "Play against bots")
    expect(page.get_by_role("dialog", name="Your seat is not saved")).to_be_visible()
    assert tables_of(site, own_link(page)) == {page.url.split("/")[-1]}
    assert_fits(page)
    press(page, "Close")
    page.go_back()
    expect(page.locator(".home-games")).to_contain_text("blocks storage and cookies")
