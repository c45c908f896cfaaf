"""A table whose bot cannot move."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.browser.layout import layout_faults
from tests.browser.pages import assert_accessible
from tests.browser.tables import BOT, Table
from tests.servers import Server, eventually

pytestmark = pytest.mark.slow


def test_a_table_says_that_another_bot_had_to_stand_in(visit, tmp_path):
    # A broken installation. The easy bot needs no compiler.
    (tmp_path / "numba.py").write_text("raise ImportError('damaged')")
    with ExitStack() as stack:
        # Not as a block, which would fail on the traceback that it rightly logs.
        site = Server(tmp_path, env={"PYTHONPATH": str(tmp_path)}).start()
        stack.callback(site.stop)
        table = Table.open(site, ["Ana", {"bot": "hard"}, BOT])
        page = table.show(visit(site.url, "phone"))
        eventually(lambda: table.play() or table.view()["seats"][1]["substitute"] == "easy")
        expect(page.get_by_role("status").filter(has_text="Zum could not move. Standing in: Easy bot.")).to_be_visible()
        expect(page.locator(".mat-tag.substitute")).to_have_count(1)
        eventually(lambda: table.view()["guide"])
        assert_accessible(page)

        page.tap("[data-tool=menu]")
        page.get_by_role("button", name="Español").tap()
        page.get_by_role("button", name="Jugadores").tap()
        expect(page.locator(".seats li").nth(1)).to_contain_text("no ha podido jugar; suplente: Bot fácil")
        page.reload()
        expect(page.get_by_text("Zum no ha podido jugar. Suplente: Bot fácil.")).to_be_in_viewport()
        assert not layout_faults(page)
        page.close()
