"""`bzzz study --database`."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from bzzz import Game
from bzzz.lab.recorded.playing_time import playing_time
from bzzz.server.storage import change_log, schema
from bzzz.tables.played import played_at
from tests.commands import bzzz_here
from tests.data import FOLDER
from tests.lab.studies import variant
from tests.server.playing import at_step, ok, people_at_table, play_until
from tests.server.storing import connected, store_old_tables, stored_changes
from tests.servers import Server

RELEASE = FOLDER / "releases" / "1"


def studied(database, *more):
    return json.loads(bzzz_here("study", "--database", database, "--games", 0, "--json", *more).stdout)


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_release_ones_database_is_studied_and_left_as_it_was(kind, tmp_path, request):
    url = file = shutil.copyfile(RELEASE / "tables.sqlite", tmp_path / "our tables #1 %20.sqlite")
    if kind == "postgresql":
        url = request.getfixturevalue("postgres").new_database()
        assert bzzz_here("backup", url, "--database", file).returncode == 0
    result = studied(url)
    game = Game.from_record(json.loads((RELEASE / "tables.json").read_bytes())["finished"]["record"])
    (study,) = result["studies"]
    assert (study["played_by"], result["unfinished_tables"]) == ("mixed", 3)
    assert study["metrics"]["score.winner"]["value"] == max(game.scores)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [(RELEASE / "tables.sqlite").read_bytes()]
    with connected(str(url)) as connection:
        assert connection.exec_driver_sql("SELECT version_num FROM bzzz_schema").scalar() == "0001"


def test_a_journal_that_was_left_behind_is_read_but_not_folded_into_the_file(tmp_path):
    for folder in ("live", "left"):
        (tmp_path / folder).mkdir()
    with closing(sqlite3.connect(shutil.copyfile(RELEASE / "tables.sqlite", tmp_path / "live" / "t"))) as writer:
        writer.executescript("PRAGMA journal_mode = WAL; DELETE FROM bzzz_tables WHERE NOT finished")
        files = [shutil.copy(tmp_path / "live" / name, tmp_path / "left" / name) for name in ("t", "t-wal")]
    before = [file.read_bytes() for file in files]
    assert studied(files[0])["unfinished_tables"] == 0
    assert [file.read_bytes() for file in files] == before


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A running server, and one of three people who have played a game there."""
    with Server(tmp_path_factory.mktemp("study")) as server:
        devices = people_at_table(server, ruleset=variant("game.max_rounds=3").to_json())
        play_until(devices, at_step("over"))
        yield server, devices[0]


def paced(changes, seconds):
    """As if people had taken `seconds(n)` over their nth move."""
    now = moves = 0
    for change in changes:
        if change.get("by") == "person":
            now, moves = now + seconds(moves), moves + 1
        yield change | {"at": now}


def test_a_running_servers_game_is_timed_once_and_damaged_tables_are_listed(finished, tmp_path):
    server, device = finished
    changes = list(paced(stored_changes(server.database, device.table), lambda move: 86_400 if move == 5 else 12))
    with connected(server.database) as connection:  # a copy that is older, and so is the one that counts
        change_log.write(connection, [change_log.Write("older", 0, changes, None, True)])
        connection.execute(schema.tables.update().where(schema.tables.c.id == "older").values(changed_at=1))
    (damaged,) = store_old_tables(server.database, 1)
    record = ok(device.get("record"))
    (tmp_path / "saved.json").write_text(json.dumps(record), encoding="utf-8")
    result = studied(server.database, tmp_path / "saved.json")
    (study,) = result["studies"]
    assert (study["played_by"], record["bots"]) == ("people", [None] * 3)
    assert (study["notes"]["timed"], study["notes"]["breaks"]) == (1, 1)
    moves = sum(change.get("by") == "person" for change in changes)
    assert study["metrics"]["minutes_played"]["value"] == pytest.approx(moves * 12 / 60)
    unused = [(each["source"], each["kind"]) for each in result["unused"]]
    assert unused == [("table-1", "faulty"), ("table-3", "duplicate"), (str(tmp_path / "saved.json"), "duplicate")]
    assert damaged not in json.dumps(result)


def test_a_seat_is_a_bots_if_a_stand_in_chose_most_of_its_moves_and_post_is_not_timed(finished):
    server, device = finished
    changes = stored_changes(server.database, device.table)
    own = [change for change in changes if change.get("by") == "person" and change["move"]["seat"] == 1]
    assert not played_at("", changes).stand_in
    assert playing_time(played_at("", list(paced(changes, lambda _: 7200))).waits) is None
    for covered, bots in ((own[:1], [False] * 3), (own[1:], [False, True, False])):
        played = played_at(
            "", [each | {"by": "bot"} if any(each is it for it in covered) else each for each in changes]
        )
        assert (played.stand_in, list(map(bool, played.record["bots"]))) == (True, bots)
