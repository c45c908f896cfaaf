import asyncio
import random

import pytest

from bzzz import Ruleset
from bzzz.tables import hall, keys, seating, turns
from bzzz.tables.storage import database, location
from bzzz.tables.storage.store import Store
from bzzz.tables.table import Seat
from tests.data import STANDARD
from tests.web.storing import connected


@pytest.fixture
def with_halls(tmp_path):
    """Runs a test with two halls on one database, as two processes would have."""
    url = location.locate(tmp_path / "tables.sqlite")
    database.prepare(url)

    async def run(test):
        halls = hall.Hall(Store(url)), hall.Hall(Store(url))
        try:
            await test(*halls)
        finally:
            for each in halls:
                await each.store.close()

    return lambda test: asyncio.run(run(test))


async def opened(in_hall):
    draft, _ = seating.open_table(keys.new_secret(), [Seat("Ana")] * 3, Ruleset.load(STANDARD), None, False)
    return await in_hall.open(draft)


def any_move(draft):
    table = draft.table
    turns.play(draft, table.host, table.prompt, table.game.sample_move(random.Random(table.version)), {})


def test_a_hall_that_is_behind_catches_up_before_it_changes_a_table_even_past_the_games_end(with_halls):
    async def test(first, second):
        room = await opened(first)
        behind = await second.find(room.id)
        for _ in range(5):
            await first.change(room, any_move)
        await second.change(behind, any_move)
        assert behind.version > room.version
        while not room.table.over:
            await first.change(room, any_move)
        assert (await second.find(room.id)).table.game == room.table.game
        assert (behind.view(None), behind.entries.since(0)) == (room.view(None), room.entries.since(0))

    with_halls(test)


def test_a_table_that_goes_back_in_the_database_goes_back_in_memory(with_halls, tmp_path):
    async def test(first, _):
        room = await opened(first)
        version, view = room.version, room.view(None)
        await first.change(room, any_move)
        with connected(tmp_path / "tables.sqlite") as connection:
            connection.exec_driver_sql("DELETE FROM bzzz_pages WHERE version > ?", (version,))
            connection.exec_driver_sql("UPDATE bzzz_tables SET version = ?", (version,))
        assert (await first.find(room.id)).view(None) == view

    with_halls(test)


def test_idle_tables_leave_memory_but_followed_and_busy_ones_stay(with_halls, monkeypatch):
    async def test(first, _):
        idle, followed, busy = [await opened(first) for _ in range(3)]
        idle.used_at = followed.used_at = float("-inf")
        monkeypatch.setattr(hall, "IDLE_VERSIONS", 0)
        with followed.bell():
            first.tidy()
        assert list(first.rooms) == [followed.id, busy.id]
        assert (await first.find(idle.id)).view(None) == idle.view(None)

    with_halls(test)
