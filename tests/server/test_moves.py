import json
import secrets

import pytest

from bzzz import Game, Ruleset
from tests.data import DUEL, SPRAWL
from tests.server.playing import (
    EASY,
    OPEN,
    RULES,
    Device,
    at_fists,
    at_once,
    at_step,
    lasting,
    ok,
    people_at_table,
    play_until,
    refusal,
)
from tests.strategies import largest_ruleset


def to_move(devices):
    return devices[devices[0].view()["position"]["to_move"][0]]


@pytest.mark.parametrize(
    "ruleset",
    [Ruleset.load(DUEL), Ruleset.load(SPRAWL), largest_ruleset()],
    ids=["duel", "sprawl", "largest"],
)
def test_a_game_against_bots_is_played_to_its_end_and_its_record_replays(site, ruleset):
    bots = [EASY, {"bot": "random"}, EASY, EASY][: max(ruleset.bees) - 1]
    ana = Device.host(site, "Ana", *bots, ruleset=ruleset.to_json() | {"game": {"max_rounds": 2}})
    assert refusal(ana.get("record")) == (409, "not_over")
    end = play_until([ana], at_step("over"))
    game = Game.from_record(ok(ana.spectator().get("record")))
    assert game.position.to_json() == end["position"]
    entries = ana.entries()
    assert [entry["version"] for entry in entries] == list(range(1, end["version"] + 1))
    assert entries[-1]["position"] == end["position"]
    assert ana.entries(after=end["version"] - 2) == entries[-2:]
    assert ana.entries(after=end["version"] + 5) == []


def test_the_server_rolls_and_makes_every_forced_move_and_no_other(site):
    table = Device.host(site, "Ana", "Luis", "Marta")
    play_until([table], at_step("over"))
    made_by = [entry["by"] for entry in table.entries() if "by" in entry]
    steps = list(Game.from_record(ok(table.get("record"))).history())
    for by, before, after in zip(made_by, steps, steps[1:], strict=False):
        forced = before.step != "roll" and before.count_moves(after.last_move.seat) == 1
        assert by == ("dice" if before.step == "roll" else "forced" if forced else "person")
    assert len(made_by) == len(steps) - 1


def test_a_table_of_bots_plays_itself(site):
    table = Device.host(site, EASY, EASY, {"bot": "random"})
    assert play_until([table], at_step("over"))["yours"] == []


def test_a_move_for_a_seat_that_is_not_yours_is_forbidden(site):
    devices = people_at_table(site)
    mover = to_move(devices)
    other = next(device for device in devices if device is not mover)
    foreign = Device(site, mover.table, Device.host(site, "Ana", "Luis", "Marta").key)
    for stranger in (other, mover.spectator(), Device(site, mover.table, "guess"), foreign):
        assert refusal(stranger.post("moves", **mover.next_move())) == (403, "not_your_seat")


def test_an_illegal_or_malformed_move_changes_nothing_and_says_why(site):
    table = Device.host(site, "Ana", "Luis", "Marta")
    view = play_until([table], at_step("propose"))
    seat = view["position"]["to_move"][0]
    for move, code in [
        ({"move": "propose", "seat": seat, "group": {"queen": 2}}, "not_in_sky"),
        ({"move": "propose", "seat": (seat + 1) % 3, "group": {}}, "out_of_turn"),
        ({"move": "roll", "dice": [4, 4]}, "wrong_step"),
        ({"move": "propose", "seat": seat, "group": {"queen": True}}, "malformed_move"),
        ({"move": "propose", "seat": seat, "group": {}, "\ud800": 1}, "malformed_move"),
        ("pass", "malformed"),
    ]:
        body = json.dumps({"prompt": view["prompt"], "move": move})
        assert refusal(table.request("POST", "moves", content=body)) == (422, code)
    assert lasting(table.view()) == lasting(view)


def test_an_error_is_said_in_the_browsers_language(site):
    answer = site.http.get(f"/api/tables/{'a' * 22}", headers={"Accept-Language": "fr, es-MX;q=0.9, en;q=0.8"})
    assert refusal(answer) == (404, "no_table")
    assert answer.json()["error"]["message"].startswith("Esa mesa no existe")


def test_no_move_is_taken_while_a_seat_is_open(site):
    ana = Device.host(site, "Ana", OPEN, EASY)
    assert ana.view()["position"] is None
    assert refusal(ana.post("moves", prompt=0, move={"move": "pass", "seat": 0})) == (409, "not_started")


