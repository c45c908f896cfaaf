"""The page on bringing one's own bot, followed as it is written."""

import json
import shlex
import shutil

import pytest

from tests.bots.pools import EXAMPLES, with_this_bzzz, write_pool
from tests.browser.pages import assert_accessible
from tests.browser.player import Player
from tests.browser.tables import Table, set_speed
from tests.commands import bzzz
from tests.manual.pages import blocks, save_files
from tests.manual.rules_pages import ROOT
from tests.servers import Server

PAGE = ROOT / "docs" / "own-bots.md"
RATE, SERVE, COMPARE = (shlex.split(line)[1:] for block in blocks(PAGE, "sh") for line in block.splitlines())


@pytest.fixture
def folder(tmp_path):
    save_files(PAGE, tmp_path)
    shutil.copy(EXAMPLES / "bot.js", tmp_path)
    return tmp_path


@pytest.mark.slow
def test_two_settings_of_a_python_bot_the_javascript_one_and_the_built_in_ones_are_rated(folder, visit):
    if not shutil.which("node"):
        pytest.skip("THE JAVASCRIPT BOT DID NOT PLAY: install Node")
    done = bzzz(*RATE, "--games", 12, "--seed", 1, "--jobs", 1, "--json", cwd=folder)
    assert done.returncode == 0, done.stderr
    ratings = {each["bot"]: each["rating"] for each in json.loads(done.stdout)["ratings"]}
    assert set(ratings) == {"early", "late", "javascript", "random", "easy", "level:4", "quick"}
    assert ratings["quick"] > ratings["javascript"] > ratings["random"]
    assert ratings["late"] > ratings["early"]
    page = visit((folder / "ratings.html").as_uri())
    assert page.locator(".ratings th[scope=row]").all_inner_texts() == list(ratings)
    assert_accessible(page)


@pytest.mark.slow
def test_the_sequential_test_tells_the_two_settings_apart(folder):
    assert "Stronger: late won" in bzzz(*COMPARE, "--seed", 1, "--jobs", 1, cwd=folder).stdout


def test_the_command_written_in_python_plays(folder):
    pool = write_pool(folder, wrapped=with_this_bzzz("wrapped.py"))
    done = bzzz("arena", "--pool", pool, "--bots", "wrapped,random,random", "--games", 3, "--jobs", 1, "--json")
    assert json.loads(done.stdout)["wins"] == [3, 0, 0]


@pytest.mark.slow
def test_a_browser_plays_a_round_against_the_python_bot(folder, visit):
    with Server(folder, *SERVE, cwd=folder) as site:
        page = visit(site.url)
        set_speed(page, "instant")
        page.get_by_role("button", name="Set up a game").click()
        page.get_by_label("Seat 2", exact=True).select_option(label="Bot “early”")
        page.get_by_role("button", name="Start the game").click()
        table, player = Table.on(page, site), Player(page)
        while player.wait() and table.position()["round"] == 1:
            player.move()
        view = table.view()
        assert view["position"]["round"] == 2
        assert (view["seats"][1]["bot"], view["seats"][1]["substitute"]) == ("early", None)
        page.get_by_role("button", name="Menu").click()
        page.get_by_role("button", name="Players").click()
        assert "Bot “early”" in page.locator(".seats li").nth(1).inner_text()
        page.close()
