import secrets

import pytest

from bzzz.tables import keys
from tests.commands import bzzz
from tests.server.playing import EASY, Device, ok, play_until, refusal
from tests.servers import Server

ONE_TABLE = ("--max-tables", 1)


def test_a_move_is_repeated_however_its_places_were_spelled(site):
    table = Device.host(site, "Ana", "Luis", "Marta")
    view = play_until([table], lambda view: any(move.get("to") == "comb" for move in view["guide"][0]["moves"]))
    move = {"move": "place", "seat": view["guide"][0]["seat"], "from": "hive", "to": "Comb"}
    first = ok(table.post("moves", prompt=view["prompt"], move=move))
    for spelling in ({}, {"to": "comb"}, {"from": "HIVE", "to": " comb "}):
        assert ok(table.post("moves", prompt=view["prompt"], move=move | spelling)) == first
    assert refusal(table.post("moves", prompt=view["prompt"], move=move | {"to": "puddle"})) == (409, "old_prompt")


def create(server, request):
    body = {"seats": [{"name": "Ana"}, EASY, EASY], "request": request}
    return server.http.post("/api/tables", json=body, headers={"Cookie": ""})  # the owner would be spared the limit


@pytest.mark.slow
def test_every_new_table_counts_against_the_limit_and_no_repeated_request_does(tmp_path):
    first, second, third = (secrets.token_hex(16) for _ in range(3))
    with Server(tmp_path, *ONE_TABLE) as server:
        made = ok(create(server, first))
        assert Device(server, keys.table_id(second)).get("").status_code == 404
        assert refusal(create(server, second)) == (429, "too_many_tables")
        server.restart()
        ok(create(server, third))
        assert ok(create(server, first)) == made
        bzzz("prune", "--older-than", 0, "--unfinished", "--yes", "--database", server.database)
        assert refusal(create(server, first)) == (429, "too_many_tables")
