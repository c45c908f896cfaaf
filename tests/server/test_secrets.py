import json
import re
import secrets
from pathlib import Path

from tests.server.playing import OPEN, RULES, Device, at_fists, at_step, next_message, ok, play_until
from tests.server.storing import connected, store_table, stored_changes


def everything_seen(device, routes):
    """Every route that a table can be read by, and its socket."""
    fist = {"move": "fist", "seat": 1, "group": {}}
    with device.socket() as socket:
        seen = [json.dumps(next_message(socket))]
        answers = [device.get(route) for route in routes] + [
            device.post(route, move=fist) for route in ("why-not", "outlook")
        ]
    seen += [f"{answer.status_code} {answer.text}" for answer in answers]
    return re.sub(r'"(now|overdue_at)": ?[\d.]+', "", "\n".join(seen).replace(device.table, "ID"))


def test_games_that_differ_only_in_a_closed_fist_and_the_deck_look_the_same_to_everyone(site):
    ana, luis, _ = at_fists(site, ruleset=RULES)
    view, changes = ana.view(), stored_changes(site.database, ana.table)
    paths = ok(site.http.get("/openapi.json"))["paths"]
    prefix = "/api/tables/{table_id}"
    routes = [path.removeprefix(prefix).lstrip("/") for path in paths if prefix in path and "get" in paths[path]]
    assert {"", "events", "updates", "record"} < set(routes)
    drawn = RULES["season"]["in_play"] - view["position"]["deck"]
    deck = next(change["deck"] for change in changes if change["change"] == "began")
    seen = []
    for fist, order in (({}, deck), (view["guide"][0]["bounds"], deck[:drawn] + deck[drawn:][::-1])):
        twin = store_table(site.database, [each | {"deck": order} if "deck" in each else each for each in changes])
        closed = Device(site, twin, ana.key).post(
            "moves", prompt=view["prompt"], move={"move": "fist", "seat": 0, "group": fist}
        )
        assert ok(closed)["position"]["done"] == [0]
        with Device(site, twin, ana.key).socket() as hers, Device(site, twin, luis.key).socket() as his:
            next_message(hers), next_message(his)
            views = [everything_seen(Device(site, twin, key), routes) for key in (ana.key, luis.key, None)]
        seen.append([closed.text.replace(twin, "ID"), *(re.sub(r'"spectators": ?\d', "", each) for each in views)])
    assert seen[0] == seen[1]


def test_views_differ_only_in_what_follows_from_yours(site):
    ana, luis, _ = at_fists(site)
    ana.move()
    own = {
        "yours",
        "host",
        "can_undo",
        "can_hint",
        "can_stand_in",
        "guide",
        "can_ask_undo",
        "can_reclaim",
        "can_start_at",
        "can_ask",
        "awaited",
    }
    views = [
        {key: value for key, value in each.view().items() if key not in own} for each in (ana, luis, ana.spectator())
    ]
    assert views[0] == views[1] == views[2]


def test_nothing_that_a_client_sends_decides_the_deck(site):
    body = {"seats": [{"name": "Ana"}] * 3, "ruleset": RULES, "request": secrets.token_hex(16)}
    decks = []
    for _ in range(2):
        table = ok(site.http.post("/api/tables", json=body))["id"]
        decks.append(next(change["deck"] for change in stored_changes(site.database, table) if "deck" in change))
        with connected(site.database) as connection:
            connection.exec_driver_sql("DELETE FROM bzzz_tables WHERE id = ?", (table,))
            connection.exec_driver_sql("DELETE FROM bzzz_pages WHERE table_id = ?", (table,))
        assert Device(site, table).get("").status_code == 404
    assert decks[0] != decks[1]


def test_no_key_link_or_request_is_stored_or_logged(site):
    request = secrets.token_hex(16)
    ana = Device.host(site, "Ana", "Luis", OPEN, request=request)
    marta = ana.invite("Marta")
    secret = ok(ana.post("links"))["secret"]
    with marta.socket() as socket:
        next_message(socket)
        play_until([ana, marta], at_step("work"))
    files = b"".join(file.read_bytes() for file in Path(site.log).parent.iterdir()).decode("latin-1")
    kept = files + json.dumps(stored_changes(site.database, ana.table))
    assert ana.table in kept
    assert ana.table not in site.output
    assert not [each for each in (ana.key, marta.key, secret, request) if each in kept]
