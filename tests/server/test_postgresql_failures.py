"""PostgreSQL fails as it does in practice: a process stalls, the primary changes, or the encoding is an old one."""

import asyncio
import threading
from contextlib import ExitStack, closing, contextmanager, nullcontext

import psycopg
import pytest

from bzzz.game.errors import Refused
from bzzz.server.storage import connections, database, location, schema
from bzzz.server.storage.backup import back_up
from tests.commands import bzzz_here
from tests.server.playing import Device, ok, refusal
from tests.server.storing import connected, store_old_tables
from tests.servers import PATIENCE, PgBouncer, Postgres, Server, eventually, free_port

TOUCH = schema.tables.update().values(version=schema.tables.c.version + 1)


def prepared(address):
    database.prepare(location.locate(address))
    store_old_tables(address, 1)
    return address


@contextmanager
def opened(address):
    """Gives a server's connections, and a function that runs one of their coroutines."""
    with asyncio.Runner() as runner:
        store = connections.Connections(location.locate(address))
        try:
            yield store, runner.run
        finally:
            runner.run(store.close())


def touch(connection):
    return connection.execute(TOUCH).rowcount


@pytest.fixture(params=["direct", "through PgBouncer"])
def address(request, postgres, monkeypatch):
    monkeypatch.setattr(connections, "STALL_SECONDS", 1)
    with nullcontext(postgres) if request.param == "direct" else PgBouncer(postgres) as source:
        yield prepared(source.new_database())


def test_a_process_that_stalls_in_a_transaction_holds_up_another_only_briefly(address):
    locked, resume = threading.Event(), threading.Event()

    def stall(connection):
        touch(connection)
        locked.set()
        resume.wait(PATIENCE)

    async def both(stalling, other):
        stalled = asyncio.ensure_future(stalling.execute(stall))
        await asyncio.to_thread(locked.wait)
        try:
            await asyncio.wait_for(other.execute(touch), 30)
        finally:
            resume.set()
            await stalled
        return await other.query(lambda connection: connection.execute(schema.tables.select()).one().version)

    with opened(address) as (stalling, run), opened(address) as (other, _):
        assert run(both(stalling, other)) == 3


def test_a_process_that_stalls_halfway_through_a_pipeline_is_cut_off(address):
    with opened(address) as (store, run), closing(psycopg.connect(address)) as stalled:
        stalled.execute("SET LOCAL idle_in_transaction_session_timeout = '1s'")
        stalled.pgconn.enter_pipeline_mode()
        stalled.pgconn.send_query_params(b"UPDATE bzzz_tables SET version = 9", None)
        stalled.pgconn.send_flush_request()
        stalled.pgconn.flush()
        assert stalled.pgconn.get_result().command_tuples == 1
        assert run(asyncio.wait_for(store.execute(touch), 30)) == 1


def test_the_health_check_fails_while_another_session_locks_out_moves(address):
    with opened(address) as (store, run), psycopg.connect(address) as administrator:
        run(store.check())
        administrator.execute("LOCK bzzz_pages IN SHARE MODE")
        with pytest.raises(Refused, match="cannot reach its database"):
            run(store.check())
        administrator.rollback()
        run(store.check())


def test_the_health_check_fails_while_a_write_hangs(tmp_path, monkeypatch):
    monkeypatch.setattr(connections, "_CHECK_SECONDS", 0.2)
    resume = threading.Event()

    async def check(store):
        hanging = asyncio.ensure_future(store.execute(lambda _: resume.wait(PATIENCE)))
        await asyncio.sleep(0)
        try:
            await store.check()
        finally:
            resume.set()
            await hanging

    with opened(prepared(tmp_path / "tables.sqlite")) as (store, run), pytest.raises(Refused, match="cannot reach"):
        run(check(store))


