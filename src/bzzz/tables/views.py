"""What a client is told of a table. Only `_own_view` depends on who asks."""

from collections.abc import Collection
from math import inf
from typing import Any, TypeAlias

from bzzz.game.options import options_for
from bzzz.tables import clocks, links, news, results, seating, stand_ins, turns, votes
from bzzz.tables.moment import Moment
from bzzz.tables.names import names_at
from bzzz.tables.table import Table

View: TypeAlias = dict[str, Any]


class Views:
    """Everybody's view of a table as it stands. Each is made once, however often it is sent, so none may be edited."""

    def __init__(self, table: Table, looking: set[str], present: set[str], moment: Moment, **more: Any) -> None:
        self._table, self._present, self._moment = table, present, moment
        self._public = _public_view(table, looking, moment) | more
        self._own: dict[str | None, View] = {}
        overdue = (seat["overdue_at"] or 0 for seat in self._public["seats"])
        # Before the start each holder has a wait of its own, so nothing is kept.
        self._until = min((at for at in overdue if at > moment.now), default=inf) if table.game else -inf

    def hold_at(self, now: float) -> bool:
        """Says whether they are still true. Time alone changes a view when somebody becomes overdue."""
        return self._moment.now <= now < self._until

    def of(self, holder: str | None) -> View:
        table = self._table
        if holder not in self._own and not (table.knows(holder) or table.lost_by(holder) or holder in table.freed):
            holder = None  # so that made-up keys take no memory
        if holder not in self._own:
            self._own[holder] = self._public | _own_view(self._table, holder, self._present, self._moment)
        return self._own[holder]


def _public_view(table: Table, looking: set[str], moment: Moment) -> View:
    deadlines, overdue = clocks.deadlines(table, moment), stand_ins.overdue_times(table, moment)
    scores = results.series_scores(table)
    seats = [
        {
            "name": name,
            "bot": seat.bot,
            "open": seat.open,
            "host": seat.holder == table.host,
            "present": seat.holder in looking,
            "stand_in": seat.stand_in,
            "substitute": seat.substitute,
            "invited": seat.invited,
            "return_link": bool(seat.return_links),
            "through": seat.through,
            "timed_out": bool(seat.timeouts),
            "left": seat.left,
            "covered": results.is_covered(table, number),
            "member": seat.member,
            "was": seat.was,
            "wins": scores[number][0],
            "points": scores[number][1],
            "deadline": deadlines.get(number),
            "overdue_at": overdue.get(number),
        }
        for number, (seat, name) in enumerate(zip(table.seats, names_at(table), strict=True))
    ]
    vote = table.vote
    return {
        "id": table.id,
        "ruleset": table.ruleset.name,
        "setups": table.setups,
        "series": {"id": table.series.id, "number": table.series.number, "counted": results.games_counted(table)},
        "seats": seats,
        "version": table.version,
        "prompt": table.prompt,
        "spectators": len(looking - table.holders),
        "clock": table.terms.clock,
        "deadline": min(deadlines.values(), default=None),
        "days": stand_ins.over_days(table),
        "hints": table.terms.hints,
        "unattended": table.unattended,
        "previous": table.previous,
        "plays_on": table.origin and table.origin.round,
        "rematch": table.rematch,
        "vote": vote
        and {"id": vote.version, "kind": vote.kind, "seat": vote.seat, "undecided": votes.undecided(table)},
        "paused": table.paused,
        "ended": table.ended,
    }


def _own_view(table: Table, holder: str | None, present: Collection[str], moment: Moment) -> View:
    yours = table.held_by(holder)
    awaited = news.awaited(table).get(holder) if holder else None
    return {
        "yours": yours,
        "host": holder == table.host,
        "freed": not yours and holder in table.freed,
        "awaited": awaited
        and {"id": table.asked_in, "title": news.title(table, holder).to_json(), "body": awaited.to_json()},
        "can_undo": votes.can_undo(table, holder),
        "can_ask_undo": votes.can_ask_undo(table, holder),
        "can_ask": votes.askable(table, holder),
        "can_hint": turns.can_hint(table, holder),
        "can_stand_in": stand_ins.replaceable(table, holder, present, moment),
        "can_link": links.linkable(table, holder, present),
        "can_agree": [{"seat": seat, "maker": link.maker} for seat, link in links.awaiting_agreement(table, holder)],
        "can_reclaim": table.lost_by(holder),
        "can_start_at": seating.start_time(table, holder, moment),
        "result": results.result_for(table, yours),
        "guide": table.game and options_for(table.game, [] if table.ended else yours),
    }
