"""These tests cover the workshop and the rulebook."""

import json
import re

import httpx
import openpyxl
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from bzzz import Ruleset
from tests.browser.pages import assert_accessible
from tests.data import FOLDER, SPRAWL, STANDARD
from tests.lab.studies import played, variant

LONG_MS = 400_000


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def downloaded(page, name, folder):
    with page.expect_download() as waiting:
        button(page, name).click()
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path


def test_a_ruleset_is_edited_with_its_faults_in_place_and_then_downloaded_printed_and_played(site, visit, tmp_path):
    page = visit(f"{site.url}/workshop", "phone", "es")
    expect(page.get_by_text("Listo para jugar.")).to_be_visible()
    board = page.get_by_role("img", name="El tablero de este reglamento")
    before = board.inner_html()
    page.get_by_label("Nombre del reglamento").fill("<b>Mío</b>")
    page.get_by_label("Celdas").first.fill("25")
    expect(page.get_by_label("Celdas").first).to_have_accessible_description(re.compile("de 1 a 20"))
    button(page, "Descargar").click()
    expect(page.get_by_label("Celdas").first).to_be_focused()
    page.get_by_label("Celdas").first.fill("7")
    page.get_by_label("Puntos del primero").first.fill("12, 6 3")
    button(page, "Añadir una flor").click()
    page.get_by_label("Como máximo").fill("50")
    page.get_by_label("Como mínimo").fill("40")
    expect(page.get_by_text("Esta flor nunca puede dar puntos")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Tipo").select_option("most")
    expect(page.get_by_text("Listo para jugar.")).to_be_visible()
    assert board.inner_html() != before

    page.reload()
    mine = Ruleset.load(downloaded(page, "Descargar", tmp_path))
    assert (mine.name, mine.comb.cells, mine.comb.prizes, mine.flowers[-1].kind) == (
        "<b>Mío</b>",
        7,
        (12, 6, 3),
        "most",
    )
    button(page, "Imprimir").click()
    assert "Reglamento: <b>Mío</b>" in PdfReader(downloaded(page, "A4", tmp_path)).pages[0].extract_text()
    button(page, "Jugar").click()
    with page.expect_response(lambda response: response.url.endswith("/api/tables")) as made:
        page.locator("dialog button.primary").click()
    assert site.http.get(f"/api/tables/{made.value.json()['id']}/ruleset").json() == mine.to_json()


@pytest.mark.slow
def test_a_change_is_compared_with_another_ruleset_and_a_click_outside_does_not_stop_it(site, visit, tmp_path):
    (file := tmp_path / "short.toml").write_text(STANDARD.read_text().replace("max_rounds = 20", "max_rounds = 2"))
    page = visit(site.launch_url)
    page.goto(f"{site.url}/workshop")
    expect(page.get_by_text("Ready to play.")).to_be_visible()
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_label("Last round")).to_have_value("2")
    button(page, "Compare").click()
    expect(page.get_by_label("Compare with")).to_have_value("bundled:standard")
    page.get_by_label("Compare with").select_option("start")
    expect(page.get_by_text("the same rules and numbers as that one")).to_be_visible()
    button(page, "Close").click()
    page.get_by_label("Points for first").fill("60, 30")
    button(page, "Compare").click()
    page.mouse.click(2, 2)
    expect(page.locator(".answer")).to_contain_text("the comb", timeout=500_000)
    expect(page.locator(".changes")).to_contain_text("The prizes of the comb are 60/30 instead of 8/4.")
    expect(page.get_by_role("dialog")).to_contain_text("B is “standard + ")
    assert_accessible(page)
    with page.context.expect_page() as opened:
        page.get_by_role("button", name="The whole report").click()
    expect(opened.value.locator("svg").first).to_be_visible()


@pytest.mark.slow
def test_a_draft_that_the_server_has_not_checked_is_not_called_ready(site, visit):
    page = visit(f"{site.url}/workshop", allow=["ERR_FAILED"])
    expect(page.get_by_text("Ready to play.")).to_be_visible()
    page.route("**/api/workshop/preview", lambda route: route.abort())
    page.get_by_label("Last round").fill("0")
    expect(page.locator(".validity")).to_contain_text("Not checked")
    page.unroute("**/api/workshop/preview")
    expect(page.locator(".validity")).to_contain_text("1 thing to mend.")


