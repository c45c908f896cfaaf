import asyncio
import random

import pytest

from bzzz import Ruleset
from bzzz.server.storage import database, location
from bzzz.server.storage.store import SqlStore
from bzzz.tables import keys, repository, seating, turns
from bzzz.tables.table import Seat, Terms
from tests.data import STANDARD
from tests.server.storing import connected
from tests.tables.helpers import Clock, by


@pytest.fixture
def with_repositories(tmp_path):
    """Runs a test with two repositories on one database, as two processes would have."""
    url = location.locate(tmp_path / "tables.sqlite")
    database.prepare(url)

    async def run(test):
        stores = SqlStore(url), SqlStore(url)
        repositories = [repository.Repository(store, Clock(), random.Random(1), lambda *_: None) for store in stores]
        try:
            await test(*repositories)
        finally:
            for each in repositories:
                await each.store.close()

    return lambda test: asyncio.run(run(test))


async def opened(cache):
    transaction, _ = seating.open_table(
        keys.new_secret(), cache.clock(), [Seat("Ana")] * 3, Ruleset.load(STANDARD), Terms()
    )
    return await cache.open(transaction, lambda: None)


def any_move(transaction):
    table = transaction.table
    turns.play(by(transaction, table.host), table.prompt, table.game.sample_move(random.Random(table.version)), {})


def test_a_repository_that_is_behind_catches_up_before_it_changes_a_table_even_past_the_games_end(with_repositories):
    async def test(first, second):
        live = await opened(first)
        behind = await second.find(live.id)
        for _ in range(5):
            await first.change(live, None, any_move)
        await second.change(behind, None, any_move)
        assert behind.version > live.version
        while not live.table.over:
            await first.change(live, None, any_move)
        assert (await second.find(live.id)).table.game == live.table.game
        assert (behind.view(None), behind.event_log.since(0)) == (live.view(None), live.event_log.since(0))

    with_repositories(test)


def test_a_table_that_goes_back_in_the_database_goes_back_in_memory(with_repositories, tmp_path):
    async def test(first, _):
        live = await opened(first)
        version, view = live.version, live.view(None)
        await first.change(live, None, any_move)
        with connected(tmp_path / "tables.sqlite") as connection:
            connection.exec_driver_sql("DELETE FROM bzzz_pages WHERE version > ?", (version,))
            connection.exec_driver_sql("UPDATE bzzz_tables SET version = ?", (version,))
        assert (await first.find(live.id)).view(None) == view

    with_repositories(test)


def test_idle_tables_leave_memory_but_followed_and_busy_ones_stay(with_repositories, monkeypatch):
    async def test(first, _):
        idle, followed, busy = [await opened(first) for _ in range(3)]
        idle.used_at = followed.used_at = float("-inf")
        monkeypatch.setattr(repository, "IDLE_VERSIONS", 0)
        with followed.subscribe():
            first.evict_idle()
        assert list(first.live_tables) == [followed.id, busy.id]
        assert (await first.find(idle.id)).view(None) == idle.view(None)

    with_repositories(test)
