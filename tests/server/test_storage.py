import os
import resource
import time
import zlib

import psutil
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bzzz.server.storage import change_log, database, location, schema
from tests.commands import bzzz, bzzz_here
from tests.server.playing import EASY, OPEN, Device, at_fists, at_step, lasting, next_message, ok, play_until, refusal
from tests.server.storing import connected, store_table, stored_changes
from tests.servers import Server, eventually


def test_a_server_that_is_killed_with_some_fists_closed_loses_none(tmp_path):
    with Server(tmp_path) as server:
        ana, luis, marta = at_fists(server)
        hers = ana.next_move()
        before, entries = ok(ana.post("moves", **hers)), ana.entries()
        workers = psutil.Process(server.process.pid).children()
        server.restart()
        assert (lasting(ana.view()), ana.entries()) == (lasting(before), entries)
        assert lasting(ok(ana.post("moves", **hers))) == lasting(before)
        play_until([ana, luis, marta], at_step("over"))
        assert ok(ana.get("record"))["moves"][entries[-1]["index"]] == hers["move"]
        assert workers
        eventually(lambda: not any(map(is_alive, workers)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
def test_damaged_games_stop_neither_the_server_nor_other_games(tmp_path):
    with Server(tmp_path) as server:
        sound = Device.host(server, "Ana", EASY, EASY)
        changes = stored_changes(server.database, sound.table)
        server.stop()
        illegal = {"change": "moved", "at": 0, "by": "person", "move": {"move": "pass", "seat": 9}}
        damaged = [store_table(server.database, made) for made in ([*changes, illegal], [{}], *[changes] * 4)]
        with connected(server.database) as connection:
            for table, page in zip(damaged[2:], (b"rubbish", zlib.compress(b"{"), zlib.compress(b"{}")), strict=False):
                connection.execute(schema.pages.update().where(schema.pages.c.table_id == table), {"changes": page})
            connection.execute(schema.pages.delete().where(schema.pages.c.table_id == damaged[-1]))
            connection.execute(schema.tables.update(), {"due_at": 0})
        server.start()
        for table in damaged:
            assert refusal(Device(server, table).get("")) == (409, "table_damaged")
            assert (f"Table {table[:6]}" in server.output, table in server.output) == (True, False)
        play_until([sound], at_step("over"))


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux, to limit a running process's files")
def test_a_full_disk_refuses_a_move_plainly_and_the_game_goes_on_once_there_is_room(tmp_path):
    with Server(tmp_path) as server:
        table = Device.host(server, "Ana", "Luis", "Marta")
        view = table.view()
        body = table.next_move(view)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))
        assert refusal(server.http.get("/healthz")) == (503, "disk_full")
        assert refusal(table.post("moves", **body)) == (503, "disk_full")
        assert lasting(table.view()) == lasting(view)
        assert refusal(server.http.get("/healthz")) == (503, "disk_full")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        ok(server.http.get("/healthz"))
        assert ok(table.post("moves", **body))["version"] > view["version"]


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_the_migrations_make_the_schema_that_the_code_expects(kind, tmp_path, request):
    url = tmp_path / "new.sqlite" if kind == "sqlite" else request.getfixturevalue("postgres").new_database()
    database.prepare(location.locate(url))
    with connected(url) as connection:
        context = MigrationContext.configure(connection, opts={"version_table": database.VERSION_TABLE})
        assert compare_metadata(context, schema.metadata) == []


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_write_that_comes_second_fails_alone(kind, tmp_path, request):
    url = tmp_path / "new.sqlite" if kind == "sqlite" else request.getfixturevalue("postgres").new_database()
    database.prepare(location.locate(url))
    first, second, third = (store_table(url, [{"n": 1}, {"n": 2}]) for _ in range(3))
    afters = {first: 2, second: 1, third: 0, "new": 0}
    writes = [change_log.Write(table, after, [{"n": 3}], None, finished=True) for table, after in afters.items()]
    with database.connect(location.locate(url), poolclass=sa.NullPool).connect() as connection:
        assert change_log.write(connection, writes) == [writes[0], writes[3]]
        connection.commit()
    assert [[change["n"] for change in stored_changes(url, table)] for table in afters] == [
        [1, 2, 3],
        [1, 2],
        [1, 2],
        [3],
    ]


@pytest.mark.slow
def test_a_running_server_is_backed_up_to_postgresql_and_back_and_restored(tmp_path, postgres):
    file, url, again = tmp_path / "copy.sqlite", postgres.new_database(), tmp_path / "again.sqlite"
    with Server(tmp_path) as server:
        table = Device.host(server, "Ana", "Luis", "Marta")
        view = play_until([table], at_step("work"))
        for source, target in ((server.database, file), (file, url), (url, again)):
            assert bzzz_here("backup", target, "--database", source).stdout.startswith("1 table copied to")
        assert "already exists" in bzzz_here("backup", file, "--database", url).stderr
        assert "left as it is" in bzzz_here("backup", url, "--database", file).stderr
        assert "left as it is" in bzzz_here("backup", server.database, "--overwrite", "--database", file).stderr
        table.move()
    assert [each.name for each in tmp_path.iterdir() if each.name.startswith((".", "copy"))] == ["copy.sqlite"]
    assert file.stat().st_mode & 0o077 == 0
    with Server(tmp_path, database=again) as restored:
        assert lasting(table.through(restored).view()) == lasting(view)


def test_a_backup_that_cannot_be_made_says_why_and_leaves_no_file(tmp_path):
    source, copies = tmp_path / "tables.sqlite", tmp_path / "copies"
    copies.mkdir()
    assert "is not a database of BZZZ" in bzzz_here("backup", copies / "copy.sqlite", "--database", source).stderr
    assert not source.exists()
    database.prepare(location.locate(source))
    store_table(source, [{"change": os.urandom(200_000).hex()}])
    done = bzzz(
        *("backup", copies / "copy.sqlite", "--database", source),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000)),
    )
    assert (done.returncode, list(copies.iterdir())) == (1, [])
    assert "copy.sqlite cannot be written: the disk is full" in done.stderr


@pytest.mark.slow
def test_only_old_tables_are_deleted_and_only_when_asked(tmp_path):
    with Server(tmp_path) as server:
        old, recent = (Device.host(server, EASY, EASY, EASY) for _ in range(2))
        resting = Device.host(server, "Ana", OPEN, OPEN)
        play_until([old], at_step("over")), play_until([recent], at_step("over"))
        with connected(server.database) as connection:
            aged = schema.tables.update().where(schema.tables.c.id != recent.table)
            connection.execute(aged, {"changed_at": time.time() - 40 * 24 * 3600})

        def prune(*flags):
            said = bzzz_here("prune", "--older-than", 30, "--database", server.database, *flags).stdout
            return said.partition(".")[0], [each.get("").status_code for each in (old, resting, recent)]

        assert prune() == ("1 table would be deleted", [200, 200, 200])
        assert prune("--yes") == ("1 table deleted", [404, 200, 200])
        with resting.socket() as socket:
            next_message(socket)
            assert prune("--yes", "--unfinished") == ("1 table deleted", [404, 404, 200])
            assert next_message(socket, lambda message: "error" in message)["error"]["code"] == "no_table"
        with connected(server.database) as connection:
            assert connection.scalars(sa.select(schema.pages.c.table_id)).all() == [recent.table]
