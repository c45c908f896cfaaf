import asyncio
import time

from bzzz import Ruleset
from bzzz.server.workers.pool import ProcessPool
from bzzz.server.workers.service import Priority
from bzzz.tables import keys, seating
from bzzz.tables.live_table import LiveTable
from bzzz.tables.table import Seat


def test_a_table_is_as_urgent_as_those_who_are_at_it():
    transaction, key = seating.open_table(keys.new_secret(), [Seat("Ana")] * 3, Ruleset.load(), None, False)
    live = LiveTable("a", uptime=None)
    live.advance(*transaction.steps[0])
    assert live.priority() == Priority.NOBODY
    live.connections["a spectator's tab"] = 1
    assert live.priority() == Priority.SPECTATOR
    live.remote_connections = frozenset([keys.digest(key)])
    assert live.priority() == Priority.PLAYER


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
