"""Databases made by past releases, which every later one must open. Their files never change."""

import json
import shutil

import pytest

from bzzz import Game
from tests.data import FOLDER
from tests.servers import Server
from tests.web.playing import Device, at_step, ok, play_until


@pytest.mark.parametrize("release", ["1"])
def test_the_games_in_a_past_releases_database_are_as_they_were_and_go_on(release, tmp_path):
    folder = FOLDER / "releases" / release
    shutil.copyfile(folder / "tables.sqlite", tmp_path / "tables.sqlite")
    expected = json.loads((folder / "tables.json").read_text(encoding="utf-8"))
    with Server(tmp_path) as server:
        for table in expected.values():
            for key, yours in table["keys"].items():
                view = Device(server, table["id"], key).view()
                assert (view["yours"], view["version"], view["prompt"]) == (yours, table["version"], table["prompt"])
                assert [seat["name"] for seat in view["seats"]] == table["names"]
                assert (view["position"] or {}).items() >= table["position"].items()

        def devices(name):
            return [Device(server, expected[name]["id"], key) for key in expected[name]["keys"]]

        assert Game.from_record(ok(devices("finished")[0].get("record"))) == Game.from_record(
            expected["finished"]["record"]
        )
        waiting = devices("waiting")[0].spectator()
        assert ok(waiting.post("join", **expected["waiting"]["joining"]))["key"] in expected["waiting"]["keys"]
        assert ok(waiting.post("claim", secret=expected["waiting"]["link"]))["seats"] == [0]
        play_until(devices("some fists closed"), at_step("over"))
