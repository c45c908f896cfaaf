import asyncio
import time

from bzzz import Ruleset
from bzzz.tables import keys, seating
from bzzz.tables.room import Priority, Room
from bzzz.tables.table import Seat
from bzzz.tables.thinking.lane import Lane


def test_a_table_is_as_urgent_as_those_who_are_at_it():
    draft, key = seating.open_table(keys.new_secret(), [Seat("Ana")] * 3, Ruleset.load(), None, False)
    connected, visited = Room("a"), Room("b")
    for room in (connected, visited):
        room.advance(*draft.steps[0])
        room.visited_by(None)
        assert room.priority() == Priority.NOBODY
    connected.here["a spectator's tab"] = 1
    assert connected.priority() == Priority.SPECTATOR
    connected.elsewhere = frozenset([keys.digest(key)])
    visited.visited_by(keys.digest(key))
    assert (connected.priority(), visited.priority()) == (Priority.PLAYER, Priority.PLAYER)


def test_a_waiting_job_moves_up_when_somebody_comes_back_for_it():
    ranks, order = {"first": 0, "abandoned": 2, "returned to": 2}, []

    async def run(lane, name):
        await lane.run(time.sleep, 0.5 if name == "first" else 0, rank=lambda: ranks[name])
        order.append(name)

    async def run_all():
        lane = Lane(niceness=0)
        jobs = [asyncio.create_task(run(lane, name)) for name in ranks]
        await asyncio.sleep(0.1)
        ranks["returned to"] = 0
        await asyncio.gather(*jobs)
        await lane.stop()

    asyncio.run(run_all())
    assert order == ["first", "returned to", "abandoned"]
