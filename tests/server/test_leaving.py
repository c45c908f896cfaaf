"""Whoever is still there can go on, and whoever has gone can come back."""

import secrets
import time

import pytest

from bzzz import Game
from tests.server.playing import EASY, OPEN, Device, at_step, next_message, ok, people_at_table, play_until, refusal
from tests.server.storing import backdate, slow_down_heartbeats, stored_changes
from tests.servers import Server, eventually


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server


def names(device):
    return [seat["name"] for seat in device.view()["seats"]]


def told(device):
    return [event["event"] for entry in device.entries() for event in entry["events"]]


def opening(link, device):
    return Device(device.site, device.table, ok(device.spectator().post("claim", secret=ok(link)["secret"]))["key"])


@pytest.mark.slow
def test_guests_go_on_without_the_host_who_can_return_and_cannot_be_robbed(server):
    ana, luis, marta = people_at_table(server)
    with ana.socket():
        play_until([luis, marta], lambda view: view["position"]["to_move"] == [0])
        assert refusal(luis.post("seats/0/stand-in")) == (409, "not_away")
        assert refusal(luis.post("links", seat=0)) == (403, "not_your_seat")
    backdate(server, ana.table, 120)
    ok(luis.post("seats/0/stand-in"))
    cancelled = ok(luis.post("links", seat=0))["secret"]
    assert ana.spectator().view()["seats"][0]["return_link"]
    ok(ana.request("DELETE", "links"))
    assert refusal(luis.post("claim", secret=cancelled)) == (409, "link_used")

    thief = opening(luis.post("links", seat=0), luis)
    hidden = opening(thief.post("links"), thief)
    assert (hidden.view()["yours"], hidden.view()["host"], ana.view()["can_reclaim"]) == ([0], False, [0])
    assert ok(ana.request("DELETE", "seats/0/stand-in"))["yours"] == [0]
    assert (hidden.view()["yours"], hidden.view()["can_reclaim"]) == ([], [])
    assert {"return_linked", "links_cancelled", "return_claimed", "reclaimed"} < set(told(marta))


def test_a_guest_renames_leaves_and_in_the_end_starts_without_the_host(server):
    ana = Device.host(server, "Ana", OPEN, OPEN, OPEN)
    luis, marta = ana.invite("Luis"), ana.invite("Marta")
    assert refusal(luis.request("PUT", "seats/2", json={"name": "Fool"})) == (403, "not_your_seat")
    assert refusal(luis.request("DELETE", "seats/2")) == (403, "not_your_seat")
    ok(luis.request("PUT", "seats/1", json={"name": "Lucho"}))
    ok(marta.request("DELETE", "seats/2"))
    assert (names(ana), marta.view()["yours"]) == (["Ana", "Lucho", None, None], [])
    assert refusal(luis.post("start")) == (409, "too_early")
    backdate(server, ana.table, 120)
    assert [seat["bot"] for seat in ok(luis.post("start", bot="random"))["seats"]] == [None, None, "random", "random"]
    assert ok(luis.request("DELETE", "seats/1"))["seats"][1]["stand_in"]


def test_a_server_on_a_slow_disk_knows_who_has_waited_from_its_first_answer(server):
    luis = Device.host(server, "Ana", OPEN, OPEN).invite("Luis")
    slow_down_heartbeats(server.database)
    backdate(server, luis.table, 120)
    assert ok(luis.post("start", bot="random"))["seats"][2]["bot"] == "random"


def test_names_that_look_alike_are_told_apart(site):
    ana = Device.host(site, "Bea", OPEN, EASY, OPEN, OPEN)
    guests = [ana.invite(name) for name in ("bea ", "Bea 2", "B\u200bea")]
    shown = ["Bea", "bea 3", "Lis", "Bea 2", "B\u200bea 4"]
    assert names(ana) == shown
    play_until([ana, *guests], at_step("over"))
    assert list(Game.from_record(ok(ana.get("record"))).players) == shown


