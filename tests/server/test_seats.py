import json
import secrets
from urllib.parse import urlsplit

import pytest

from bzzz import Game
from tests.server.playing import (
    EASY,
    OPEN,
    RULES,
    Device,
    at_step,
    next_message,
    ok,
    people_at_table,
    play_until,
    refusal,
)
from tests.servers import eventually


def test_the_invitation_gives_away_no_seat(site):
    made = ok(site.http.post("/api/tables", json={"seats": [{"name": "Ana"}, OPEN, OPEN]}))
    assert made["url"] == f"{site.url}/t/{made['id']}"
    assert site.http.get(made["url"]).status_code == 200
    for key in (None, made["id"]):
        view = Device(site, made["id"], key).view()
        assert (view["yours"], view["host"]) == ([], False)


def test_one_device_can_hold_several_seats(site):
    luis = Device.host(site, "Ana", OPEN, OPEN).invite("Luis")
    assert ok(luis.post("join", name="Marta")) == {"key": luis.key, "seat": 2}
    assert luis.view()["yours"] == [1, 2]
    assert refusal(luis.post("join", name="Pepe")) == (409, "table_full")


def test_a_key_that_a_client_makes_up_is_not_adopted(site):
    table = Device.host(site, "Ana", OPEN, OPEN).table
    assert ok(Device(site, table, "1234").post("join", name="Luis"))["key"] != "1234"


def test_the_host_changes_a_waiting_table_even_to_a_large_ruleset_and_the_invitation_shows_it(site):
    ana = Device.host(site, "Ana", OPEN, OPEN)
    luis, large = ana.invite("Luis"), json.dumps({"players": 4, "clock": 60, "ruleset": RULES | {"name": "ours"}})
    assert refusal(luis.request("PUT", "setup", json={"players": 4})) == (403, "not_host")
    assert refusal(ana.request("PUT", "setup", json={"players": 4, "ruleset": "duel"})) == (422, "player_count")
    ok(ana.request("PUT", "setup", content=large + " " * 100_000))
    view = ana.spectator().view()
    assert (len(view["seats"]), view["clock"], view["ruleset"]) == (4, 60, "ours")
    for _ in range(2):
        assert ok(ana.request("PUT", "setup", json={"players": 2, "ruleset": "duel"}))["position"]["round"] == 1
    assert refusal(ana.request("PUT", "setup", json={"players": 2, "clock": 30})) == (409, "started")


def test_a_game_that_is_ended_at_once_takes_no_move_and_can_be_reviewed(site):
    ana = Device.host(site, "Ana", "Luis", "Marta")
    move = ana.next_move()
    assert [ok(ana.post("end"))["ended"] for _ in range(2)] == [True, True]
    assert refusal(ana.post("moves", **move)) == (409, "ended")
    assert eventually(lambda: ok(ana.get("review")).get("chances"))


def test_the_host_fills_a_seat_with_a_bot_or_frees_one(site):
    ana = Device.host(site, "Ana", OPEN, OPEN)
    luis = ana.invite("Luis")
    assert refusal(luis.request("PUT", "seats/2", json=EASY)) == (403, "not_host")
    assert refusal(ana.request("PUT", "seats/1", json=EASY)) == (409, "seat_taken")
    assert refusal(ana.request("PUT", "seats/-1", json=EASY)) == (404, "no_seat")
    ok(ana.request("PUT", "seats/1", json=OPEN))
    assert luis.view()["yours"] == []
    assert ok(ana.request("PUT", "seats/1", json=EASY))["position"] is None
    assert ok(ana.request("PUT", "seats/2", json=EASY))["position"]["round"] == 1
    assert refusal(ana.request("PUT", "seats/2", json=OPEN)) == (409, "started")


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"seats": [{"name": "Ana"}]}, "malformed"),
        ({"seats": [EASY] * 6}, "malformed"),
        ({"seats": [EASY] * 2}, "player_count"),
        ({"seats": [EASY, EASY, {"name": "Ana", "bot": "easy"}]}, "malformed"),
        ({"seats": [EASY, EASY, {"open": False}]}, "malformed"),
        ({"seats": [EASY, EASY, {"bot": "tests.bots:Mine"}]}, "unknown_bot"),
        ({"seats": [EASY, EASY, {"bot": "hard:999999"}]}, "unknown_bot"),
        ({"seats": [EASY] * 3, "ruleset": "tests/data/rulesets/standard.toml"}, "unknown_ruleset"),
        ({"seats": [EASY] * 3, "ruleset": {"format": 1}}, "bad_file"),
        ({"seats": [EASY] * 3, "request": "1234"}, "malformed"),
        ({"seats": [EASY] * 3, "clock": 0}, "malformed"),
        ({"seats": [EASY] * 3, "seed": 1}, "malformed"),
    ],
)
def test_a_table_that_cannot_be_is_refused_with_its_cause(site, body, code):
    assert refusal(site.http.post("/api/tables", json=body)) == (422, code)


