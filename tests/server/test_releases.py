"""Databases made by past releases, which every later one must open. Their files never change."""

import json
import shutil

import pytest

from bzzz import Game
from tests.commands import bzzz_here
from tests.data import FOLDER
from tests.server.playing import Device, at_step, ok, play_until
from tests.server.storing import connected
from tests.servers import Server


@pytest.mark.parametrize("release", ["1", "2"])
@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_the_games_in_a_past_releases_database_are_as_they_were_and_go_on(release, kind, tmp_path, request):
    folder = FOLDER / "releases" / release
    shutil.copyfile(folder / "tables.sqlite", tmp_path / "tables.sqlite")
    expected = json.loads((folder / "tables.json").read_text(encoding="utf-8"))
    url = None
    if kind == "postgresql":  # a backup keeps its source's schema
        url = request.getfixturevalue("postgres").new_database()
        assert bzzz_here("backup", url, "--database", tmp_path / "tables.sqlite").returncode == 0
        with connected(url) as connection:
            assert connection.exec_driver_sql("SELECT version_num FROM bzzz_schema").scalar() == f"{release:0>4}"
    with Server(tmp_path, database=url) as server:
        for table in expected.values():
            for key, yours in table["keys"].items():
                view = Device(server, table["id"], key).view()
                assert (view["yours"], view["version"], view["prompt"]) == (yours, table["version"], table["prompt"])
                assert [seat["name"] for seat in view["seats"]] == table["names"]
                assert (view["position"] or {}).items() >= table["position"].items()
                if yours:
                    assert ok(Device(server, table["id"], key).get("chat", after=0))["chat"] == table.get("chat", [])

        def devices(name):
            return [Device(server, expected[name]["id"], key) for key in expected[name]["keys"]]

        assert Game.from_record(ok(devices("finished")[0].get("record"))) == Game.from_record(
            expected["finished"]["record"]
        )
        waiting = devices("waiting")[0].spectator()
        assert ok(waiting.post("join", **expected["waiting"]["joining"]))["key"] in expected["waiting"]["keys"]
        assert ok(waiting.post("claim", secret=expected["waiting"]["link"]))["seats"] == [0]
        play_until(devices("some fists closed"), at_step("over"))
        for device in filter(lambda device: device.view()["yours"], devices("some fists closed")):
            ok(device.post("chat", seat=device.view()["yours"][0], phrase="good_game"))
            following = ok(device.post("rematch"))
        assert Device(server, following["id"], following["key"]).view()["position"]["round"] == 1


def test_release_2s_database_keeps_its_results_device_links_push_key_and_played_on_game(tmp_path):
    folder = FOLDER / "releases" / "2"
    shutil.copyfile(folder / "tables.sqlite", tmp_path / "tables.sqlite")
    expected = json.loads((folder / "tables.json").read_text(encoding="utf-8"))
    finished, played_on = expected["finished"], expected["played on"]
    with Server(tmp_path) as server:
        assert ok(server.http.get("/api/push"))["key"] == finished["push_key"]
        (linked,) = ok(server.http.post("/api/device", json={"secret": finished["device"]}))["tables"]
        assert Device(server, linked["id"], linked["key"]).view()["result"].items() >= finished["result"].items()
        (key,) = played_on["keys"]
        play_until([Device(server, played_on["id"], key)], at_step("propose"))
