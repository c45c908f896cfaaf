"""The workshop and the rulebook."""

import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from bzzz import Ruleset
from tests.browser.pages import assert_accessible
from tests.data import SPRAWL, STANDARD
from tests.servers import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("workshop")) as running:
        yield running


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def downloaded(page, name, folder):
    with page.expect_download() as waiting:
        button(page, name).click()
    waiting.value.save_as(path := folder / waiting.value.suggested_filename)
    return path


def test_a_ruleset_is_edited_with_its_faults_in_place_and_then_downloaded_printed_and_played(server, visit, tmp_path):
    page = visit(f"{server.url}/workshop", "phone", "es")
    expect(page.get_by_text("Listo para jugar.")).to_be_visible()
    board = page.get_by_role("img", name="El tablero de este reglamento")
    before = board.inner_html()
    page.get_by_label("Nombre del reglamento").fill("<b>Mío</b>")
    page.get_by_label("Celdas").fill("25")
    expect(page.get_by_label("Celdas")).to_have_accessible_description(re.compile("de 1 a 20"))
    button(page, "Descargar").click()
    expect(page.get_by_label("Celdas")).to_be_focused()
    page.get_by_label("Celdas").fill("7")
    page.get_by_label("Puntos del primero").fill("12, 6 3")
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
    assert server.http.get(f"/api/tables/{made.value.json()['id']}/ruleset").json() == mine.to_json()


def test_a_change_is_compared_with_the_original(server, visit, tmp_path):
    (file := tmp_path / "short.toml").write_text(STANDARD.read_text().replace("max_rounds = 20", "max_rounds = 2"))
    page = visit(f"{server.url}/workshop")
    expect(page.get_by_text("Ready to play.")).to_be_visible()
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_label("Last round")).to_have_value("2")
    page.get_by_label("Points for first").fill("60, 30")
    button(page, "Compare").click()
    expect(page.locator(".findings")).to_contain_text("comb", timeout=500_000)
    assert_accessible(page)
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="The whole report").click()
    expect(opened.value.locator("svg").first).to_be_visible()


def test_studies_run_only_for_the_servers_own_machine(server):
    standard = Ruleset.load().to_json()
    body = {"a": standard, "b": standard, "players": 4, "language": "en"}
    refused = server.http.post("/api/workshop/comparisons", json=body, headers={"X-Forwarded-For": "203.0.113.7"})
    assert (refused.status_code, refused.json()["error"]["code"]) == (403, "not_local")


@pytest.mark.parametrize(
    ("device", "language", "says"), [("phone", "es", "Regla de la casa"), ("desktop", "en", "House rule")]
)
def test_the_rulebook_is_that_of_the_table_and_marks_the_house_rules(server, visit, device, language, says):
    sprawl = Ruleset.load(SPRAWL)
    seats = [{"name": "Ana"}] + [{"open": True}] * (max(sprawl.bees) - 1)
    table = server.http.post("/api/tables", json={"seats": seats, "ruleset": sprawl.to_json()}).json()["id"]
    page = visit(f"{server.url}/rules?table={table}", device, language)
    expect(page.locator("mark", has_text=re.compile(rf"\b{sprawl.comb.cells} cel"))).to_contain_text(says)
    assert_accessible(page)
