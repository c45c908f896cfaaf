"""The launch token makes the owner, and lets a second `bzzz` find the first."""

import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bzzz.cli import main, serve
from tests.server.playing import OPEN, ok, refusal
from tests.servers import Server, client, free_port

TABLE = {"seats": [{"name": "Ana"}, OPEN, OPEN]}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("launch"), "--max-tables", 2, "--max-requests", 40) as server:
        yield server


def test_without_the_token_localhost_is_a_stranger_but_a_program_there_can_play(server):
    """A forwarder such as `ssh -R` sends just these requests."""
    with client(server.url) as guest:
        guest.headers["Host"] = f"localhost:{server.port}"
        assert not ok(guest.get("/api/server"))["local"]
        for method, route in (("POST", "wifi"), ("DELETE", "wifi"), ("POST", "workshop/comparisons")):
            assert refusal(guest.request(method, f"/api/{route}", json={})) == (403, "not_local")
        made = [guest.post("/api/tables", json=TABLE) for _ in range(3)]
        assert [each.status_code for each in made] == [201, 201, 429]
        assert any(guest.get("/api/server").status_code == 429 for _ in range(5000))
        assert all(guest.get(f"/api/tables/{ok(made[0])['id']}").is_success for _ in range(20))
    assert all(server.http.post("/api/tables", json=TABLE).is_success for _ in range(3))


def test_the_printed_address_is_traded_for_a_cookie_that_outlasts_a_restart(server):
    server.restart()
    with client(server.url) as browser:
        for wrong in ("", "ñ", server.token[:-1]):
            assert "set-cookie" not in browser.get("/launch", params={"token": wrong}).headers
        answer = browser.get(server.launch_url)
        assert (answer.status_code, answer.headers["Location"]) == (303, "/")
        assert all(word in answer.headers["Set-Cookie"] for word in ("HttpOnly", "Max-Age", "SameSite"))
        assert ok(browser.get("/api/server"))["local"]
    assert server.output.count(server.launch_url) == 2


@pytest.fixture
def second(monkeypatch, capsys):
    """Runs `bzzz` where the usual port is the one given, and returns its status, its words and what it opened."""

    def second(usual_port, database, *flags):
        opened = []
        monkeypatch.setattr(serve, "USUAL_PORT", usual_port)
        monkeypatch.setattr(serve, "_open_browser", opened.append)
        monkeypatch.setattr("bzzz.server.server.Server.run", lambda *_: pytest.fail("a second server started"))
        monkeypatch.setattr("gc.freeze", lambda: None)
        with pytest.raises(SystemExit) as ended:
            main(["serve", "--database", str(database), *map(str, flags)])
            sys.exit(0)
        return ended.value.code or 0, "".join(capsys.readouterr()), opened

    return second


def test_a_second_bzzz_opens_the_first_on_whichever_port_it_is(server, second):
    for usual_port in (server.port, free_port()):
        status, said, opened = second(usual_port, server.database)
        assert (status, "already running" in said, opened) == (0, True, [server.launch_url])


def test_a_second_bzzz_does_not_pretend_to_have_taken_other_options(server, second):
    assert second(server.port, server.database, *server.flags)[::2] == (0, [server.launch_url])
    status, said, opened = second(server.port, server.database, "--public-url", "https://bees.example.org")
    assert (status, "with other options" in said, opened) == (1, True, [])


def test_a_server_of_other_games_is_not_opened_even_from_a_copy_of_its_file(server, second, tmp_path):
    for suffix in ("", "-wal"):
        shutil.copyfile(server.database.removeprefix("sqlite:///") + suffix, tmp_path / f"copy.sqlite{suffix}")
    for name in ("copy.sqlite", "new.sqlite"):
        status, said, opened = second(server.port, tmp_path / name)
        assert (status, f"Port {server.port} is in use" in said, opened) == (1, True, [])
    assert not (tmp_path / "new.sqlite").exists()


def test_another_program_on_the_port_gets_no_token_even_if_it_passes_on_the_servers_answers(server, second):
    asked = []

    class Relay(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(f"{self.path} {self.headers}")
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + server.http.get(self.path).content)

    with HTTPServer(("127.0.0.1", 0), Relay) as other:
        threading.Thread(target=other.handle_request, daemon=True).start()
        status, said, opened = second(free_port(), server.database, "--port", other.server_port, "--lang", "es")
    assert (status, f"El puerto {other.server_port} está en uso" in said, opened) == (1, True, [])
    assert (len(asked), server.token in asked[0]) == (1, False)
