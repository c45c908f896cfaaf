import gzip
import json
from contextlib import ExitStack

import httpx
import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from bzzz.server.network import home_addresses
from tests.server.playing import OPEN, Device, next_message, ok, refusal
from tests.servers import PATIENCE, ROOT_PATH, Nginx, Server

TABLE = {"seats": [{"name": "Ana"}, OPEN, OPEN]}


def test_the_page_has_a_strict_policy_and_its_files_are_compressed_and_revalidated(site):
    pages = ("/", "/t/x", "/replay", "/rules", "/workshop")
    for path in (*pages, "/static/boot.js", "/service-worker.js", "/locales/es.json"):
        answer = site.http.get(path)
        policy = answer.headers["Content-Security-Policy"]
        if path.startswith("/static/"):
            assert policy == "default-src 'none'"
        else:
            assert "default-src 'none'; script-src 'self';" in policy
        assert "unsafe" not in policy
        assert (answer.headers["Content-Encoding"], answer.headers["X-Content-Type-Options"]) == ("gzip", "nosniff")
        assert site.http.get(path, headers={"If-None-Match": answer.headers["ETag"]}).status_code == 304
        assert site.http.get(path, headers={"Accept-Encoding": "identity"}).content == answer.content
    assert site.http.get("/static/boot.js").headers["Content-Type"].startswith("text/javascript")


@pytest.mark.parametrize("path", ["/static/%2e%2e/app.py", "/static/lib", "/static/%00", "/locales/xx.json", "/docs"])
def test_only_the_clients_files_are_served(site, path):
    assert refusal(site.http.get(path)) == (404, "not_found")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example.org"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_sites_page_cannot_act_here(site, headers):
    assert refusal(site.http.post("/api/tables", json=TABLE, headers=headers)) == (403, "other_site")
    assert site.http.get("/", headers=headers).status_code == 200  # a link from there is welcome


def test_another_sites_page_cannot_open_a_socket(site):
    ana = Device.host(site, "Ana", OPEN, OPEN)
    with pytest.raises(InvalidStatus, match="403"), ana.socket(origin="https://elsewhere.example.org"):
        pass
    with ana.socket(origin=site.url) as socket:
        assert next_message(socket)["view"]["yours"] == [0]


def test_a_strangers_name_pointed_at_this_machine_gets_nothing(site):
    assert refusal(site.http.get("/api/server", headers={"Host": "elsewhere.example.org"})) == (403, "unknown_host")
    for host in ("localhost:1", "[::1]:1", "192.168.1.5:1", "laptop", "laptop.local:1"):
        assert site.http.get("/api/server", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("headers", [{"X-Forwarded-For": "127.0.0.1"}, {"Via": "1.1 a"}, {"Cookie": ""}])
def test_the_owner_needs_the_token_and_must_come_through_no_proxy(site, headers):
    assert ok(site.http.get("/api/server"))["local"]
    assert not ok(site.http.get("/api/server", headers=headers))["can_open"]
    assert refusal(site.http.post("/api/wifi", headers=headers)) == (403, "not_local")


def test_inviting_phones_opens_the_server_at_an_address_that_they_can_use_until_it_is_closed_again(tmp_path):
    if not home_addresses():
        pytest.skip("NO WI-FI TEST RAN: this machine is on no network")
    with Server(tmp_path) as server, httpx.Client(trust_env=False, timeout=PATIENCE) as phone:
        ana, home = Device.host(server, "Ana", OPEN, OPEN), f"http://{home_addresses()[0]}:{server.port}"
        closed = ok(ana.get("invitation"))
        assert closed.items() >= {"url": None, "qr": None, "others": [], "can_open": True}.items()
        with pytest.raises(httpx.ConnectError):
            phone.get(home)
        with ana.socket() as socket:
            ok(server.http.post("/api/wifi")), ok(server.http.post("/api/wifi"))
            invitation = ok(ana.get("invitation"))
            assert (invitation["url"], invitation["can_open"]) == (f"{home}/t/{ana.table}", False)
            assert invitation["qr"].startswith("data:image/svg+xml")
            ok(phone.post(f"{home}/api/tables/{ana.table}/join", json={"name": "Luis"}))
            next_message(socket, lambda message: message["view"]["seats"][1]["name"] == "Luis")
        assert not ok(phone.get(f"{home}/api/server", headers={"Host": "localhost"}))["local"]
        assert phone.get(f"{server.url}/healthz").status_code == 200
        assert home in server.output

        theirs = f"{home.replace('http', 'ws')}/api/tables/{ana.table}/socket"
        with ana.socket() as ours, connect(theirs, proxy=None) as phones_socket:
            assert refusal(phone.delete(f"{home}/api/wifi", headers={"Cookie": server.cookie})) == (403, "not_local")
            assert ok(server.http.delete("/api/wifi")) == ok(server.http.delete("/api/wifi")) == {"urls": []}
            with pytest.raises(ConnectionClosedError, match="no close frame"):
                phones_socket.recv(5)
            with pytest.raises(httpx.TransportError):
                phone.get(home)
            assert ok(ana.get("invitation")) == closed
            ana.invite("Marta")
            next_message(ours, lambda message: "Marta" in str(message))
        ok(server.http.post("/api/wifi"))
        assert phone.get(home).status_code == 200


def test_nginx_logs_no_tables_id_even_when_the_server_is_down(tmp_path):
    with Nginx(tmp_path, Server(tmp_path)) as nginx:
        assert nginx.http.get("/t/invitation").status_code == 502
        nginx.http.get(nginx.url.replace(ROOT_PATH, "/favicon.ico"), headers={"Referer": f"{nginx.url}/t/invitation"})
    assert "invitation" not in nginx.output


def test_a_body_past_its_limit_is_refused_however_it_is_sent(site):
    assert refusal(site.http.post("/api/tables", content=b" " * 300_000)) == (413, "too_large")
    assert refusal(site.http.post("/api/tables", content=iter([b" " * 100_000] * 3))) == (413, "too_large")
    assert refusal(Device.host(site, "Ana", OPEN, OPEN).post("join", name="a" * 20_000)) == (413, "too_large")
    for route in ("replay", "review", "rulesets/check"):
        assert refusal(site.http.post(f"/api/{route}", content=b" " * (5 * 2**20 + 1))) == (413, "too_large")


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"\xff\xfe\xfd",
        b"[" * 100_000,
        b'{"seats": %b}' % (b"9" * 9000),
        gzip.compress(b"{}", mtime=0),
        b'{"\\ud800": 1}',
    ],
    ids=range(8),
)
def test_a_body_that_is_not_what_a_route_takes_is_malformed(site, body):
    assert refusal(site.http.post("/api/tables", content=body)) == (422, "malformed")