def test_a_program_is_present_while_it_plays_and_a_list_of_games_is_not(site):
    ana, luis, marta = people_at_table(site)
    luis.entries(), ok(marta.get("", present=False))
    assert [seat["present"] for seat in ana.spectator().view()["seats"]] == [False, True, False]
    assert refusal(ana.post("seats/1/stand-in")) == (409, "not_away")


def test_a_rematch_waits_for_each_person_also_on_another_device_and_seats_no_watcher(site):
    ana = Device.host(site, "Ana", EASY, OPEN, hints=True)
    marta = ana.invite("Marta")
    assert refusal(ana.post("rematch")) == (409, "not_over")
    end = play_until([ana, marta], at_step("over"))
    assert refusal(ana.spectator().post("rematch")) == (403, "not_at_table")
    made = ok(marta.post("rematch"))
    hers = Device(site, made["id"], made["key"])
    view = hers.view()
    assert (view["position"], view["previous"], view["seats"][0]["invited"]) == (None, ana.table, True)
    assert refusal(hers.spectator().post("join", name="Watcher")) == (409, "table_full")
    assert refusal(hers.post("start")) == (409, "too_early")
    again = ok(opening(ana.post("links"), ana).post("rematch"))
    assert made["id"] == again["id"] == ana.view()["rematch"] != ana.table
    view = hers.view()
    assert (names(hers), view["yours"], view["hints"], view["position"]["round"]) == (names(ana), [2], True, 1)
    assert (
        Device(site, again["id"], again["key"]).view()["host"],
        Device(site, made["id"], ana.key).view()["yours"],
    ) == (True, [])
    assert ok(ana.get("record"))["players"] == [seat["name"] for seat in end["seats"]]


def test_a_clock_waits_for_a_screen_to_catch_up_and_for_the_server_and_says_when_it_ran_out(server):
    table = Device.host(server, "Ana", "Luis", "Marta", clock=600)
    view = table.view()
    for _ in range(2):
        delayed = ok(table.post("delay", prompt=view["prompt"], seconds=1000))
        assert delayed["deadline"] == pytest.approx(view["deadline"] + 30, abs=1)
    backdate(server, table.table, 1000, server_was_down=True)
    assert table.view()["deadline"] > time.time() + 500
    assert not any(entry.get("by") == "clock" for entry in table.entries())
    backdate(server, table.table, 0)
    (seat,) = view["position"]["to_move"]
    eventually(lambda: table.view()["seats"][seat]["timed_out"])
    assert not table.view()["seats"][seat]["stand_in"]


def test_one_link_saved_beforehand_carries_every_game_to_another_device(server):
    secret = secrets.token_hex(16)
    link = ok(server.http.post("/api/device", json={"secret": secret}))
    assert (link["tables"], link["url"]) == ([], f"{server.url}/#device={secret}")
    ana, luis, marta = people_at_table(server)
    alone = Device.host(server, "Luis", EASY, EASY)
    assert refusal(ana.spectator().request("PUT", "device", json={"secret": secret})) == (403, "not_at_table")
    for device in (luis, alone, alone):
        assert device.request("PUT", "device", json={"secret": secret}).status_code == 204
    server.restart()
    found = {each["id"]: each["key"] for each in ok(server.http.post("/api/device", json={"secret": secret}))["tables"]}
    phone = Device(server, luis.table, found[luis.table])
    assert Device(server, alone.table, found[alone.table]).view()["host"]
    with phone.socket() as socket:
        assert next_message(socket)["view"]["yours"] == luis.view()["yours"] == [1]
    play_until([ana, phone, marta], at_step("over"))
    following = ok(phone.post("rematch"))
    assert Device(server, following["id"], following["key"]).view()["yours"] == [1]
    kept = b"".join(file.read_bytes() for file in server.log.parent.iterdir()).decode("latin-1")
    kept += str(stored_changes(server.database, luis.table))
    assert not [each for each in (secret, luis.key, *found.values()) if each in kept]
