"""The ways to corrupt an SQLite file that a server or a command could take."""

import os
import subprocess
import sys

import pytest

from bzzz.server.storage import database, location
from tests.commands import bzzz
from tests.server.playing import Device, ok, refusal
from tests.server.storing import connected, store_old_tables
from tests.servers import Server

# The last to close a database deletes its log, and knows that it is the last by the others' locks.
OPEN_AND_CLOSE = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('PRAGMA user_version'); db.close()"


@pytest.fixture
def file(tmp_path):
    database.prepare(location.locate(tmp_path / "tables.sqlite"))
    return tmp_path / "tables.sqlite"


def test_preparing_a_database_keeps_the_locks_of_a_connection_that_is_open(file):
    with connected(file) as connection:
        connection.exec_driver_sql("SELECT * FROM bzzz_tables").all()
        database.prepare(location.locate(file))
        subprocess.run([sys.executable, "-c", OPEN_AND_CLOSE, file], check=True)
        assert file.with_name("tables.sqlite-wal").exists()


def test_a_commit_waits_for_the_disk_itself(file):
    with connected(file) as connection:
        assert [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("synchronous", "fullfsync")] == [
            2,
            1,
        ]


def test_no_move_is_acknowledged_while_the_file_is_not_in_its_place(file, tmp_path):
    with Server(tmp_path) as server:
        table = Device.host(server, "Ana", "Luis", "Marta")
        body = table.next_move()
        moved = file.rename(tmp_path / "moved.sqlite")
        assert refusal(table.post("moves", **body)) == (503, "database_away")
        assert "moved, deleted or replaced" in server.output
        moved.rename(file)
        ok(table.post("moves", **body))


@pytest.mark.slow
def test_a_backup_replaces_neither_its_source_nor_a_journal_and_takes_no_journal_for_its_own(file, tmp_path):
    os.link(file, tmp_path / "link.sqlite")
    (tmp_path / "crashed.sqlite-journal").write_bytes(b"of another database")
    for target in ("tables.sqlite", "link.sqlite", "tables.sqlite-wal", "tables.sqlite-journal", "crashed.sqlite"):
        assert "left as it is" in bzzz("backup", tmp_path / target, "--overwrite", "--database", file).stderr


def test_reading_a_backup_leaves_it_as_it_was(file, tmp_path):
    store_old_tables(file, 1)
    bzzz("backup", tmp_path / "first.sqlite", "--database", file)
    before = (tmp_path / "first.sqlite").read_bytes()
    assert bzzz("backup", tmp_path / "second.sqlite", "--database", tmp_path / "first.sqlite").returncode == 0
    assert (tmp_path / "first.sqlite").read_bytes() == before
