"""What was released stays: programs keep working, and users' files keep opening."""

import json
import random

import pytest

from bzzz import Game, Ruleset
from bzzz.bots import Pool, make_bot
from bzzz.bots.registry import entrant_of, level_of
from tests.data import FOLDER
from tests.promises.surface import PINNED, surface
from tests.servers import Server

RELEASES = sorted(record.parent for record in (FOLDER / "releases").glob("*/record.json"))


def test_the_names_flags_and_routes_that_the_docs_show_are_those_pinned(tmp_path):
    with Server(tmp_path) as server:
        present = surface(server.http.get("/openapi.json").json())
    pinned = set(PINNED.read_text().splitlines())
    assert pinned - present == set(), "these were promised, and the product or its docs have lost them"
    assert present - pinned == set(), "the docs now promise these: run `python -m tests.promises.surface`"


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_releases_record_and_ruleset_open_whole(release):
    written = json.loads((release / "record.json").read_text(encoding="utf-8"))
    position = json.loads((release / "position.json").read_text(encoding="utf-8"))
    game = Game.load(release / "record.json")
    assert game.position.to_json().items() >= position.items()
    assert [move.to_json() for move in game.moves] == written["moves"]
    assert Ruleset.load(release / "ruleset.toml") == game.ruleset
    assert game.ruleset.to_json().items() >= written["ruleset"].items()


def test_release_2s_pool_opens_whole_and_its_bots_play():
    folder = FOLDER / "releases" / "2" / "pool"
    pool = Pool.load(folder / "pool.toml")
    assert pool.names == ("Rápido 1.2", "gentle", "keeper", "script")
    fitted, keeper, script = level_of("Rápido 1.2", pool), make_bot("keeper", pool), entrant_of("script", pool)
    assert (fitted.name, fitted.budget, fitted.weights) == ("hard", 30, folder / "weights.json")
    assert level_of("gentle", pool) == level_of("level:3")
    assert (keeper.layers, keeper.checkpoint) == ([8, 4], str(folder / "weights.json"))
    assert (script.words, script.environment) == (("node", "my bots/bot.js", "--quiet"), (("MOOD", "calm"),))
    assert (script.seconds, script.start_seconds) == (0.5, 90)

    game, bots = Game.new(3, seed=1), [make_bot(name, pool) for name in pool.names[:3]]
    while game.position.round < 2:
        seats = game.to_move
        game = game.play(bots[seats[0]].choose(game.view(seats[0]), random.Random(1))) if seats else game.roll()
    assert {move.to_json().get("seat") for move in game.moves} == {None, 0, 1, 2}
