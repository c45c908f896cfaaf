"""A device's cookie, and the end of its private link."""

import secrets
from http.cookies import SimpleCookie

from tests.server.playing import EASY, Device, ok, refusal
from tests.servers import client

COOKIE = "/api/device/cookie"


def test_the_cookie_gives_a_devices_secrets_back_to_that_browser_alone_and_to_no_script_or_other_site(site):
    kept = {"device": secrets.token_hex(16), "link": secrets.token_hex(16)}
    with client(site.url) as browser, client(site.url) as other:
        ((name, cookie),) = SimpleCookie(browser.put(COOKIE, json=kept).headers["Set-Cookie"]).items()
        assert name == f"bzzz-device-{site.url.rpartition(':')[2]}"
        assert (cookie["httponly"], cookie["path"], cookie["samesite"].lower()) == (True, COOKIE, "lax")
        assert int(cookie["max-age"]) > 365 * 86400
        assert ok(browser.get(COOKIE)) == kept
        for headers in ({}, {"Cookie": f"{name}=cut.short"}):
            assert ok(other.get(COOKIE, headers=headers)) == {"device": None, "link": None}
        foreign = {"Origin": "https://other.example", "Sec-Fetch-Site": "cross-site"}
        assert refusal(browser.put(COOKIE, json=kept, headers=foreign)) == (403, "other_site")
        assert refusal(browser.put(COOKIE, json={"device": "a;b" * 20})) == (422, "malformed")
        browser.put(COOKIE, json={"device": kept["device"]})
        assert ok(browser.get(COOKIE)) == kept | {"link": None}


def test_ending_a_device_link_ends_its_keys_and_what_they_made_and_leaves_its_owners(site):
    ana, secret = Device.host(site, "Ana", EASY, EASY), secrets.token_hex(16)
    ana.request("PUT", "device", json={"secret": secret})
    (table,) = ok(site.http.post("/api/device", json={"secret": secret}))["tables"]
    linked = Device(site, table["id"], table["key"])
    moved = Device(site, ana.table, ok(ana.spectator().post("claim", secret=ok(linked.post("links"))["secret"]))["key"])
    assert [each.view()["yours"] for each in (ana, moved)] == [[], [0]]
    for _ in range(2):
        assert site.http.post("/api/device/end", json={"secret": secret}).status_code == 204
    assert [each.view()["yours"] for each in (ana, linked, moved)] == [[0], [], []]
    assert ok(site.http.post("/api/device", json={"secret": secret}))["tables"] == []
    assert refusal(site.http.post("/api/device/end", json={"secret": "short"})) == (422, "malformed")