def test_health_checks_of_a_sound_database_write_nothing(postgres, tmp_path):
    with opened(prepared(tmp_path / "tables.sqlite")) as (store, run):
        run(store.check())
        before = (tmp_path / "tables.sqlite-wal").read_bytes()
        run(store.check())
        assert (tmp_path / "tables.sqlite-wal").read_bytes() == before
    address = prepared(postgres.new_database())
    with opened(address) as (store, run), psycopg.connect(address, autocommit=True) as administrator:
        run(store.check())
        (before,) = administrator.execute("SELECT txid_current()").fetchone()
        for _ in range(20):
            run(store.check())
        # Every transaction that writes takes a number. So may the cluster's own housekeeping.
        assert administrator.execute("SELECT txid_current()").fetchone()[0] - before < 10


@pytest.mark.slow
def test_a_server_follows_the_primary_through_a_failover_and_is_unhealthy_until_there_is_one(tmp_path):
    with ExitStack() as stack:
        first = stack.enter_context(Postgres(fsync=False))
        name = first.new_database().rpartition("/")[2]
        second = stack.enter_context(Postgres(standby_of=first, fsync=False))
        address = f"postgresql://bzzz@127.0.0.1:{second.port},127.0.0.1:{first.port}/{name}"
        server = stack.enter_context(Server(tmp_path, database=address))
        table = Device.host(server, "Ana", "Luis", "Marta")
        body = table.next_move()
        (written,) = first.run("SELECT pg_current_wal_flush_lsn()::text")
        eventually(lambda: second.run(f"SELECT pg_last_wal_replay_lsn() >= '{written}'")[0])
        # The old primary is fenced off, and keeps its connections.
        first.run("ALTER SYSTEM SET default_transaction_read_only = on")
        first.run("SELECT pg_reload_conf()")
        eventually(lambda: first.run("SHOW transaction_read_only") == ("on",))
        assert refusal(server.http.get("/healthz")) == refusal(table.post("moves", **body)) == (503, "database_away")
        assert bzzz_here("backup", tmp_path / "copy.sqlite", "--database", address).stdout.startswith("1 table copied")
        second.run("SELECT pg_promote()")
        version = ok(table.post("moves", **body))["version"]
        assert (table.view()["version"], server.http.get("/healthz").status_code) == (version, 200)
        assert second.run("SELECT version FROM bzzz_tables", name) == (version,)


@pytest.mark.parametrize(
    "notation",
    [
        "postgresql://bzzz@127.0.0.1:{dead},127.0.0.1:{port}/{name}?target_session_attrs=any",
        "postgresql:///{name}?host=127.0.0.1,127.0.0.1&port={dead},{port}&user=bzzz",
        "host=127.0.0.1,127.0.0.1 port={dead},{port} user=bzzz dbname={name}",
        "port={port} host=127.0.0.1,127.0.0.1 user=bzzz dbname={name}",
    ],
)
def test_lists_of_hosts_are_taken_as_psql_takes_them(notation, postgres):
    name = postgres.new_database().rpartition("/")[2]
    prepared(notation.format(dead=free_port(), port=postgres.port, name=name))
    assert postgres.run("SELECT count(*) FROM bzzz_tables", name) == (1,)


def test_sql_ascii_holds_an_emoji(postgres, tmp_path):
    with Server(tmp_path, database=postgres.new_database("SQL_ASCII")) as server:
        table = Device.host(server, "Begoña 🐝", "Luis", "Marta")
        ok(table.post("chat", seat=0, text="¡Olé! 🍯"))
        with opened(server.database) as (store, run):
            said = run(store.query(lambda connection: connection.execute(schema.messages.select()).one()))
    assert (said.name, said.text) == ("Begoña 🐝", "¡Olé! 🍯")


def test_latin1_is_refused_at_the_start_and_its_games_can_be_copied_out(postgres):
    old, new = postgres.new_database("LATIN1"), postgres.new_database()
    with pytest.raises(Refused, match=r"LATIN1.*UTF8.*bzzz backup"):
        database.prepare(location.locate(old))
    with connected(old) as connection:
        schema.metadata.create_all(connection)
        connection.exec_driver_sql("CREATE TABLE bzzz_schema AS SELECT '0003' AS version_num")
    store_old_tables(old, 2)
    assert back_up(location.locate(old), location.locate(new), False).whole == 2
