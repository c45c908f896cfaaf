"""A server comes back with its clock an hour behind, which is to say that all that it stored is an hour ahead."""

import time
from itertools import takewhile

import pytest

from bzzz.server.storage import change_log, schema
from bzzz.tables import keys
from tests.server.playing import EASY, Device, at_step, people_at_table, play_until
from tests.server.storing import connected, stored_changes
from tests.servers import Server, eventually

HOUR = 3600


def stored_an_hour_ahead(url, changes):
    table, then = keys.table_id(keys.new_secret()), time.time() + HOUR
    with connected(url) as connection:
        change_log.write(
            connection, [change_log.Write(table, 0, [each | {"at": then} for each in changes], then + 3, False)]
        )
        connection.execute(schema.tables.update().where(schema.tables.c.id == table), {"changed_at": then})
    return table


@pytest.mark.slow
def test_bots_move_and_clocks_run_out_all_the_same(tmp_path):
    with Server(tmp_path) as server:
        bots, people = Device.host(server, EASY, EASY, EASY), Device.host(server, "Ana", "Luis", "Marta", clock=600)
        play_until([bots], at_step("over"))
        owing = list(takewhile(lambda change: change.get("by") != "bot", stored_changes(server.database, bots.table)))
        opening, *rest = stored_changes(server.database, people.table)
        server.stop()
        frozen = stored_an_hour_ahead(server.database, owing)
        timed = stored_an_hour_ahead(server.database, [opening | {"clock": 1}, *rest])
        slow = stored_an_hour_ahead(server.database, [opening, *rest])
        server.start()
        eventually(lambda: any(change.get("by") == "clock" for change in stored_changes(server.database, timed)))
        play_until([Device(server, frozen)], at_step("over"))
        assert Device(server, slow).view()["deadline"] <= time.time() + 600


def test_those_who_were_connected_before_are_not_present_for_an_hour(tmp_path):
    with Server(tmp_path) as server:
        ana, luis, _ = people_at_table(server)
        row = {"table_id": ana.table, "process": "dead", "who": keys.digest(luis.key), "lapses_at": time.time() + HOUR}
        with connected(server.database) as connection:
            connection.execute(schema.presence.insert(), row)
        assert ana.post("seats/1/stand-in").status_code == 200