@pytest.mark.slow
def test_what_was_removed_comes_back_in_its_place_and_other_edits_stay(site, visit, tmp_path):
    page, original = visit(f"{site.url}/workshop"), Ruleset.load()
    button(page, "Add a comb").click()
    button(page, "Remove comb 2").click()
    rows, titles = page.locator(".flower-row > button"), []
    for place in (0, len(original.flowers) - 2):
        expect(rows.nth(place)).to_contain_text("point")
        titles.append(rows.nth(place).inner_text().strip())
        rows.nth(place).click()
        button(page, "Remove").click()
    expect(button(page, "Undo").last).to_be_focused()
    button(page, "Add a flower").click()
    page.get_by_label("White", exact=False).first.fill(str(more := original.tokens.white + 2))
    expect(page.locator(".warning", has_text=f"{more} white")).to_be_visible()
    assert_accessible(page)
    for name in (*reversed(titles), "Comb 2"):
        page.locator(".removal", has_text=name).get_by_role("button").click()
    mine = Ruleset.load(downloaded(page, "Download", tmp_path))
    assert (mine.flowers[:-1], mine.tokens.white) == (original.flowers, more)
    assert len(mine.comb.series) == len(original.comb.series) + 1
    assert mine.name.startswith("standard + ")


def test_a_files_syntax_fault_is_shown_once_with_its_line(site, visit):
    page = visit(f"{site.url}/workshop", allow=["422"])
    expect(page.get_by_text("Ready to play.")).to_be_visible()
    page.locator("input[type=file]").set_input_files(FOLDER / "faults" / "curly-quotes.toml")
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text(re.compile(r"curly-quotes\.toml.*line 2: ", re.DOTALL))
    assert alert.inner_text().count("curly quotation mark") == 1
    page.get_by_label("Last round").fill("30")
    expect(alert).to_have_count(0)


def test_the_combs_change_together_and_a_draft_says_what_was_changed(site, visit, tmp_path):
    page, later = visit(f"{site.url}/workshop"), {"later": [{"cells": 4, "prizes": [8, 4]}] * 2}
    data = Ruleset.load(STANDARD).to_json()
    (file := tmp_path / "three.json").write_text(json.dumps(data | {"name": "three", "comb": data["comb"] | later}))
    expect(page.get_by_text("Ready to play.")).to_be_visible()
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_label("Name of the ruleset")).to_have_value("three")
    first = page.get_by_role("group", name="Comb 1", exact=True)
    first.get_by_label("Points for first").fill("20, 10")
    page.get_by_label("Change all the combs at once").uncheck()
    first.get_by_label("Cells").fill("6")
    combs = Ruleset.load(downloaded(page, "Download", tmp_path)).comb.series
    assert [(comb.cells, comb.prizes) for comb in combs] == [(6, (20, 10)), (4, (20, 10)), (4, (20, 10))]
    page.get_by_text("Kept on this device").click()
    expect(page.locator(".saved")).to_contain_text("the prizes of every comb are 20/10 instead of 8/4")


def open_short(page, folder, *settings):
    """Opens a ruleset whose games are quick, and in which the branch's only space decides them."""
    ruleset = variant("game.max_rounds=2", "branch.spaces=[60]", "name=short", *settings)
    (file := folder / "short.toml").write_text(ruleset.to_toml(), encoding="utf-8")
    expect(page.get_by_text("Ready to play.")).to_be_visible(timeout=LONG_MS)
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_label("Last round")).to_have_value("2")


def sweep_the_space(page, values):
    button(page, "Compare").click()
    page.get_by_text("One number").click()
    page.get_by_label("Number to vary").select_option(label="Points of branch space 1")
    page.get_by_label("Values to try").fill(values)
    button(page, "Try them").click()


def open_an_example(page):
    """Opens the answer's first example, and checks that it is at the move that its label gives."""
    example = page.locator(".examples button").first
    move = example.inner_text(timeout=LONG_MS).split()[-1]
    with page.context.expect_page() as opened:
        example.click()
    expect(opened.value.get_by_role("slider")).to_have_value(move, timeout=LONG_MS)