def test_a_body_is_json_whatever_curl_calls_it(site):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert site.http.post("/api/tables", content=json.dumps(TABLE), headers=form).status_code == 201


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    limits = ("--max-requests", 4, "--max-tables", 2, "--max-sockets", 2)
    with Server(tmp_path_factory.mktemp("strict"), *limits) as server:
        yield server


def forwarded_for(address):
    return {"X-Forwarded-For": address}


def test_requests_are_limited_by_address_but_not_for_the_owner(strict):
    def statuses(headers):
        return (strict.http.get("/api/rulesets", headers=headers(each)) for each in range(400))

    # What stands before the proxy's own entry is the sender's to make up, and so is the end of an IPv6 address.
    for headers in (
        lambda each: forwarded_for(f"10.0.0.{each % 250}, 192.0.2.1"),
        lambda each: forwarded_for(f"2001:db8::{each}"),
    ):
        count, refused = next(pair for pair in enumerate(statuses(headers)) if not pair[1].is_success)
        assert count >= 20
        assert (*refusal(refused), refused.headers["Retry-After"]) == (429, "too_many_requests", "1")
    assert strict.http.get("/api/rulesets", headers=forwarded_for("192.0.2.2")).status_code == 200
    assert all(strict.http.get("/api/rulesets").is_success for _ in range(60))


def test_a_page_of_many_files_is_within_the_limit(strict):
    assert all(strict.http.get("/static/boot.js", headers=forwarded_for("192.0.2.3")).is_success for _ in range(100))


def test_tables_are_limited_by_address_and_a_repeat_is_not_another(strict):
    def make(request):
        return strict.http.post(
            "/api/tables", json=TABLE | {"request": request * 32}, headers=forwarded_for("192.0.2.4")
        )

    assert [make(request).status_code for request in "aaab"] == [201] * 4
    assert refusal(make("c")) == (429, "too_many_tables")
    assert make("b").status_code == 201


def test_open_sockets_are_limited_by_address(strict):
    ana = Device.host(strict, "Ana", OPEN, OPEN)
    with ExitStack() as stack:
        sockets = (stack.enter_context(ana.socket(additional_headers=forwarded_for("192.0.2.5"))) for _ in range(2))
        assert all(next_message(socket) for socket in sockets)
        poll = strict.http.get(f"/api/tables/{ana.table}/updates", headers=forwarded_for("192.0.2.5"))
        assert refusal(poll) == (429, "too_many_sockets")
        with ana.socket(additional_headers=forwarded_for("192.0.2.5")) as third:
            assert json.loads(third.recv(PATIENCE))["error"]["code"] == "too_many_sockets"


def test_behind_a_tunnel_links_hold_the_public_address_and_the_wifi_stays_shut(tmp_path):
    public = "https://bees.example.org/play"
    with Server(tmp_path, "--public-url", f"{public}/", "--max-tables", 1) as server:
        page = {"Host": "bees.example.org", "Origin": "https://bees.example.org", "Cookie": ""}
        made = ok(server.http.post("/play/api/tables", json=TABLE, headers=page))
        ana = Device(server, made["id"], made["key"])
        assert made["url"] == ok(ana.get("invitation"))["url"] == f"{public}/t/{ana.table}"
        assert ok(ana.post("links"))["url"].startswith(f"{made['url']}#seat=")
        assert not ok(server.http.get("/api/server"))["can_open"]
        assert refusal(server.http.post("/api/tables", json=TABLE, headers=page)) == (429, "too_many_tables")
        assert refusal(server.http.get("/", headers={"Host": "other.example.org"})) == (403, "unknown_host")
