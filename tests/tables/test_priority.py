from bzzz import Ruleset
from bzzz.tables import keys, seating
from bzzz.tables.bots import Priority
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
