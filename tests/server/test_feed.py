import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed

from tests.server.playing import EASY, Device, at_step, next_message, ok, people_at_table, play_until
from tests.servers import PATIENCE, ROOT_PATH, Nginx, Server, eventually


def present(message):
    return "view" in message and ([seat["present"] for seat in message["view"]["seats"]], message["view"]["spectators"])


def test_every_entry_is_pushed_once_and_in_order(site):
    ana = Device.host(site, "Ana", EASY, EASY)
    with ana.spectator().socket() as socket:
        pushed = next_message(socket)["events"]
        end = play_until([ana], at_step("over"))
        while pushed[-1]["version"] < end["version"]:
            pushed += next_message(socket)["events"]
    assert [entry["events"] for entry in pushed] == [entry["events"] for entry in ana.entries()]


def test_a_page_that_slept_catches_up_and_can_tell_that_its_socket_is_alive(site):
    table = Device.host(site, "Ana", "Luis", "Marta")
    asleep_at = table.view()["version"]
    now = play_until([table], at_step("work"))
    with table.socket(after=asleep_at) as socket:
        message = next_message(socket)
        assert (message["events"], message["view"]["position"]) == (table.entries(asleep_at), now["position"])
        socket.send("{}")
        assert list(json.loads(socket.recv(PATIENCE))) == ["now"]


@pytest.mark.slow
def test_everyone_sees_who_is_connected_and_a_game_outlasts_them_all(site):
    ana, luis, marta = people_at_table(site)
    with ana.socket() as hers:
        with luis.socket(), luis.socket(), ana.spectator().socket():
            next_message(hers, lambda message: present(message) == ([True, True, False], 1))
        next_message(hers, lambda message: present(message) == ([True, False, False], 0))
    eventually(lambda: not ana.spectator().view()["seats"][0]["present"], every=0.3)
    play_until([ana, luis, marta], at_step("over"))


def test_a_long_poll_answers_when_there_is_news_and_not_before(site):
    table = Device.host(site, "Ana", "Luis", "Marta")
    view = table.view()
    assert ok(table.get("updates", after=view["version"], wait=0.05))["events"] == []
    with ThreadPoolExecutor() as threads:
        poll = threads.submit(table.get, "updates", after=view["version"], wait=25)
        with pytest.raises(TimeoutError):
            poll.result(0.3)
        table.move(view)
        news = ok(poll.result())
    if not news["events"]:  # on a slow machine, the first poll's presence lapsing is the news
        news = ok(table.get("updates", after=view["version"], wait=25))
    assert news["events"] == table.entries(view["version"])


def test_a_socket_that_is_refused_says_why_and_closes(site):
    for device, after, code in [(Device(site, "a" * 22), 0, "no_table"), (people_at_table(site)[0], -1, "malformed")]:
        with device.socket(after) as socket:
            assert json.loads(socket.recv(PATIENCE))["error"]["code"] == code
            with pytest.raises(ConnectionClosed):
                socket.recv(PATIENCE)


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("proxied"), "--root-path", ROOT_PATH, "--max-requests", 0) as server:
        yield server


def test_it_works_behind_nginx_under_a_sub_path(proxied, tmp_path):
    with Nginx(tmp_path, proxied) as nginx:
        assert f'<base href="{ROOT_PATH}/">' in nginx.http.get("/t/anything").text
        assert nginx.http.get("/static/boot.js").status_code == 200
        assert ok(nginx.http.get("/openapi.json"))["servers"] == [{"url": ROOT_PATH}]
        assert not ok(nginx.http.get("/api/server"))["local"]
        page = {"Host": "games.example.org", "Origin": "http://games.example.org"}
        made = ok(nginx.http.post("/api/tables", json={"seats": [{"name": "Ana"}, EASY, EASY]}, headers=page))
        assert made["url"] == f"http://games.example.org{ROOT_PATH}/t/{made['id']}"
        ana = Device.host(nginx, "Ana", EASY, EASY)
        with ana.socket(origin=nginx.url.removesuffix(ROOT_PATH)) as socket:
            end = play_until([ana], at_step("over"))
            next_message(socket, lambda message: message.get("view", {}).get("version") == end["version"])


def test_a_proxy_may_leave_the_root_path_on(proxied):
    assert proxied.http.get(f"{ROOT_PATH}/healthz").status_code == 200
    assert proxied.http.get(ROOT_PATH).text == proxied.http.get("/").text


def test_a_game_is_followed_through_a_proxy_that_allows_no_websockets(proxied, tmp_path):
    with Nginx(tmp_path, proxied, websockets=False) as nginx:
        ana = Device.host(nginx, "Ana", EASY, EASY)
        with pytest.raises(Exception, match="HTTP 404"), ana.socket():
            pass
        entries, view = [], {"version": 0}
        while not view["version"] or view["position"]["step"] != "over":
            news = ok(ana.get("updates", after=view["version"], wait=20))
            view = news["view"]
            entries += news["events"]
            if view["guide"]:
                ana.move(view)
        assert view["seats"][0]["present"]
        assert [entry["events"] for entry in entries] == [entry["events"] for entry in ana.entries()]


@pytest.mark.slow
def test_an_idle_socket_speaks_before_a_proxy_would_close_it(site):
    with Device.host(site, "Ana", "Luis", "Marta").socket(ping_interval=None) as socket:
        first = next_message(socket)
        assert 10 < json.loads(socket.recv(PATIENCE))["now"] - first["now"] < 30
