"""The ways to corrupt an SQLite file that a server or a command could take."""

import asyncio
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from bzzz.game.errors import Refused
from bzzz.server import launch
from bzzz.server.storage import database, location
from bzzz.server.storage.backup import back_up
from bzzz.server.storage.connections import Connections
from bzzz.server.storage.finished import finished_tables
from bzzz.server.storage.pruning import prune
from tests.commands import bzzz_here
from tests.data import FOLDER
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


def test_a_backup_replaces_neither_its_source_nor_a_journal_and_takes_no_journal_for_its_own(file, tmp_path):
    os.link(file, tmp_path / "link.sqlite")
    (tmp_path / "crashed.sqlite-journal").write_bytes(b"of another database")
    for target in ("tables.sqlite", "link.sqlite", "tables.sqlite-wal", "tables.sqlite-journal", "crashed.sqlite"):
        assert "left as it is" in bzzz_here("backup", tmp_path / target, "--overwrite", "--database", file).stderr


def test_reading_a_backup_leaves_it_as_it_was(file, tmp_path):
    first, second = (location.locate(tmp_path / name) for name in ("first.sqlite", "second.sqlite"))
    store_old_tables(file, 1)
    back_up(location.locate(file), first, False)
    before = (tmp_path / "first.sqlite").read_bytes()
    assert back_up(first, second, False).whole == 1
    assert (tmp_path / "first.sqlite").read_bytes() == before


def test_a_backup_leaves_out_the_launch_token(file, tmp_path):
    token = launch.register(location.locate(file), "127.0.0.1", 1)
    back_up(location.locate(file), location.locate(tmp_path / "copy.sqlite"), False)
    assert (token.encode() in file.read_bytes(), token.encode() in (tmp_path / "copy.sqlite").read_bytes()) == (
        True,
        False,
    )


def dump(file):
    with closing(sqlite3.connect(file)) as connection:
        return list(connection.iterdump())


def test_a_migration_first_copies_the_file_and_prune_makes_none(tmp_path):
    file = shutil.copyfile(FOLDER / "releases" / "1" / "tables.sqlite", tmp_path / "tables.sqlite")
    assert prune(location.locate(file), float("inf"), unfinished=False, really=True) == 1
    before = dump(file)
    copy = database.prepare(location.locate(file))
    assert dump(copy) == before != dump(file)
    assert copy.stat().st_mode & 0o077 == 0
    assert database.prepare(location.locate(file)) is None
    assert sorted(tmp_path.glob("*.sqlite")) == [copy, file]


def test_prune_and_a_server_take_turns_outside_sqlites_own_lock_which_a_checkpoint_does_not_hold(file):
    url, store = location.locate(file), Connections(location.locate(file))
    store_old_tables(file, 1)
    with ThreadPoolExecutor() as threads, closing(database.WriteLock(url)) as lock:
        with lock:
            pruning = threads.submit(prune, url, 1, False, True)
            writing = threads.submit(asyncio.run, store.execute(lambda connection: "written"))
            assert not wait([pruning, writing], timeout=0.5).done
        assert (pruning.result(), writing.result()) == (1, "written")
    asyncio.run(store.close())


@contextmanager
def full(folder):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def read_only(folder):
    user = os.geteuid()
    for path in (*folder.iterdir(), folder):
        path.chmod(0o555)
    os.seteuid(user or 65534)  # permissions do not stop root
    try:
        yield
    finally:
        os.seteuid(user)
        for path in (folder, *folder.iterdir()):
            path.chmod(0o700)


@pytest.fixture
def stopped(file):
    """Gives a function that leaves a database of three tables as a stopped server would, with the files named."""

    def leave(suffixes):
        with connected(file) as connection:  # while this is open, the tables stay in the log
            connection.exec_driver_sql("SELECT * FROM bzzz_tables").all()
            store_old_tables(file, 3)
            for suffix in suffixes:
                shutil.copyfile(f"{file}{suffix}", f"{left}{suffix}")
            if suffixes:
                return shutil.copyfile(file, left)
        return shutil.copyfile(file, left)

    with tempfile.TemporaryDirectory() as folder:  # unlike `tmp_path`, another user can reach it
        left = Path(folder, "tables.sqlite")
        yield leave


@pytest.mark.parametrize("disk", [full, read_only])
@pytest.mark.parametrize("suffixes", [(), ("-wal", "-shm"), ("-wal",)], ids=["stopped", "killed", "killed and copied"])
def test_a_stopped_servers_file_is_read_on_a_disk_that_cannot_be_written(disk, suffixes, stopped, postgres):
    left, target = stopped(suffixes), location.locate(postgres.new_database())
    database.prepare(target)  # this loads our code while it can still be read
    kept = [left, *left.parent.glob("*-wal")]
    before = [path.read_bytes() for path in kept]
    with disk(left.parent):
        with finished_tables(location.locate(left)) as tables:
            found = len(tables.ids)
        backup = back_up(location.locate(left), target, False)
    assert (found, backup.whole, [path.read_bytes() for path in kept]) == (3, 3, before)


def test_a_read_without_locks_is_refused_if_a_server_has_written_meanwhile(stopped):
    left = stopped(())
    with pytest.raises(Refused, match="changed while"), ExitStack() as stack:
        with full(left.parent):
            stack.enter_context(database.reading(location.locate(left)))
        store_old_tables(left, 500)
