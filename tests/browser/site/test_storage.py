"""Nothing that the site stores is lost: to another tab, an upgrade, a later release or another device."""

import json

import pytest
from playwright.sync_api import expect

from bzzz import client
from bzzz.browser import build
from tests.browser.devices import SET_HIDDEN, until
from tests.browser.pages import BLANK
from tests.browser.player import ASKED, Player
from tests.browser.site.visits import REQUEST, ask, sit, table_id, wait_until_kept
from tests.browser.tables import expect_scores, press, set_speed
from tests.browser.test_upgrade import VERSION
from tests.data import FOLDER

pytestmark = pytest.mark.slow

RELEASE = FOLDER / "releases" / "3"
PEOPLE = ["Ana", "Luis", "Marta"]
FILL = """async ({localStorage: items, indexedDB: {name, version, tables}}) => {
  Object.assign(localStorage, items);
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("shown").createIndex("at", "at");
    const store = request.result.createObjectStore("tables");
    for (const [id, table] of Object.entries(tables)) store.put(table, id);
  };
  await new Promise((resolve) => (request.onsuccess = resolve));
  request.result.close();
}"""


def second_tab(page):
    (other := page.context.new_page()).goto(page.url)
    expect(other.locator(ASKED)).to_be_visible()
    return other


def test_two_tabs_that_answer_one_prompt_do_not_fork_the_game(static, visit):
    sit(page := visit(static.url), PEOPLE)
    other, view, id = second_tab(page), ask(page), table_id(page)
    assert ask(other)["prompt"] == view["prompt"]
    send = f"(request) => void (window.sent = ({REQUEST})(request).then(() => 'made', () => 'refused'))"
    for tab, move in zip((page, other), view["guide"][0]["moves"], strict=True):
        tab.evaluate(send, ["POST", f"api/tables/{id}/moves", {"prompt": view["prompt"], "move": move}, id])
    assert [tab.evaluate("sent") for tab in (page, other)].count("made") == 1
    until(page, lambda: ask(page, "/events") == ask(other, "/events"))
    Player(other).move()
    turn = other.locator(ASKED).get_attribute("data-turn")
    expect(page.locator(ASKED)).to_have_attribute("data-turn", turn)


def test_an_upgrade_arrives_whole_or_not_at_all_and_two_tabs_go_on_with_their_game(engine, static, visit, monkeypatch):
    player = sit(page := visit(static.url, allow=["integrity", "net::ERR_"]), PEOPLE)
    assert player.play_until("propose")
    other, before, old = second_tab(page), ask(page), page.evaluate(VERSION)
    wait_until_kept(page)
    player.tap("[data-answer=even]")
    group = page.locator("[data-tray=group]").inner_text()

    gather = client.build
    monkeypatch.setattr(client, "build", lambda more, site: gather(site=site, more=more | {"new.js": b"// " * 99}))
    static.publish(files := build.site_files(engine))
    new, static.cut = files["version.txt"].decode(), ["new.js"]
    other.evaluate("navigator.serviceWorker.getRegistration().then((kept) => kept.update()).then(() => {})")
    until(other, lambda: any("new.js" in path for path, _ in static.sent))
    until(other, lambda: other.evaluate("navigator.serviceWorker.getRegistration().then((kept) => !kept.installing)"))
    other.reload()
    expect(other.locator(ASKED)).to_be_visible()
    assert other.evaluate(VERSION) == old

    static.cut = ()
    for tab in (page, other):
        tab.evaluate(SET_HIDDEN, False)
    expect(other.locator(f"script[src*='{new}']")).to_be_attached()
    expect(other.locator(ASKED)).to_be_visible()
    assert ask(other)["position"] == before["position"]
    assert (page.evaluate(VERSION), page.locator("[data-tray=group]").inner_text()) == (old, group)
    static.stop()
    player.tap("[data-answer=propose]")
    expect(page.locator(f"script[src*='{new}']")).to_be_attached()
    for tab in (page, other):
        expect(tab.locator(ASKED)).to_have_attribute("data-step", "respond")


def test_a_game_comes_back_without_the_pages_own_storage_unless_it_was_removed(static, visit):
    sit(page := visit(static.url), PEOPLE)
    page.goto(static.url + BLANK[1:])
    page.evaluate("localStorage.clear()")
    page.goto(static.url)
    expect(page.locator(".home-games li")).to_contain_text("Ana 0 Luis 0")
    page.locator(".home-games li button").first.click()
    page.get_by_role("dialog").locator(".primary, .danger").last.click()
    expect(page.locator(".home-games")).to_have_count(0)
    page.reload()
    expect(page.locator(".home-play")).to_be_visible()
    expect(page.locator(".home-games")).to_have_count(0)


def open_file(page, file):
    press(page, "Change device")
    page.locator("dialog [type=file]").set_input_files(file)
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("now here")
    press(page, "Close")


def test_one_file_carries_games_and_rulesets_to_another_device_and_to_a_server(static, site, visit, tmp_path):
    player = sit(page := visit(static.url, "phone"), PEOPLE)
    assert player.play_until("fist")
    player.move()
    position = ask(page)["position"]
    page.goto(static.url + "?page=workshop")
    page.get_by_label("Name of the ruleset").fill("Panal 🐝")
    page.goto(static.url)
    with page.expect_download() as download:
        page.locator(".keep-offer").get_by_role("button", name="Save all in a file").click()
    download.value.save_as(file := tmp_path / "games.json")

    for url, workshop in ((static.url, "?page=workshop"), (site.url + "/", "workshop")):
        open_file(other := visit(url, "phone"), file)
        set_speed(other, "instant")
        other.locator(".home-games a").click()
        expect(other.locator(ASKED)).to_have_attribute("data-step", "fist")
        expect_scores(other, position)
        assert Player(other).play_until("assign")
        other.goto(url + workshop)
        expect(other.get_by_label("Name of the ruleset")).to_have_value("Panal 🐝")


@pytest.mark.parametrize("kept_in", ["site.json", "device.json"])
def test_what_the_third_release_stored_opens_whole(static, visit, kept_in):
    """That release's own site wrote both files: its storage, and what "Save all in a file" gave."""
    expected = json.loads((RELEASE / "site.json").read_bytes())
    page = visit(static.url + BLANK[1:])
    if kept_in == "site.json":
        page.evaluate(FILL, expected)
    page.goto(static.url)
    if kept_in == "device.json":
        open_file(page, RELEASE / kept_in)
    expect(page.locator(".home-games li")).to_have_count(len(expected["positions"]))
    expect(page.locator(".climb .outcome")).to_have_count(1)
    for id, position in expected["positions"].items():
        view = ask(page, "?present=false", id=id)
        assert view["yours"] and {key: view["position"][key] for key in position} == position
    page.goto(static.url + "?page=workshop")
    expect(page.get_by_label("Name of the ruleset")).to_have_value("Panal 🐝")
