"""Pages of the database are overwritten, as by a failing disk."""

import asyncio
import random
import shutil
import sqlite3
import time
import zlib
from contextlib import closing

import pytest
import sqlalchemy as sa

from bzzz.game.errors import Refused
from bzzz.server.storage import change_log, database, location, schema
from bzzz.server.storage.backup import back_up
from bzzz.server.storage.store import SqlStore
from tests.commands import bzzz_here
from tests.server.playing import EASY, Device, at_step, play_until, refusal
from tests.server.storing import connected, integrity, store_old_tables, store_table, stored_changes
from tests.servers import Postgres, Server

PAGE = 4096


def overwrite(file, number, size=PAGE, byte=b"\0"):
    with file.open("r+b") as opened:
        opened.seek(number * size)
        opened.write(byte * size)


def page_holding(file, text):
    """Of the pages that hold rows, and not an index. Their first byte says so."""
    content = file.read_bytes()
    return next(
        number
        for number in range(len(content) // PAGE)
        if content[number * PAGE] == 13 and text in content[number * PAGE :][:PAGE]
    )


def timed_tables(server):
    """Two games with a clock, whose rows lie far apart."""
    made = []
    for _ in range(2):
        made.append(Device.host(server, "Ana", EASY, EASY, clock=600))
        store_old_tables(server.database, 200)
    return made


@pytest.mark.slow
@pytest.mark.parametrize("rows", ["changes", "table"])
def test_a_zeroed_page_costs_only_its_own_tables(rows, tmp_path):
    file, copy = tmp_path / "tables.sqlite", tmp_path / "copy.sqlite"
    with Server(tmp_path) as server:
        lost, sound = timed_tables(server)
        opening, *rest = stored_changes(file, sound.table)
        server.stop()
        hurried = store_table(file, [opening | {"clock": 0.01}, *rest])
        with connected(file) as connection:
            for table, due_at in ((lost.table, 2), (hurried, 1)):  # a sweep comes to the lost one first
                connection.execute(schema.tables.update().where(schema.tables.c.id == table), {"due_at": due_at})
            page = connection.scalar(sa.select(schema.pages.c.changes).where(schema.pages.c.table_id == lost.table))
        assert bzzz_here("backup", copy, "--database", file).returncode == 0
        earlier = copy.read_bytes()
        overwrite(file, page_holding(file, page[:40] if rows == "changes" else lost.table.encode()))

        server.start()
        assert refusal(lost.get("")) == (409, "table_damaged")
        assert (f"Table {lost.table[:6]}" in server.output, lost.table in server.output) == (True, False)
        play_until([Device(server, hurried)], lambda view: view["position"]["step"] == "work")
        play_until([sound], at_step("over"))

        done = bzzz_here("backup", copy, "--overwrite", "--database", file)
        assert (done.returncode, f"{file} is damaged" in done.stderr) == (1, True)
        assert (lost.table in done.stderr, sound.table in done.stderr) == (True, False)
        assert earlier in [each.read_bytes() for each in tmp_path.glob("copy?*.sqlite")]
        assert (integrity(copy), stored_changes(copy, sound.table)) == (["ok"], stored_changes(file, sound.table))
        assert "bzzz backup" in bzzz_here("prune", "--older-than", 1, "--yes", "--database", file).stderr
        assert "tables deleted" in bzzz_here("prune", "--older-than", 1, "--yes", "--database", copy).stdout


@pytest.fixture
def filled(tmp_path):
    """A database of tables that are all due, some with a page too long for one of SQLite's, and what they hold."""
    file, rng = tmp_path / "whole.sqlite", random.Random(1)
    database.prepare(location.locate(file))
    changes = {f"{n:022}": [{"n": rng.randbytes(9000 if n % 100 == 50 else 60).hex()}] for n in range(250)}
    with connected(file) as connection:
        change_log.write(connection, [change_log.Write(table, 0, made, 1, False) for table, made in changes.items()])
    return file, changes


@pytest.mark.slow
def test_whichever_page_is_lost_a_backup_saves_the_rest_and_names_what_it_could_not(filled, tmp_path):
    (whole, changes), file, copy = filled, tmp_path / "damaged.sqlite", tmp_path / "copy.sqlite"
    with closing(sqlite3.connect(whole)) as connection:
        roots = dict(connection.execute("SELECT rootpage - 1, name FROM sqlite_schema"))
    for number in range(1, whole.stat().st_size // PAGE):
        shutil.copyfile(whole, file)
        overwrite(file, number)
        copy.unlink(missing_ok=True)
        backup = back_up(location.locate(file), location.locate(copy), False)
        with closing(sqlite3.connect(copy)) as connection:
            saved = dict(connection.execute("SELECT table_id, changes FROM bzzz_pages"))
        assert backup.whole + len(backup.damaged) == len(changes)
        assert all(
            changes[table][0]["n"].encode() in zlib.decompress(saved[table])
            for table in changes.keys() - set(backup.damaged)
        )
        assert len(backup.damaged) < len(changes) / 2 or number in roots


def test_whichever_page_is_lost_the_tables_that_can_be_read_are_found_due(filled, tmp_path):
    (whole, changes), file = filled, tmp_path / "damaged.sqlite"

    async def check():
        store, readable = SqlStore(location.locate(file)), set()
        for table in list(changes)[::10]:
            try:
                await store.read(table, 0)
                readable.add(table)
            except Refused as refused:
                assert refused.code == "table_damaged"
        assert readable <= set(await store.due(time.time(), 1000))
        assert readable <= (await store.versions(list(changes)[::10])).keys()
        await store.others_at(list(changes)[::10])
        await store.close()

    for number in range(1, whole.stat().st_size // PAGE):
        shutil.copyfile(whole, file)
        overwrite(file, number)
        asyncio.run(check())


def test_a_write_to_a_damaged_table_fails_none_that_share_its_commit(filled):
    file, changes = filled
    first, *_, last = changes
    overwrite(file, page_holding(file, first.encode()))

    async def write():
        store = SqlStore(location.locate(file))
        writes = (store.append(change_log.Write(table, 1, [{}], None, True)) for table in (first, last))
        outcomes = await asyncio.gather(*writes, return_exceptions=True)
        await store.close()
        return outcomes

    refused, stored = asyncio.run(write())
    assert (refused.code, stored) == ("table_damaged", True)


@pytest.mark.parametrize("byte", [b"\0", b"\xff"], ids=["zeroed, which it does not notice", "overwritten"])
def test_a_backup_of_a_damaged_postgresql_saves_the_rest(byte, tmp_path):
    with Postgres(fsync=False) as cluster:
        url = cluster.new_database()
        database.prepare(location.locate(url))
        ids = store_old_tables(url, 500)
        with connected(url) as connection:
            path = connection.exec_driver_sql("SELECT pg_relation_filepath('bzzz_pages')").scalar()
            lost = connection.exec_driver_sql("SELECT table_id FROM bzzz_pages WHERE ctid < '(1,0)'").scalars().all()
            connection.exec_driver_sql("CHECKPOINT")
        cluster.crash()
        overwrite(cluster.file(path), 0, 8192, byte)
        cluster.start()
        done = bzzz_here("backup", tmp_path / "copy.sqlite", "--database", url)
    assert done.stdout.startswith(f"{len(ids) - len(lost)} tables copied")
    assert (done.returncode, set(done.stderr.split()) & set(ids)) == (1, set(lost))
