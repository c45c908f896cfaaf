"""These tests cover what a device keeps, with several tabs and with things of the same name."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.devices import FILL_STORAGE
from tests.browser.pages import BLANK, NETWORK_DOWN, assert_accessible, store, stored
from tests.browser.tables import BOT, OPEN, Table, rules
from tests.data import FOLDER
from tests.servers import Server


def with_cells(cells, **changes):
    return rules(comb={"cells": cells, "prizes": [12, 6, 3]}, **changes)


def tab(page, url):
    other = page.context.new_page()
    other.goto(url)
    return other


def upload(page, ruleset):
    with page.expect_response("**/rulesets/check"):
        file = {"name": "rules.json", "mimeType": "text/plain", "buffer": json.dumps(ruleset).encode()}
        page.get_by_label("Upload").set_input_files(file)


def own_rulesets(page):
    return page.get_by_label("Ruleset").locator("option[value^=own]")


def started_with(page, site, title=None):
    if title:
        page.goto(f"{site.url}/?setup=bots")
        page.get_by_label("Ruleset").select_option(label=title)
    page.get_by_role("button", name="Start the game").click()
    return Table.on(page, site).ask("GET", "/ruleset")


def kept_cells(page, site):
    """The comb's cells in everything that a new tab finds in the workshop."""
    page, cells = tab(page, f"{site.url}/workshop"), []
    page.click(".saved summary")
    for item in page.locator(".saved li > :first-child").all():
        item.click()
        cells.append(page.get_by_label("Cells", exact=True).first.input_value())
    return sorted(cells)


@pytest.mark.slow
def test_rulesets_of_one_name_are_all_kept_and_the_very_same_one_once(site, visit):
    page = visit(f"{site.url}/?setup=bots")
    for count, cells in enumerate(range(6, 13), 1):
        upload(page, with_cells(cells))
        expect(own_rulesets(page)).to_have_count(count)
    upload(page, with_cells(7))
    expect(page.get_by_label("Ruleset")).to_have_value("own:standard 2")
    expect(own_rulesets(page)).to_have_count(7)
    assert started_with(page, site, "standard (yours)") == with_cells(6)
    assert started_with(page, site, "standard 7 (yours)") == with_cells(12)


@pytest.mark.slow
def test_the_workshop_plays_its_own_ruleset_and_keeps_each_that_it_played(site, visit):
    page = visit(site.url)
    for cells in (7, 8, 7):
        page.goto(f"{site.url}/workshop")
        page.get_by_label("Change all the combs at once").uncheck()
        page.get_by_label("Cells", exact=True).first.fill(str(cells))
        page.get_by_role("button", name="Play", exact=True).click()
        assert started_with(page, site)["comb"]["cells"] == cells
    assert started_with(page, site, "standard + comb.cells=8 (yours)")["comb"]["cells"] == 8


@pytest.mark.slow
def test_two_workshop_tabs_keep_their_own_edits(site, visit):
    first = visit(f"{site.url}/workshop", "phone")
    first.get_by_label("Cells", exact=True).first.fill("7")
    second = tab(first, first.url)
    expect(second.get_by_label("Cells", exact=True).first).to_have_value("7")
    second.get_by_label("Cells", exact=True).first.fill("8")
    for page, cells in ((first, "7"), (second, "8")):
        page.reload()
        expect(page.get_by_label("Cells", exact=True).first).to_have_value(cells)
    second.get_by_role("button", name="Duel").click()
    expect(second.get_by_label("Name of the ruleset")).to_have_value("duel")
    first.get_by_label("Cells", exact=True).first.fill("9")
    assert kept_cells(first, site) == ["8", "9"]

    first.click(".saved summary")
    assert_accessible(first)
    first.get_by_role("button", name="Forget Draft").last.click()
    first.get_by_role("button", name="Forget it").click()
    assert kept_cells(first, site) == ["9"]


@pytest.mark.slow
def test_a_duplicated_workshop_tab_does_not_replace_its_sources_edits(site, visit):
    first = visit(f"{site.url}/workshop")
    first.get_by_label("Cells", exact=True).first.fill("7")
    # Like a duplicate, a tab that a page opens gets a copy of its session storage.
    with first.context.expect_page() as opened:
        first.evaluate("() => void open(location.href)")
    opened.value.get_by_label("Cells", exact=True).first.fill("8")
    expect(first.locator(".saved li")).to_have_count(2)
    first.reload()
    expect(first.get_by_label("Cells", exact=True).first).to_have_value("7")
    assert kept_cells(first, site) == ["7", "8"]


def test_a_tab_changes_only_the_setting_that_was_touched(site, visit):
    first = Table.open(site, ["Ana", BOT, BOT]).show(visit(site.url + BLANK))
    second = tab(first, first.url)
    for page in (first, second):
        page.click("[data-tool=menu]")
    first.get_by_role("checkbox", name="Sound").uncheck()
    expect(second.get_by_role("checkbox", name="Sound")).not_to_be_checked()
    second.get_by_role("radio", name="Fast").check()
    assert second.evaluate("JSON.parse(localStorage['bzzz:/table'])") == {"speed": "fast", "sound": False}


@pytest.mark.slow
def test_two_guided_games_each_keep_their_place(site, visit):
    first = visit(site.url + BLANK)
    pages = [first, tab(first, site.url)]
    for page in pages:
        Table.open(site, ["Ana", BOT, BOT]).show(page, query="?learn")
        page.click(".lesson .primary")
    for page in pages:
        page.reload()
        expect(page.locator(".game")).to_have_attribute("data-lesson", "tokens")


