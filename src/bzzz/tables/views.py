"""What a client is told of a table. Only `_own_view` depends on who asks."""

from collections.abc import Collection, Mapping
from math import inf
from typing import Any

from pydantic_core import to_json

from bzzz.game.prompts import prompts_for
from bzzz.tables import clocks, results, seating, stand_ins, turns, undo
from bzzz.tables.clocks import Moment
from bzzz.tables.names import names_at
from bzzz.tables.table import Table


class Views:
    """Everybody's view of a table as it stands, in JSON. Each is written once, however often it is sent."""

    def __init__(self, table: Table, present: set[str], moment: Moment, compiling: bool, position: bytes) -> None:
        self._table, self._present, self._moment = table, present, moment
        overdue = self._overdue = stand_ins.overdue_times(table, moment)
        public = _public_view(table, present, moment, overdue) | {"compiling": compiling}
        self._public = b'%b,"position":%b,' % (to_json(public)[:-1], position)
        self._own: dict[str | None, bytes] = {}
        # Before the start each key has a wait of its own, so nothing is kept.
        self._until = min((at for at in overdue.values() if at > moment.now), default=inf) if table.game else -inf

    def hold_at(self, now: float) -> bool:
        """Time alone changes a view when somebody becomes overdue."""
        return self._moment.now <= now < self._until

    def of(self, key: str | None) -> bytes:
        if key not in self._own and not (self._table.knows(key) or self._table.lost_by(key)):
            key = None  # so that made-up keys take no memory
        if key not in self._own:
            self._own[key] = to_json(_own_view(self._table, key, self._present, self._moment, self._overdue))[1:]
        return self._public + self._own[key]


def _public_view(table: Table, present: set[str], moment: Moment, overdue: Mapping[int, float]) -> dict[str, Any]:
    deadlines = clocks.deadlines(table, moment)
    seats = [
        {
            "name": name,
            "bot": seat.bot,
            "open": seat.open,
            "host": seat.key == table.host,
            "present": seat.key in present,
            "stand_in": seat.stand_in,
            "substitute": seat.substitute,
            "invited": seat.invited,
            "return_link": bool(seat.return_links),
            "timed_out": bool(seat.timeouts),
            "deadline": deadlines.get(number),
            "overdue_at": overdue.get(number),
        }
        for number, (seat, name) in enumerate(zip(table.seats, names_at(table), strict=True))
    ]
    request = table.undo_request
    return {
        "id": table.id,
        "ruleset": table.ruleset.name,
        "seats": seats,
        "version": table.version,
        "prompt": table.prompt,
        "spectators": len(present - table.devices),
        "clock": table.clock,
        "deadline": min(deadlines.values(), default=None),
        "days": stand_ins.over_days(table),
        "hints": table.hints,
        "previous": table.previous,
        "plays_on": table.origin and table.origin.round,
        "rematch": table.rematch,
        "undo_request": request and {"id": request.version, "seat": request.seat, "undecided": undo.undecided(table)},
    }


def _own_view(
    table: Table, key: str | None, present: Collection[str], moment: Moment, overdue: Mapping[int, float]
) -> dict[str, Any]:
    yours = table.held_by(key)
    return {
        "yours": yours,
        "host": key == table.host,
        "can_undo": undo.can_undo(table, key),
        "can_ask_undo": undo.can_ask(table, key),
        "can_hint": turns.can_hint(table, key),
        "can_stand_in": stand_ins.replaceable(table, key, present, moment, overdue),
        "can_reclaim": table.lost_by(key),
        "can_start_at": seating.start_time(table, key, moment),
        "result": results.result_for(table, yours),
        "guide": table.game and prompts_for(table.game, yours),
    }
