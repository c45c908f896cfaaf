import pytest
import sqlalchemy as sa

from bzzz.server.push import is_allowed
from bzzz.server.storage import schema
from tests.push_service import PushService
from tests.server.playing import answer, next_message, ok, people_at_table, refusal
from tests.server.storing import connected
from tests.servers import Server, eventually


@pytest.fixture(scope="module")
def pushing(tmp_path_factory):
    with PushService() as service, Server(tmp_path_factory.mktemp("push"), "--push-service", service.url) as server:
        yield server, service


def subscribed(device, service, status=201, language="en"):
    browser = service.browser(ok(device.site.http.get("/api/push"))["key"], status)
    path, headers = f"/api/tables/{device.table}/push", {"Authorization": f"Bearer {device.key}"}
    answered = device.site.http.put(path, json=browser.subscription, headers=headers | {"Accept-Language": language})
    assert answered.status_code == 204, answered.text
    return browser


def waiting_second(server):
    """The people in the order of the first share-out, who have not been seen yet, and what brings the next turn."""
    people = people_at_table(server)
    (seat,) = people[0].spectator().view()["position"]["to_move"]
    first = people[seat]

    def play():
        while (view := first.view())["guide"]:
            ok(first.post("moves", prompt=view["prompt"], move=answer(view, first.rng)))

    return people[seat:] + people[:seat], play


@pytest.mark.slow
def test_a_turn_is_pushed_once_in_ones_own_language_and_not_while_one_is_looking(pushing):
    server, service = pushing
    (first, second, third), play = waiting_second(server)
    browsers = [subscribed(device, service, language="es") for device in (first, second, third)]
    with second.socket() as socket:
        next_message(socket)
        play()
        name = next_message(socket, lambda message: message.get("view", {}).get("guide"))["view"]["seats"]
        name = name[second.view()["yours"][0]]["name"]
        assert service.paths.count(browsers[1].path) == 0
    eventually(lambda: browsers[1].received)
    turn = {"table": first.table, "prompt": first.spectator().view()["prompt"]}
    assert browsers[1].received == [{"title": "Te toca en BZZZ", "body": f"{name}, la mesa te espera.", **turn}]
    with second.socket() as socket:
        next_message(socket)
    eventually(lambda: not first.spectator().view()["seats"][ok(second.get("", present=False))["yours"][0]]["present"])
    second.move()
    eventually(lambda: browsers[2].received)
    assert [len(browser.received) for browser in browsers] == [0, 1, 1]


def test_a_dead_subscription_is_dropped_no_redirect_is_followed_and_a_hang_stops_nothing(pushing):
    server, service = pushing
    (_, second, _), play = waiting_second(server)
    dead, redirecting, hanging, sound = (subscribed(second, service, status) for status in (410, 307, None, 201))
    play()
    eventually(lambda: all(browser.received for browser in (dead, redirecting, hanging, sound)))

    def endpoints():
        with connected(server.database) as connection:
            own = schema.subscriptions.c.table_id == second.table
            return set(connection.scalars(sa.select(schema.subscriptions.c.endpoint).where(own)))

    eventually(lambda: endpoints() == {each.subscription["endpoint"] for each in (redirecting, hanging, sound)})
    eventually(lambda: "answered 307" in server.output)
    second.move()
    assert "/redirected" not in service.paths


def test_only_the_seated_subscribe_with_sound_keys_at_a_listed_service(pushing):
    server, service = pushing
    ana, *_ = people_at_table(server)
    good = service.browser("").subscription
    assert refusal(ana.spectator().request("PUT", "push", json=good)) == (403, "not_at_table")
    for wrong, code in (
        ({"endpoint": f"{server.url}/healthz"}, "unknown_push_service"),
        ({"keys": good["keys"] | {"p256dh": "A" * 87}}, "bad_subscription"),
    ):
        assert refusal(ana.request("PUT", "push", json=good | wrong)) == (422, code)


def test_an_address_is_allowed_only_if_it_is_plainly_a_known_services():
    """Nothing is sent here."""
    for host in (
        "fcm.googleapis.com",
        "updates.push.services.mozilla.com",
        "web.push.apple.com",
        "a-1.notify.windows.com",
    ):
        assert is_allowed(f"https://{host}/a?b=c", ())
        for lookalike in (
            f"{host}.example",
            f"{host}@a.example",
            f"a.example\\@{host}",
            f"a.example#.{host}",
            f"{host}:8443",
        ):
            assert not is_allowed(f"https://{lookalike}/a", ())
        assert not is_allowed(f"http://{host}/a", ())
    assert not any(is_allowed(each, ()) for each in ("https://notfcm.googleapis.com/", "https://[/", ""))