def lose_answer(page, pattern):
    page.route(pattern, lambda route: (route.fetch(), route.abort()), times=1)


def test_a_table_whose_answer_was_lost_is_found_again_after_another_tab_has_opened_one(site, visit):
    first, requests = visit(site.url, allow=[NETWORK_DOWN]), []
    first.on("request", lambda sent: sent.url.endswith("/api/tables") and requests.append(sent.post_data_json))
    lose_answer(first, "**/api/tables")
    first.get_by_role("button", name="Play against bots").click()
    expect(first.get_by_role("alert")).to_contain_text("cannot be reached")
    second = tab(first, site.url)
    second.get_by_role("button", name="Learn to play").click()
    Table.on(second, site)
    first.get_by_role("button", name="Play against bots").click()
    Table.on(first, site)
    assert requests[0] == requests[1]


@pytest.mark.slow
def test_two_tabs_that_each_get_a_key_to_one_table_keep_both_seats(site, visit):
    table = Table.open(site, ["Ana", OPEN, OPEN, OPEN])
    first = visit(f"{site.url}/t/{table.id}", allow=[NETWORK_DOWN])
    second = tab(first, first.url)
    expect(second.get_by_label("Your name")).to_be_visible()
    lose_answer(first, "**/join")
    for page, name in ((first, "Luis"), (second, "Marta")):
        page.get_by_label("Your name").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator(".seats")).to_contain_text(name)
    expect(second.get_by_label("Your name")).to_have_count(0)
    first.reload()
    for page in (first, second):
        expect(page.locator(".seats li", has_text="on this device")).to_have_count(2)
    assert table.view(Table.on(first, site).key)["yours"] == [1, 2]


@pytest.mark.parametrize("release", ["1", "2"])
def test_what_a_release_stored_in_the_browser_opens_whole(visit, tmp_path, release):
    """Each release's own client wrote its `browser.json`, while it was served from that release's database."""
    folder = FOLDER / "releases" / release
    shutil.copyfile(folder / "tables.sqlite", tmp_path / "tables.sqlite")
    tables, browser = (json.loads((folder / name).read_bytes()) for name in ("tables.json", "browser.json"))
    with Server(tmp_path) as site:
        page = visit(site.url + BLANK, allow=[NETWORK_DOWN])
        page.evaluate("(all) => Object.keys(all).forEach((area) => Object.assign(window[area], all[area]))", browser)
        page.goto(site.url)
        expect(page.get_by_label("Your name")).to_have_value("Ana")
        expect(page.get_by_role("slider")).to_have_value({"1": "4", "2": "6"}[release])
        expect(page.locator(".home-games li")).to_have_count(2)
        expect(page.locator(".home-games")).to_contain_text("won")
        assert stored(page, "table")["sound"] is False
        assert [stored(page, name) for name in ("rulesets", "workshop", "lessons")] == [None] * 3
        page.goto(f"{site.url}/t/{tables['some fists closed']['id']}")
        expect(page.locator(".game")).to_have_attribute("data-lesson", "tokens")
        assert Table.on(page, site).view()["yours"] == [0]
        page.goto(f"{site.url}/t/{tables['waiting']['id']}")
        expect(page.locator(":is(.seats, .mats) li", has_text="on this device")).to_contain_text("Inés")

        page.goto(f"{site.url}/workshop")
        expect(page.get_by_label("Cells", exact=True).first).to_have_value("9")
        page.get_by_label("Cells", exact=True).first.fill("10")
        assert kept_cells(page, site) == {"1": ["10", "7", "8", "9"], "2": ["10", "7", "8"]}[release]
        assert started_with(page, site, "mine (yours)") == with_cells(8, name="mine")
        page.context.close()


@pytest.mark.parametrize(
    "place", ["sessionStorage['bzzz:/backup'] = JSON.stringify(backup)", "history.replaceState({backup}, '')"]
)
def test_a_seat_that_release_2_could_keep_only_in_its_tab_outlasts_the_upgrade(site, visit, place):
    table = Table.open(site, ["Ana", BOT, BOT])
    page = visit(site.url + BLANK)
    game = {"id": table.id, "key": table.key, "touched": 1}
    page.evaluate(f"(backup) => {{ history.replaceState(null, '', './'); {place} }}", [[f"game:{table.id}", game]])
    page.reload()
    expect(page.locator(".home-games")).to_contain_text("Ana")
    assert stored(page, f"game:{table.id}") == game


def test_what_full_storage_refuses_is_not_listed_as_kept_until_there_is_room(site, visit):
    page = visit(site.url + BLANK, "phone")
    store(page, "ruleset:old", {"id": "old", "ruleset": with_cells(6), "added": 1, "padding": "x" * 50_000})
    page.evaluate(FILL_STORAGE)
    page.goto(f"{site.url}/workshop")
    page.get_by_label("Cells", exact=True).first.fill("7")
    expect(page.locator(".unsaved")).to_contain_text(re.compile("Not saved.*Draft of standard"))
    expect(page.locator(".saved summary")).to_have_text("Kept on this device (1)")
    assert_accessible(page)
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("your ruleset is not saved")
    page.go_back()
    expect(page.locator(".unsaved li")).to_have_count(2)

    page.click(".saved summary")
    page.get_by_role("button", name="Forget standard (yours)").click()
    page.get_by_role("button", name="Forget it").click()
    expect(page.locator(".unsaved")).to_have_count(0)
    assert kept_cells(page, site) == ["7", "7"]
