"""Two servers on one PostgreSQL."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from bzzz import Game
from tests.server.playing import (
    EASY,
    OPEN,
    RULES,
    Device,
    at_fists,
    at_once,
    at_step,
    lasting,
    next_message,
    ok,
    people_at_table,
    play_until,
    refusal,
)
from tests.server.storing import connected
from tests.servers import Server, eventually


@pytest.fixture(scope="module")
def pair(postgres, tmp_path_factory):
    """They start together, so both find the database empty."""
    url, folder = postgres.new_database(), tmp_path_factory.mktemp("pair")
    servers = [Server(folder, database=url), Server(folder, database=url)]
    with ThreadPoolExecutor() as threads:
        starts = [threads.submit(server.start) for server in servers]
    try:
        yield [start.result() for start in starts]
    finally:
        for server in servers:
            server.stop()
    assert not any("Traceback" in server.output for server in servers)


def version_is(version):
    return lambda message: message.get("view", {}).get("version", 0) >= version


def test_any_request_can_go_to_either_process(pair):
    table = Device.host(pair[0], "Ana", "Luis", "Marta")
    view, sides = table.view(), [table, table.through(pair[1])]
    while view["position"]["step"] != "over":
        sides.reverse()
        view = sides[0].move(view)
        assert lasting(sides[1].view()) == lasting(view)
    assert sides[0].entries() == sides[1].entries()


def test_the_database_carries_moves_and_presence_to_the_other_process(pair):
    ana, luis, marta = people_at_table(pair[0])
    with luis.through(pair[1]).socket() as his, ana.socket() as hers:
        next_message(his, lambda message: message["view"]["seats"][0]["present"])
        next_message(hers, lambda message: message["view"]["seats"][1]["present"])
        assert refusal(ana.post("seats/1/stand-in")) == (409, "not_away")
        with connected(pair[0].database) as connection:
            driver = connection.connection.driver_connection
            driver.autocommit = True
            driver.execute("LISTEN bzzz")
            version = play_until([ana, luis, marta], at_step("work"))["version"]
            assert any(notice.payload.endswith(f" {ana.table} {version}") for notice in driver.notifies(timeout=60))
        next_message(his, version_is(version))


def test_fists_and_double_taps_that_reach_both_processes_at_once_count_once_each(pair):
    devices = at_fists(pair[0], people=4)
    before = devices[0].through(pair[1]).view()["version"]
    sends = [
        partial(device.through(server).post, "moves", **body)
        for device in devices
        for body in [device.next_move()]
        for server in pair
    ]
    assert [answer.status_code for answer in at_once(*sends)] == [200] * 8
    assert [entry["by"] for entry in devices[0].entries(before)].count("person") == 4

    guest, request = Device.host(pair[0], "Ana", OPEN, OPEN).spectator(), secrets.token_hex(16)
    joined = at_once(*(partial(guest.through(server).post, "join", name="Luis", request=request) for server in pair))
    assert ok(joined[0]) == ok(joined[1])
    assert guest.view()["seats"][2]["open"]


@pytest.mark.slow
def test_the_bots_and_the_clock_go_on_when_the_process_that_owed_them_dies(pair):
    timed = Device.host(pair[0], "Ana", "Luis", "Marta", clock=1, ruleset=RULES).through(pair[1])
    bots = Device.host(pair[0], EASY, EASY, EASY, ruleset=RULES).through(pair[1])
    pair[0].kill()
    try:
        left_at = timed.view()["version"]
        assert bots.view()["position"]["step"] != "over"
        end = play_until([bots], at_step("over"))
        assert Game.from_record(ok(bots.get("record"))).position.to_json() == end["position"]
        eventually(lambda: any(entry["by"] == "clock" for entry in timed.entries(left_at)))
    finally:
        pair[0].start()


def test_while_the_database_is_away_nothing_is_acknowledged_and_afterwards_all_goes_on(pair, postgres):
    table = Device.host(pair[0], "Ana", "Luis", "Marta")
    body = table.next_move()
    with table.through(pair[1]).socket() as socket:
        next_message(socket)
        postgres.crash()
        try:
            assert refusal(pair[0].http.get("/healthz")) == (503, "database_away")
            assert refusal(table.post("moves", **body)) == (503, "database_away")
        finally:
            postgres.start()
        next_message(socket, version_is(ok(table.post("moves", **body))["version"]))
    assert pair[1].http.get("/healthz").status_code == 200