def test_fists_sent_at_the_same_moment_are_all_accepted(site):
    devices = at_fists(site, people=4)
    bodies = [device.next_move() for device in devices]
    assert len({body["prompt"] for body in bodies}) == 1
    answers = at_once(
        *(lambda d=device, b=body: d.post("moves", **b) for device, body in zip(devices, bodies, strict=True))
    )
    assert [answer.status_code for answer in answers] == [200] * 4
    opened = [event for entry in devices[0].entries() for event in entry["events"] if event["event"] == "fists_opened"]
    assert [{token: count for token, count in fist.items() if count} for fist in opened[-1]["fists"]] == [
        body["move"]["group"] for body in bodies
    ]


def test_a_closed_fist_can_be_repeated_but_not_changed(site):
    ana, *_ = at_fists(site)
    view = ana.view()
    empty = {"move": "fist", "seat": 0, "group": {}}
    closed = ok(ana.post("moves", prompt=view["prompt"], move=empty))
    assert (closed["prompt"], closed["version"]) == (view["prompt"], view["version"] + 1)
    assert ok(ana.post("moves", prompt=view["prompt"], move=empty | {"group": {"white": 0}})) == closed
    full = empty | {"group": view["guide"][0]["bounds"]}
    assert refusal(ana.post("moves", prompt=view["prompt"], move=full)) == (409, "old_prompt")


def test_an_answer_to_an_old_question_is_not_applied_to_a_new_one(site):
    table = Device.host(site, "Ana", "Luis", "Marta")
    old = play_until([table], at_step("respond"))
    now = table.move(old)
    legal = table.next_move(now)["move"]
    for prompt in (old["prompt"], now["prompt"] + 1, -1):
        assert refusal(table.post("moves", prompt=prompt, move=legal)) == (409, "old_prompt")
    assert lasting(table.view()) == lasting(now)


def test_a_double_tap_makes_one_move(site):
    table = Device.host(site, "Ana", "Luis", "Marta")
    body = table.next_move()
    answers = at_once(*[lambda: ok(table.post("moves", **body))] * 6)
    assert all(answer == answers[0] for answer in answers)
    assert [entry["by"] for entry in table.entries() if "by" in entry].count("person") == 1


def test_a_move_whose_answer_was_lost_can_be_sent_again_however_late(site):
    table = Device.host(site, "Ana", "Luis", "Marta")
    body = table.next_move()
    ok(table.post("moves", **body))
    end = play_until([table], at_step("over"))
    assert ok(table.post("moves", **body)) == end


def test_a_double_tap_makes_one_table_and_takes_one_seat(site):
    body = {"seats": [{"name": "Ana"}, OPEN, OPEN], "ruleset": RULES, "request": secrets.token_hex(16)}
    made = at_once(*[lambda: site.http.post("/api/tables", json=body)] * 4)
    assert [(answer.status_code, answer.json()) for answer in made] == [(201, made[0].json())] * 4
    guest, request = Device(site, made[0].json()["id"]), secrets.token_hex(16)
    joined = at_once(*[lambda: ok(guest.post("join", name="Luis", request=request))] * 4)
    assert joined == [joined[0]] * 4
    view = Device(site, guest.table, joined[0]["key"]).view()
    assert (view["yours"], [seat["open"] for seat in view["seats"]]) == ([1], [False, False, True])
    ok(guest.post("join", name="Marta"))
    assert ok(guest.post("join", name="Luis", request=request)) == joined[0]


def test_of_several_who_rush_for_the_last_seat_one_gets_it(site):
    guest = Device.host(site, "Ana", EASY, OPEN).spectator()
    answers = at_once(*[lambda: guest.post("join", name="Luis")] * 5)
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409, 409]


def test_a_move_is_taken_back_with_the_bots_replies(site):
    ana = Device.host(site, "Ana", EASY, EASY)
    before = play_until([ana], lambda view: view["guide"])
    assert not before["can_undo"]
    body = ana.next_move(before)
    ok(ana.post("moves", **body))
    after = play_until([ana], lambda view: view["guide"])
    assert refusal(ana.post("undo", prompt=before["prompt"])) == (409, "old_prompt")
    assert refusal(ana.spectator().post("undo", prompt=after["prompt"])) == (403, "not_at_table")
    undone = ok(ana.post("undo", prompt=after["prompt"]))
    assert (undone["position"], undone["prompt"]) == (before["position"], after["prompt"] + 1)
    assert ok(ana.post("moves", **body)) == undone
    assert refusal(ana.post("undo", prompt=undone["prompt"])) == (409, "cannot_undo")
    end = play_until([ana], at_step("over"))
    assert Game.from_record(ok(ana.get("record"))).position.to_json() == end["position"]


def test_nothing_is_taken_back_among_several_devices(site):
    mover = to_move(people_at_table(site))
    assert refusal(mover.post("undo", prompt=mover.move()["prompt"])) == (409, "cannot_undo")
