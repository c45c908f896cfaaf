"""What `bzzz` does where things are not as they should be."""

import re
import resource
import signal
import sys

import psutil
import pytest

from bzzz.cli import main
from bzzz.server.storage import database, location
from tests.commands import bzzz
from tests.server.playing import OPEN, Device, next_message
from tests.server.storing import connected
from tests.servers import Server, eventually, free_port


def refused(*flags, **options):
    done = bzzz("serve", "--no-browser", *flags, timeout=120, **options)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


def test_an_unreachable_database_is_said_plainly_without_its_password():
    said = refused("--port", 0, "--database", f"postgresql://bzzz:hunter2@127.0.0.1:{free_port()}/tables")
    assert re.search(r"\(host=127.0.0.1 port=\d+ dbname=tables user=bzzz\) cannot be used: .*refused", said)
    assert "hunter2" not in said


def test_a_missing_postgres_extra_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(SystemExit, match="1"):
        main(["--no-browser", "--port", "0", "--database", f"postgresql://127.0.0.1:{free_port()}/tables"])
    assert "bzzz[postgres]" in capsys.readouterr().err


@pytest.mark.parametrize("url", ["mysql://name", "sqlite://", "sqlite:///:memory:", "://", "postgresql://a:b:c"])
def test_what_is_no_database_of_ours_is_refused(url):
    with pytest.raises(Exception, match="A database is a file’s path"):
        location.locate(url)


def test_a_file_that_is_no_database_or_a_newer_releases_is_left_as_it_is(tmp_path):
    notes, newer = tmp_path / "notes.txt", tmp_path / "newer.sqlite"
    notes.write_text("Buy honey. " * 100)
    assert "file is not a database" in refused("--port", 0, "--database", notes)
    assert notes.read_text() == "Buy honey. " * 100
    database.prepare(location.locate(newer))
    with connected(newer) as connection:
        connection.exec_driver_sql(f"UPDATE {database.VERSION_TABLE} SET version_num = '9999'")
    assert "made by a newer BZZZ" in refused("--port", 0, "--database", newer)


def test_a_full_disk_is_said_plainly(tmp_path):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    assert "the disk is full" in refused("--port", 0, "--database", tmp_path / "tables.sqlite", preexec_fn=no_room)


def test_with_a_data_folder_that_cannot_be_written_it_refuses_to_start(tmp_path):
    # Permissions do not stop root, but a file in the way stops anybody.
    (tmp_path / "home").write_text("")
    home = {"HOME": str(tmp_path / "home"), "XDG_DATA_HOME": "", "XDG_CACHE_HOME": "", "TMPDIR": str(tmp_path)}
    said = refused("--port", 0, env=home | {"BZZZ_DATABASE": ""})
    assert (f"Games cannot be saved in {tmp_path / 'home'}" in said, "--database" in said) == (True, True)
    assert not list(tmp_path.rglob("*.sqlite"))


def test_by_default_it_keeps_games_in_the_data_folder_listens_only_here_and_stops_quietly(tmp_path):
    home = {"HOME": str(tmp_path), "XDG_DATA_HOME": ""}
    with Server(
        tmp_path, database=False, env=home, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as server:
        assert next(tmp_path.rglob("bzzz/tables.sqlite")).stat().st_mode & 0o077 == 0
        listening = [each.laddr.ip for each in psutil.Process(server.process.pid).net_connections() if not each.raddr]
        assert listening == ["127.0.0.1"]
        with Device.host(server, "Ana", OPEN, OPEN).socket() as open_socket:
            next_message(open_socket)
            server.process.send_signal(signal.SIGINT)
            eventually(lambda: server.process.poll() is not None)
        assert (server.process.returncode, server.output.count("\n")) == (0, 1)
        assert f"{server.url}/" in server.output
