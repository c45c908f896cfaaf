"""What a client is told of a table. Only `own_view` depends on who asks."""

from collections.abc import Collection
from typing import Any

from bzzz.game.prompts import prompts_for
from bzzz.tables import clocks, seating, stand_ins, turns, undo
from bzzz.tables.clocks import Moment
from bzzz.tables.names import names_at
from bzzz.tables.table import Table


def public_view(table: Table, present: set[str], moment: Moment) -> dict[str, Any]:
    deadlines, overdue = clocks.deadlines(table, moment), stand_ins.overdue_times(table, moment)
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
        "rematch": table.rematch,
        "undo_request": request and {"id": request.version, "seat": request.seat, "undecided": undo.undecided(table)},
    }


def own_view(table: Table, key: str | None, present: Collection[str], moment: Moment) -> dict[str, Any]:
    yours = table.held_by(key)
    return {
        "yours": yours,
        "host": key == table.host,
        "can_undo": undo.can_undo(table, key),
        "can_ask_undo": undo.can_ask(table, key),
        "can_hint": turns.can_hint(table, key),
        "can_stand_in": stand_ins.replaceable(table, key, present, moment),
        "can_reclaim": table.lost_by(key),
        "can_start_at": seating.start_time(table, key, moment),
        "guide": table.game and prompts_for(table.game, yours),
    }
