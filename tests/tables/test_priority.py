import asyncio
import time

from bzzz import Ruleset
from bzzz.tables import keys, seating
from bzzz.tables.live_table import LiveTable
from bzzz.tables.table import Seat
from bzzz.workers.pool import ProcessPool
from bzzz.workers.service import Priority


def test_a_table_is_as_urgent_as_those_who_are_at_it():
    transaction, key = seating.open_table(keys.new_secret(), [Seat("Ana")] * 3, Ruleset.load(), None, False)
    connected, visited = LiveTable("a"), LiveTable("b")
    for live in (connected, visited):
        live.advance(*transaction.steps[0])
        live.visited_by(None)
        assert live.priority() == Priority.NOBODY
    connected.connections["a spectator's tab"] = 1
    assert connected.priority() == Priority.SPECTATOR
    connected.remote_connections = frozenset([keys.digest(key)])
    visited.visited_by(keys.digest(key))
    assert (connected.priority(), visited.priority()) == (Priority.PLAYER, Priority.PLAYER)


def test_a_waiting_job_moves_up_when_somebody_comes_back_for_it():
    ranks, order = {"first": 0, "abandoned": 2, "returned to": 2}, []

    async def run(pool, name):
        await pool.run(time.sleep, 0.5 if name == "first" else 0, rank=lambda: ranks[name])
        order.append(name)

    async def run_all():
        pool = ProcessPool(niceness=0)
        jobs = [asyncio.create_task(run(pool, name)) for name in ranks]
        await asyncio.sleep(0.1)
        ranks["returned to"] = 0
        await asyncio.gather(*jobs)
        await pool.stop()

    asyncio.run(run_all())
    assert order == ["first", "returned to", "abandoned"]
