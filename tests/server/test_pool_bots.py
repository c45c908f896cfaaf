"""The operator's own bots at the table."""

import pytest

from tests.bots.pools import assert_none_left, faulty, python_bot, write_pool
from tests.server.playing import EASY, OPEN, Device, at_step, ok, play_until, refusal
from tests.servers import Server, eventually

pytestmark = pytest.mark.slow

MINE = {"bot": "mine"}


def substitutes(device):
    return {entry["substitute"] for entry in device.entries() if "substitute" in entry}


def test_only_the_pool_names_code_and_a_table_outlives_its_bot(tmp_path):
    (tmp_path / "trap.py").write_text("open('sprung', 'w')")
    pool = write_pool(
        tmp_path, mine=python_bot("Prints"), raises=python_bot("Raises"), hangs=python_bot("Hangs", seconds=0.1)
    )
    with Server(tmp_path, "--pool", pool, cwd=tmp_path) as site:
        assert ok(site.http.get("/api/server"))["bots"][-3:] == ["mine", "raises", "hangs"]
        ana = Device.host(site, "Ana", OPEN, OPEN)
        for name in ("trap:Bot", "hard:9999999", "Mine"):
            seats = [{"name": "Ana"}, EASY, {"bot": name}]
            assert refusal(site.http.post("/api/tables", json={"seats": seats})) == (422, "unknown_bot")
            assert refusal(ana.request("PUT", "seats/1", json={"bot": name})) == (422, "unknown_bot")
            assert refusal(ana.post("start", bot=name)) == (422, "unknown_bot")
        ok(ana.request("PUT", "seats/1", json=MINE))
        ok(ana.post("start", **MINE))
        play_until([ana], lambda view: view["position"]["round"] == 2 and view["guide"])
        assert not substitutes(ana)

        luis = Device.host(site, "Luis", {"bot": "raises"}, {"bot": "hangs"})
        assert [seat["substitute"] for seat in play_until([luis], at_step("over"))["seats"]] == [None, "easy", "easy"]
        assert site.output.count("The bot hangs failed") == 1
        assert "ZeroDivisionError" in site.output

        site.flags = []
        site.restart()
        assert play_until([ana], at_step("over"))["seats"][1]["bot"] == "mine"
        assert substitutes(ana) == {"easy"}
    assert not (tmp_path / "sprung").exists()


def test_a_slow_bot_holds_up_no_other_and_dies_with_the_server(tmp_path):
    pool = write_pool(tmp_path, slow=faulty("late", seconds=600), mine=python_bot("PlaysAtRandom"))
    with Server(tmp_path, "--pool", pool) as site:
        for _ in range(9):
            Device.host(site, *[{"bot": "slow"}] * 3)
        eventually((tmp_path / "asked").exists)
        ana = Device.host(site, "Ana", MINE, EASY)
        play_until([ana], at_step("over"))
        assert not substitutes(ana)
        assert len((tmp_path / "pids").read_text().splitlines()) <= 2
        site.kill()
    assert_none_left(tmp_path)