def test_odd_names_stay_as_they_are_typed(site):
    names = ["🐝" * 40, "مريم", "<img src=x onerror=alert(1)>", "{name} \"'\\ %s;--", "👩‍👩‍👧 Ñ"]
    table = Device.host(site, *names)
    assert [seat["name"] for seat in play_until([table], at_step("over"))["seats"]] == names
    assert list(Game.from_record(ok(table.get("record"))).players) == names


@pytest.mark.parametrize("name", ["", "   ", "a" * 41, "a" * 500, "a\\nb", "a\\u0000", "\\ud800", "\\u200b"])
def test_a_name_that_could_not_be_shown_is_refused(site, name):
    guest = Device.host(site, "Ana", OPEN, OPEN).spectator()
    assert refusal(guest.request("POST", "join", content=f'{{"name": "{name}"}}')) == (422, "bad_name")


def test_a_private_link_moves_a_seat_once_and_takes_it_from_the_old_key(site):
    ana = Device.host(site, "Ana", OPEN, OPEN)
    joining = {"name": "Luis", "request": secrets.token_hex(16)}
    luis = Device(site, ana.table, ok(ana.spectator().post("join", **joining))["key"])
    assert refusal(ana.post("links", seat=1)) == (403, "not_your_seat")
    older, link = ok(luis.post("links")), ok(luis.post("links"))
    assert urlsplit(link["url"])[2:] == (f"/t/{ana.table}", "", f"seat={link['secret']}")
    assert refusal(ana.spectator().post("claim", secret=older["secret"])) == (409, "link_used")
    claiming = {"secret": link["secret"], "request": secrets.token_hex(16)}
    claimed = ok(ana.spectator().post("claim", **claiming))
    assert ok(ana.spectator().post("claim", **claiming)) == claimed
    assert (Device(site, ana.table, claimed["key"]).view()["yours"], luis.view()["yours"]) == ([1], [])
    assert refusal(ana.spectator().post("claim", secret=link["secret"])) == (409, "link_used")
    assert refusal(ana.spectator().post("join", **joining)) == (409, "seat_moved")


def test_the_host_stays_host_on_another_device(site):
    ana = Device.host(site, "Ana", "Luis", OPEN)
    for seat, moved in ((1, False), (0, True)):
        secret = ok(ana.post("links", seat=seat))["secret"]
        phone = Device(site, ana.table, ok(ana.spectator().post("claim", secret=secret))["key"])
        assert (phone.view()["host"], ana.view()["host"]) == (moved, not moved)


def test_a_bot_plays_for_somebody_absent_and_gives_the_seat_back(site):
    ana, luis, marta = people_at_table(site)
    with ana.socket() as anas, marta.socket() as martas:
        next_message(anas), next_message(martas)
        assert (ana.view()["can_stand_in"], marta.view()["can_stand_in"]) == ([1], [])
        assert refusal(marta.post("seats/1/stand-in")) == (403, "not_host")
        assert refusal(ana.post("seats/2/stand-in")) == (409, "not_away")
        assert refusal(ana.spectator().post("seats/1/stand-in")) == (403, "not_at_table")
        ok(ana.post("seats/1/stand-in"))
        play_until([ana, marta], lambda view: view["position"]["round"] == 2)
        with luis.socket() as his:
            view = next_message(his)["view"]
            assert (view["yours"], view["seats"][1]["stand_in"]) == ([1], True)  # a page may reconnect unattended
            assert not ok(luis.request("DELETE", "seats/1/stand-in"))["seats"][1]["stand_in"]
    play_until([ana, luis, marta], at_step("over"))


def test_somebody_who_lost_their_device_gets_a_link_from_the_host(site):
    ana, luis, _ = people_at_table(site)
    ok(ana.post("seats/1/stand-in"))
    secret = ok(ana.post("links", seat=1))["secret"]
    view = Device(site, ana.table, ok(ana.spectator().post("claim", secret=secret))["key"]).view()
    assert (view["yours"], view["seats"][1]["stand_in"], luis.view()["yours"]) == ([1], False, [])


def test_returning_ends_the_link_that_the_host_made(site):
    ana, luis, _ = people_at_table(site)
    ok(ana.post("seats/1/stand-in"))
    secret = ok(ana.post("links", seat=1))["secret"]
    ok(luis.request("DELETE", "seats/1/stand-in"))
    assert refusal(ana.post("claim", secret=secret)) == (409, "link_used")


def test_a_bot_makes_one_move_for_whoever_runs_out_of_time(site):
    table = Device.host(site, "Ana", "Luis", "Marta", clock=1)
    assert table.view()["deadline"]
    eventually(lambda: any(entry.get("by") == "clock" for entry in table.entries()), every=0.2)
    assert not any(seat["stand_in"] for seat in table.view()["seats"])
