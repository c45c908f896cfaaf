"""The server on Windows Python."""

import re
import socket
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import psutil
import pytest

from bzzz import Game
from tests.browser.engines import firefox, play_game, webkit
from tests.server import connections
from tests.server.playing import EASY, OPEN, RULES, Device, at_step, next_message, ok, play_until
from tests.servers import PATIENCE, Postgres, eventually, free_port
from tests.windows.running import COMPILING_SECONDS, CTRL_C, Console, Server, bzzz, run


@pytest.fixture
def server(folder):
    with Server(folder) as server:
        yield server
    assert "worker failed" not in server.output


def finished_game(server):
    ana = Device.host(server, "Begoña 🐝", EASY, EASY)
    play_until([ana], at_step("over"))
    return ana


@pytest.mark.parametrize("browser", [webkit, firefox])
def test_a_whole_game_against_hard_with_a_hint_and_a_review(browser, server):
    with browser() as page:
        play_game(page, server.url, "hard", hint=True, review=True)


def test_it_still_answers_after_200_reset_connections(server):
    requests = ("", "", "GET /hea", "GET /locales/es.json HTTP/1.1\r\nHost: localhost\r\n\r\n")
    # While it is suspended, they are reset before it can accept them.
    process = psutil.Process(server.process.pid)
    for number in range(200):
        if number % 50 == 0:
            process.resume() if number % 100 else process.suspend()
        connections.reset(connections.connected(server, requests[number % len(requests)]))
    for _ in range(10):
        connections.reset(connections.silent_websocket(server))
    finished_game(server)
    server.stop()
    assert (server.process.returncode, server.output.count("\n")) == (0, 1), server.output


def test_it_holds_more_connections_than_select_could(server):
    with ExitStack() as stack:
        held = [stack.enter_context(connections.half_a_head(server)) for _ in range(600)]
        for connection in held:
            connection.sendall(b"host\r\n\r\n")
        assert all(b"200 OK" in connection.recv(1000) for connection in held)


def test_ctrl_c_drops_stalled_connections_quietly(server):
    with ExitStack() as stack:
        for stall in connections.STALLED:
            stack.enter_context(stall(server))
        server.stop()
    assert (server.process.returncode, server.output.count("\n")) == (0, 1), server.output


def test_opening_it_to_the_network_keeps_its_connections(server):
    ana = Device.host(server, "Ana", OPEN, OPEN)
    with ana.socket() as websocket:
        next_message(websocket)
        ok(server.http.post("/api/wifi"))
        ana.invite("Luis")
        next_message(websocket, lambda message: "Luis" in str(message))
    with ana.socket() as websocket:
        next_message(websocket)
    assert not ok(server.http.get("/api/server"))["can_open"]
    ok(server.http.delete("/api/wifi"))
    with ana.socket() as websocket:
        next_message(websocket)


def test_a_port_that_is_in_use_or_denied_is_said_plainly(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port, said in ((taken.getsockname()[1], b"is in use"), (700, b"keeps port 700 from BZZZ")):
            done = bzzz("--no-browser", "--port", port, "--database", folder / "tables.sqlite")
            assert (done.returncode, said in done.stderr) == (1, True), done.stderr


def test_when_the_usual_port_is_denied_another_is_taken(folder):
    script = (
        "from bzzz.cli import main, serve; from bzzz.server.server import Server; serve.USUAL_PORT = 700; "
        "Server.run = lambda *_: None; main(['--no-browser', '--database', 'tables.sqlite'])"
    )
    assert b"keeps port 700 from BZZZ, so it uses" in run("-c", script, cwd=folder).stderr


def test_a_second_bzzz_finds_the_first(server):
    done = bzzz("--no-browser", "--port", server.port, "--database", server.database)
    assert (done.returncode, server.launch_url.encode() in done.stdout) == (0, True), done.stderr


def compare(server):
    wanted = {"a": RULES, "b": RULES | {"game": {"max_rounds": 2}}, "players": 3, "language": "es"}
    return "/api/workshop/comparisons/" + ok(server.http.post("/api/workshop/comparisons", json=wanted))["id"]


def test_the_workshop_compares_and_prints(server):
    comparison = compare(server)
    eventually(lambda: ok(server.http.get(comparison))["status"] == "done", COMPILING_SECONDS, every=1)
    assert "ó" in server.http.get(f"{comparison}/report").text
    kit = server.http.post("/api/workshop/kit", params={"paper": "a4", "language": "es"}, json=RULES)
    assert kit.content.startswith(b"%PDF")


def test_when_it_is_killed_its_processes_end_quietly(server):
    comparison = compare(server)
    eventually(lambda: ok(server.http.get(comparison))["games"], COMPILING_SECONDS)
    server.kill()
    server.copier.wait(PATIENCE)  # they all write to its pipe
    assert server.output.count("\n") == 1, server.output


def test_ctrl_c_in_its_console_is_for_the_server_alone(folder):
    port = free_port()
    with Console("--no-browser", "--port", port, "--database", "tables.sqlite", cwd=folder) as console:
        token = re.search(r"token=(\w+)", console.read_until(r"token=\w{48}"))[1]
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False) as http:
            http.get("/launch", params={"token": token})
            server = SimpleNamespace(http=http, port=port)
            comparison = compare(server)
            eventually(lambda: ok(http.get(comparison))["total"], COMPILING_SECONDS)
            # This keeps the server from ending the comparison at once.
            with connections.half_a_body(server):
                console.type(CTRL_C)
                assert "Traceback" not in console.read_to_the_end()
        assert console.process.wait(PATIENCE) == 0


def test_backup_and_prune_work_beside_a_running_server(server, folder):
    ana, copy = finished_game(server), folder / "copia de año.sqlite"
    record = ok(ana.get("record"))
    for flags in ([], ["--overwrite"]):
        done = bzzz("backup", copy, "--database", server.database, *flags)
        assert b"1 table copied" in done.stdout, done.stderr
    assert b"1 table deleted" in bzzz("prune", "--older-than", 0, "--yes", "--database", server.database).stdout
    eventually(lambda: ana.get("").status_code == 404)
    with Server(folder, database=copy) as restored:
        assert ok(ana.through(restored).get("record")) == record
        done = bzzz("backup", copy, "--database", server.database, "--overwrite")
        assert (done.returncode, done.stderr.count(b"\n")) == (1, 1), done.stderr
        assert ok(ana.through(restored).get("record")) == record


def test_a_game_in_postgresql_outlasts_a_kill(folder):
    with Postgres() as cluster, Server(folder, database=cluster.new_database()) as server:
        ana = finished_game(server)
        server.restart()
        assert Game.from_record(ok(ana.get("record"))).over
