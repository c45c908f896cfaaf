"""What was released stays: programs keep working, and users' files keep opening."""

import json
import pickle

import pytest

from bzzz import Game, Ruleset
from tests.data import FOLDER
from tests.promises.surface import PINNED, surface
from tests.servers import Server

RELEASES = sorted((FOLDER / "releases").iterdir())


def test_the_public_names_flags_and_routes_are_those_pinned(tmp_path):
    with Server(tmp_path) as server:
        present = surface(server.http.get("/openapi.json").json())
    pinned = set(PINNED.read_text().splitlines())
    assert pinned - present == set(), "these were promised"
    assert present - pinned == set(), "if these are to be kept for ever, run `python -m tests.promises.surface`"


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_releases_record_and_ruleset_open_whole(release):
    written = json.loads((release / "record.json").read_text(encoding="utf-8"))
    position = json.loads((release / "position.json").read_text(encoding="utf-8"))
    game = Game.load(release / "record.json")
    assert game.position.to_json().items() >= position.items()
    assert [move.to_json() for move in game.moves] == written["moves"]
    assert Ruleset.load(release / "ruleset.toml") == game.ruleset
    assert game.ruleset.to_json().items() >= written["ruleset"].items()


def test_a_ruleset_and_a_game_that_release_1_pickled_still_load():
    release = FOLDER / "releases" / "1"
    ruleset, game = pickle.loads((release / "ruleset-and-game.pickle").read_bytes())
    assert (ruleset, game) == (Ruleset.load(release / "ruleset.toml"), Game.load(release / "record.json"))