def study_a_sheet(page, folder):
    """Has a spreadsheet of two players' games refused under the usual ruleset, and read under the right one."""
    book = openpyxl.Workbook()
    for row in (["partida", "jugador", "orden", "puntos"], [1, "Ana", 1, 80], [1, "José", 2, 91]):
        book.active.append(row)
    book.save(file := folder / "sábado.xlsx")
    button(page, "Study saved games").click()
    page.get_by_label("Choose files").set_input_files(file)
    expect(page.locator("dialog .faults")).to_contain_text("sábado.xlsx: line 2", timeout=LONG_MS)
    page.get_by_label("The score sheets were played with").select_option("bundled:duel")
    expect(page.get_by_role("row", name="Winner's score")).to_contain_text("91", timeout=LONG_MS)
    expect(page.locator("dialog .faults")).to_have_count(0)


@pytest.mark.slow
def test_two_tabs_sweep_at_once_and_a_finding_opens_a_game_that_shows_it(site, visit, tmp_path):
    first = visit(site.launch_url)
    pages = [first, first.context.new_page()]
    for page, values in zip(pages, ("90", "80"), strict=True):
        page.goto(f"{site.url}/workshop")
        open_short(page, tmp_path, "branch.spaces=[1]")
        sweep_the_space(page, values)
    for page, value in zip(pages, ("90", "80"), strict=True):
        expect(page.get_by_text(re.compile(r"Bots have played \d+ games"))).to_be_visible(timeout=LONG_MS)
        expect(page.locator(".answer")).to_contain_text(f"At {value}: new problem: branch space 1 decides the game")
    assert_accessible(first)
    open_an_example(first)


@pytest.mark.slow
def test_a_score_sheet_is_set_beside_bots_games(site, visit, tmp_path):
    page = visit(site.launch_url, "phone")
    page.goto(f"{site.url}/workshop")
    study_a_sheet(page, tmp_path)
    assert_accessible(page)


@pytest.mark.slow
def test_saved_games_are_studied_and_the_files_that_were_not_used_are_named(site, visit, tmp_path):
    files = [tmp_path / f"{name}.json" for name in ("one", "two", "notes")]
    for seed, file in enumerate(files[:2]):
        file.write_text(json.dumps(played(seed).record()), encoding="utf-16")
    files[2].write_text("Ana won")
    page = visit(f"{site.url}/workshop", "phone")
    button(page, "Study saved games").click()
    page.get_by_label("Choose files").set_input_files(files)
    expect(page.get_by_role("heading", name="2 recorded games of “short” with 3 players.")).to_be_visible()
    expect(page.locator(".answer")).to_contain_text("too early to say, after 2 games")
    expect(page.locator("dialog .faults")).to_contain_text("notes.json: ")
    assert_accessible(page)
    assert "too early to say" in downloaded(page, "The whole report", tmp_path).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("query", "games", "code"),
    [
        ("", [{"name": "a", "content": "e30="}] * 51, "too_many_games"),
        ("", [{"name": "a", "content": "e"}], "malformed"),
        ("&report=0", [], "not_found"),
    ],
)
def test_a_study_that_cannot_be_made_is_refused_with_its_cause(site, query, games, code):
    refused = site.http.post(f"/api/workshop/studies?language=en{query}", json={"games": games})
    assert refused.json()["error"]["code"] == code


def test_studies_run_only_for_the_servers_owner(site):
    standard = Ruleset.load().to_json()
    body = {"a": standard, "b": standard, "players": 4, "language": "en"}
    refused = httpx.post(f"{site.url}/api/workshop/comparisons", json=body, trust_env=False)
    assert (refused.status_code, refused.json()["error"]["code"]) == (403, "not_local")


@pytest.mark.parametrize(
    ("device", "language", "says"), [("phone", "es", "Regla de la casa"), ("desktop", "en", "House rule")]
)
def test_the_rulebook_is_that_of_the_table_and_marks_the_house_rules(site, visit, device, language, says):
    sprawl = Ruleset.load(SPRAWL)
    seats = [{"name": "Ana"}] + [{"open": True}] * (max(sprawl.bees) - 1)
    table = site.http.post("/api/tables", json={"seats": seats, "ruleset": sprawl.to_json()}).json()["id"]
    page = visit(f"{site.url}/rules?table={table}", device, language)
    expect(page.locator("main")).to_contain_text(re.compile(rf"\b{sprawl.comb.cells} cel"))
    expect(page.locator("mark").first).to_contain_text(says)
    assert_accessible(page)
