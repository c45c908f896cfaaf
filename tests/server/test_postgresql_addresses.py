"""PostgreSQL as providers offer it: behind a pooler, at an address that is pasted as it came."""

from functools import partial

import pytest

from bzzz import BzzzError
from bzzz.server.storage.location import locate, name_of
from tests.commands import bzzz_here
from tests.server.playing import EASY, Device, at_once, at_step, next_message, play_until
from tests.servers import PgBouncer, Server, free_port


@pytest.mark.slow
def test_two_servers_play_and_are_backed_up_and_pruned_through_pgbouncer_in_transaction_mode(postgres, tmp_path):
    with PgBouncer(postgres) as pooler:
        url = f"{pooler.new_database()}?pgbouncer=true&prepare_threshold=0"
        with Server(tmp_path, database=url) as first, Server(tmp_path, database=url) as second:
            tables = [Device.host(server, "Ana", "Luis", EASY) for server in (first, second) * 2]
            with tables[0].through(second).socket() as socket:
                ends = at_once(*(partial(play_until, [table], at_step("over")) for table in tables))
                next_message(socket, lambda message: message.get("view", {}).get("version") == ends[0]["version"])
            assert bzzz_here("backup", tmp_path / "copy.sqlite", "--database", url).stdout.startswith("4 tables copied")
            assert bzzz_here("prune", "--older-than", 0, "--yes", "--database", url).stdout == "4 tables deleted.\n"
            assert "failed" not in first.output + second.output


@pytest.mark.parametrize("password", ["top@secret", "@se@cret@", "se/cr:et?x=@y#z", "se%40cret"])
@pytest.mark.parametrize(
    "address",
    [
        "postgresql://me@work:{}@db.example:6543/tables",
        "postgres://me@work:{}@db.example:6543/tables?sslmode=require&pgbouncer=true&application_name=a@b\n",
        "host=db.example port=6543 user=me@work password='{}' dbname=tables",
        " password = {} user=me@work host=db.example dbname=tables port=6543",
    ],
)
def test_a_password_is_read_whole_and_never_shown(address, password):
    url = locate(address.format(password))
    assert url.password == (password.replace("%40", "@") if "://" in address else password)
    assert name_of(url) == "PostgreSQL (host=db.example port=6543 dbname=tables user=me@work)"


@pytest.mark.parametrize(
    "address",
    [
        "postgresql:/me:secret@db.example/tables",
        "me:secret@db.example/tables",
        "jdbc:postgresql://db.example/tables?password=secret",
        "DATABASE_URL=postgres://me:secret@db.example/tables",
        "Server=db.example;Database=tables;Password=secret",
        "host=db.example password=top secret",
        "postgresql://me:secret@db.example/tables?autocommit=1",
    ],
)
def test_what_is_nearly_an_address_is_refused_without_its_password_and_becomes_no_file(address):
    with pytest.raises(BzzzError) as refused:
        locate(address)
    assert "secret" not in str(refused.value)


@pytest.mark.parametrize("name", ["a=b.sqlite", "me@home.sqlite", "postgres.sqlite", "sqlite:///host=a password=b"])
def test_a_file_may_have_an_odd_name(name):
    assert name_of(locate(name)).endswith(name.removeprefix("sqlite:///"))


def test_a_connection_that_fails_does_not_show_the_password():
    said = bzzz_here(
        "prune", "--older-than", 1, "--database", f"postgresql://me:top@secret@127.0.0.1:{free_port()}/a"
    ).stderr
    assert ("refused" in said, "secret" in said) == (True, False)
