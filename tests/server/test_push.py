import pytest
import sqlalchemy as sa

from bzzz.server.push import is_allowed
from bzzz.server.push_sender import contact_for
from bzzz.server.storage import schema
from tests.push_service import PushService
from tests.server.playing import (
    OPEN,
    SHORT,
    Device,
    answer,
    at_step,
    next_message,
    ok,
    people_at_table,
    play_until,
    refusal,
)
from tests.server.storing import connected
from tests.servers import Server, eventually


@pytest.fixture(scope="module")
def pushing(tmp_path_factory):
    with PushService() as service, Server(tmp_path_factory.mktemp("push"), "--push-service", service.url) as server:
        yield server, service


def subscribed(device, service, *statuses, language="en", chat=True):
    browser = service.browser(ok(device.site.http.get("/api/push"))["key"], *statuses)
    path, headers = f"/api/tables/{device.table}/push?chat={chat}", {"Authorization": f"Bearer {device.key}"}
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
    browsers = [subscribed(device, service, language="es") for device in (second, third)]
    with second.socket() as socket:
        next_message(socket)
        play()
        browsers.insert(0, subscribed(first, service))  # any sooner, and their own turn could be pushed
        name = next_message(socket, lambda message: message.get("view", {}).get("guide"))["view"]["seats"]
        name = name[second.view()["yours"][0]]["name"]
        assert service.paths.count(browsers[1].path) == 0
    eventually(lambda: browsers[1].received)
    others = " y ".join(each for each in ("Ana", "Luis", "Marta") if each != name)
    (turn,) = browsers[1].received
    assert (turn["title"], turn["body"]) == (f"BZZZ con {others}", f"{name}, te toca en la ronda 1.")
    with second.socket() as socket:
        next_message(socket)
    eventually(lambda: not first.spectator().view()["seats"][ok(second.get("", present=False))["yours"][0]]["present"])
    second.move()
    eventually(lambda: browsers[2].received)
    assert [len(browser.received) for browser in browsers] == [0, 1, 1]


def endpoints(server, table):
    with connected(server.database) as connection:
        own = schema.subscriptions.c.table_id == table
        return set(connection.scalars(sa.select(schema.subscriptions.c.endpoint).where(own)))


def test_only_a_dead_subscription_is_dropped_any_other_refusal_is_logged_and_a_hang_stops_nothing(pushing):
    server, service = pushing
    for statuses in ((410, 307, None, 201), (404, 400, 403, 413)):
        (_, second, _), play = waiting_second(server)
        dead, *kept = browsers = [subscribed(second, service, status) for status in statuses]
        play()
        eventually(lambda browsers=browsers: all(browser.received for browser in browsers))
        left = {each.subscription["endpoint"] for each in kept}
        eventually(lambda left=left, table=second.table: endpoints(server, table) == left)
        second.move()
    eventually(lambda: all(f"answered {status}" in server.output for status in (307, 400, 403, 413)))
    assert ("/redirected" in service.paths, len(dead.received), len(service.tokens)) == (False, 1, 1)


@pytest.mark.slow
def test_a_passing_failure_is_tried_again_when_the_service_says_but_not_once_the_turn_has_gone(pushing):
    server, service = pushing
    (_, second, third), play = waiting_second(server)
    busy, cut, broken = (subscribed(second, service, *statuses, 201) for statuses in ([429], [0], [500, 503]))
    outdated = subscribed(third, service, 429)
    play()
    eventually(lambda: len(broken.received) == 3)
    assert [len(each.received) for each in (busy, cut)] == [2, 2]
    assert (busy.times[1] - busy.times[0] >= 2, busy.received[0] == busy.received[1]) == (True, True)
    second.move()
    eventually(lambda: outdated.received)
    with third.socket() as socket:
        next_message(socket)
        with pytest.raises(AssertionError):
            eventually(lambda: len(outdated.received) > 1, seconds=3)


@pytest.mark.slow
def test_somebody_who_is_away_hears_of_the_start_a_vote_the_chat_a_stand_in_the_end_and_the_rematch(pushing):
    server, service = pushing
    ana = Device.host(server, "Ana", OPEN, OPEN, ruleset=SHORT | {"game": {"max_rounds": 1}})
    luis = ana.invite("Luis")
    phone, muted, removed = subscribed(luis, service), subscribed(luis, service, chat=False), subscribed(luis, service)
    assert luis.post("push/end", endpoint=removed.subscription["endpoint"]).status_code == 204

    def hears(words):
        return eventually(lambda: [each for each in phone.received if words in each["body"]])[-1]

    with luis.socket(looking=False) as hidden:
        assert not next_message(hidden)["view"]["seats"][1]["present"]
        marta = ana.invite("Marta")
        hears("your turn" if ok(luis.get("", present=False))["guide"] else "has begun")
        assert refusal(ana.post("seats/1/stand-in")) == (409, "not_away")
        ok(ana.post("chat", seat=0, text="Are you there?"))
        assert hears("Ana: Are you there?")["tag"] == f"{ana.table} chat"
        vote = ok(marta.post("end"))["vote"]
        hears("Marta asks to end the game")
        ok(marta.post("vote", id=vote["id"], agree=False))
    eventually(lambda: ana.post("seats/1/stand-in").is_success)
    hears("a bot is playing for you")
    play_until([ana, marta], at_step("over"))
    hears(" win")
    following = ok(ana.post("rematch"))["id"]
    assert hears("A rematch is waiting").items() >= {"title": "BZZZ with Ana and Marta", "table": following}.items()
    assert (removed.received, [each for each in muted.received if "Ana:" in each["body"]]) == ([], [])


def test_the_contact_is_the_servers_address_only_if_that_is_public():
    assert contact_for("https://bees.example.org:8443/games") == "https://bees.example.org"
    for site in ("http://localhost:8277", "https://localhost", "https://192.168.1.4", "https://laptop.local", ""):
        assert contact_for(site).startswith("mailto:")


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
        "jmt17.google.com",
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
