"""The site plays the same game as native code. `make bench` compares the top level on every position too."""

import json

import pytest

from bzzz.bots.levels import LADDER, read_level
from bzzz.browser import search
from tests.browser.site import positions
from tests.browser.site.visits import REQUEST
from tests.data import conformance

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def views():
    return positions.positions(1000)


@pytest.mark.parametrize("name", LADDER)
def test_webassembly_makes_the_same_moves_from_the_same_seeds(engine, views, name):
    level, views = read_level(name), views[:100] if name == LADDER[-1] else views
    answers = positions.answers_in_node(engine, positions.questions(level, views))
    assert list(map(search.read_answer, answers)) == positions.native_moves(level, views)


def test_the_conformance_games_give_their_positions_in_pyodide(static, visit):
    page = visit(static.url)
    page.wait_for_selector(".home-play")
    for case in conformance("games"):
        script = f"async (record) => JSON.stringify(await ({REQUEST})(['POST', 'api/replay', JSON.parse(record)]))"
        entries = json.loads(page.evaluate(script, json.dumps(case["record"])))["entries"]
        for moves, expected in case["positions"].items():
            assert {key: entries[int(moves)]["position"][key] for key in expected} == expected, case["name"]
