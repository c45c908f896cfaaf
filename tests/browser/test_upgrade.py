"""An upgrade reaches the pages that are open, and never mixes old files with new ones."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import bzzz
from bzzz import Game
from bzzz.client import server_build
from tests.browser.devices import SET_HIDDEN
from tests.browser.pages import BLANK, NETWORK_DOWN, REFUSED
from tests.browser.player import answer
from tests.browser.tables import BOT, OPEN, Table, press
from tests.servers import Server

VERSION = "JSON.parse(document.getElementById('build').textContent).version"
PACKAGE = Path(bzzz.__file__).parent


def test_files_are_served_only_under_their_own_version_and_may_be_kept_for_ever(site):
    version = site.http.get("/version.txt").text
    assert f"static/{version}/boot.js" in site.http.get("/").text
    for name in ("app.js", "style.css", "pieces.svg", "locales/es.json"):
        assert "immutable" in site.http.get(f"/static/{version}/{name}").headers["Cache-Control"]
        outdated = site.http.get(f"/static/{'0' * 12}/{name}")
        assert (outdated.status_code, outdated.headers["Cache-Control"]) == (404, "no-store")


def test_a_tab_of_release_2_gets_no_new_module_and_is_let_reload(site):
    assert site.http.get("/static/lobby/TablePage.js").status_code == 404
    assert site.http.head("/static/boot.js").status_code == 200


def test_the_browser_gets_every_stylesheet_and_every_text_that_it_names_but_not_the_terminals():
    files = server_build().files
    assert all(path.read_bytes() in files["style.css"] for path in (PACKAGE / "client").rglob("*.css"))
    scripts = b"".join(content for name, content in files.items() if name.endswith(".js")).decode()
    texts = json.loads(files["locales/es.json"])
    assert set(re.findall(r'\bt\("([\w.]+)"', scripts)) - set(texts) == set()
    assert not [key for key in texts if key.startswith(("cli.", "play."))]


def test_no_module_awaits_at_its_top():
    """Safari runs the importers of such a module too early when several imports are under way."""
    top = re.compile(rb"^(?:await|(?:export )?(?:const|let) [^=;]+= await) ", re.MULTILINE)
    assert [
        name for name, content in server_build().files.items() if name.endswith(".js") and top.search(content)
    ] == []


@pytest.mark.slow
def test_open_pages_reload_after_an_upgrade_each_when_that_loses_nothing(visit, tmp_path):
    installed = shutil.copytree(PACKAGE, tmp_path / "src" / "bzzz")
    with Server(tmp_path, env={"PYTHONPATH": str(installed.parent)}) as site:
        shared, waiting = Table.open(site, ["Ana", "Luis", "Marta"]), Table.open(site, ["Ana", OPEN, OPEN])
        shared.play_until("propose")
        idle = Table.open(site, ["Ana", BOT, BOT]).show(visit(site.url + BLANK, allow=[NETWORK_DOWN, REFUSED]))
        moving, chatting, designing, reading = (idle.context.new_page() for _ in range(4))
        for page, path in {moving: BLANK, chatting: BLANK, designing: "/workshop", reading: "/replay"}.items():
            page.goto(site.url + path)
        leaving = visit(site.url, allow=[NETWORK_DOWN, REFUSED])  # with no rulebook in its cache
        shared.show(moving).click(answer("even"))
        group = moving.locator("[data-tray=group]").inner_text()
        waiting.show(chatting).get_by_label("Write a message").fill("See you at")
        designing.get_by_label("Cells", exact=True).first.fill("7")
        record = json.dumps(Game.new(["Eva", "Pau", "Sol"], seed=1).record()).encode()
        reading.locator("[type=file]").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": record})
        expect(reading.locator(".mat-name")).to_have_count(3)
        old = idle.evaluate(VERSION)

        texts = installed / "locales" / "en" / "app.json"
        texts.write_text(texts.read_text(encoding="utf-8").replace("BZZZ home", "New home"), encoding="utf-8")
        new = site.restart().http.get("/version.txt").text
        assert new != old

        def expect_upgraded(page):
            expect(page.locator(f"script[src*='{new}']")).to_be_attached()
            expect(page.locator(".not-started")).to_have_count(0)
            assert "version" not in page.url

        expect_upgraded(idle)
        leaving.get_by_role("link", name="Rules").click()
        expect(leaving.get_by_role("link", name="New home")).to_be_visible()
        for page in (designing, reading, moving, chatting):
            page.evaluate(SET_HIDDEN, False)
        for page in (designing, reading):
            expect_upgraded(page)
        expect(designing.get_by_label("Cells", exact=True).first).to_have_value("7")
        expect(reading.locator(".mat-name")).to_have_text(["Eva", "Pau", "Sol"])

        assert [page.evaluate(VERSION) for page in (moving, chatting)] == [old, old]
        assert moving.locator("[data-tray=group]").inner_text() == group
        moving.click(answer("propose"))
        press(chatting, "Send")
        for page in (moving, chatting):
            expect_upgraded(page)
        assert shared.position()["step"] == "respond"
        expect(chatting.locator(".chat-line")).to_have_text(["Ana See you at"])
        idle.context.close()
