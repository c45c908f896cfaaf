"""What a client is told of a table. Only `_own_view` depends on who asks."""

from collections.abc import Collection
from math import inf
from typing import Any, TypeAlias

from bzzz.game.options import options_for
from bzzz.tables import clocks, links, results, seating, stand_ins, turns, undo
from bzzz.tables.moment import Moment
from bzzz.tables.names import names_at
from bzzz.tables.table import Table

View: TypeAlias = dict[str, Any]


class Views:
    """Everybody's view of a table as it stands. Each is made once, however often it is sent, so none may be edited."""

    def __init__(self, table: Table, present: set[str], moment: Moment, **more: Any) -> None:
        self._table, self._present, self._moment = table, present, moment
        self._public = _public_view(table, present, moment) | more
        self._own: dict[str | None, View] = {}
        overdue = (seat["overdue_at"] or 0 for seat in self._public["seats"])
        # Before the start each holder has a wait of its own, so nothing is kept.
        self._until = min((at for at in overdue if at > moment.now), default=inf) if table.game else -inf

    def hold_at(self, now: float) -> bool:
        """Says whether they are still true. Time alone changes a view when somebody becomes overdue."""
        return self._moment.now <= now < self._until

    def of(self, holder: str | None) -> View:
        if holder not in self._own and not (self._table.knows(holder) or self._table.lost_by(holder)):
            holder = None  # so that made-up keys take no memory
        if holder not in self._own:
            self._own[holder] = self._public | _own_view(self._table, holder, self._present, self._moment)
        return self._own[holder]


def _public_view(table: Table, present: set[str], moment: Moment) -> View:
    deadlines, overdue = clocks.deadlines(table, moment), stand_ins.overdue_times(table, moment)
    seats = [
        {
            "name": name,
            "bot": seat.bot,
            "open": seat.open,
            "host": seat.holder == table.host,
            "present": seat.holder in present,
            "stand_in": seat.stand_in,
            "substitute": seat.substitute,
            "invited": seat.invited,
            "return_link": bool(seat.return_links),
            "through": seat.through,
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
        "spectators": len(present - table.holders),
        "clock": table.terms.clock,
        "deadline": min(deadlines.values(), default=None),
        "days": stand_ins.over_days(table),
        "hints": table.terms.hints,
        "unattended": table.unattended,
        "previous": table.previous,
        "plays_on": table.origin and table.origin.round,
        "rematch": table.rematch,
        "undo_request": request and {"id": request.version, "seat": request.seat, "undecided": undo.undecided(table)},
    }


def _own_view(table: Table, holder: str | None, present: Collection[str], moment: Moment) -> View:
    yours = table.held_by(holder)
    return {
        "yours": yours,
        "host": holder == table.host,
        "can_undo": undo.can_undo(table, holder),
        "can_ask_undo": undo.can_ask(table, holder),
        "can_hint": turns.can_hint(table, holder),
        "can_stand_in": stand_ins.replaceable(table, holder, present, moment),
        "can_link": links.linkable(table, holder, present),
        "can_agree": [{"seat": seat, "maker": link.maker} for seat, link in links.awaiting_agreement(table, holder)],
        "can_reclaim": table.lost_by(holder),
        "can_start_at": seating.start_time(table, holder, moment),
        "result": results.result_for(table, yours),
        "guide": table.game and options_for(table.game, yours),
    }
