import json

from bzzz.tables import stand_ins
from bzzz.tables.clocks import Moment
from bzzz.tables.live_table import LiveTable
from tests.tables.test_turns import three_devices


class Uptime:
    time = 0

    def now(self):
        return Moment(self.time)


def test_a_view_follows_the_time_while_the_table_stands_still():
    (transaction, held), uptime = three_devices(days=True), Uptime()
    table = transaction.table
    live = LiveTable(table.id, uptime)
    for change, after in transaction.steps:
        live.advance(change, after)
    (awaited,) = table.to_move
    for late, offered in ((-1, []), (0, [awaited]), (1, [awaited]), (-1, [])):  # at last the clock is set back
        uptime.time = table.asked_at + stand_ins.DAYS_WAIT + late
        assert json.loads(live.view(held[awaited - 1]))["can_stand_in"] == offered
        assert json.loads(live.view("a stranger's key"))["can_stand_in"] == []
