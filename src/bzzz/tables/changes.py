"""What is stored of a table: one change for each version. Every later release must read these as they are written."""

import json
import time
from dataclasses import replace
from typing import Any, TypeAlias

from bzzz import Game
from bzzz.game.base import state_of
from bzzz.game.errors import Refused
from bzzz.game.ruleset.model import ruleset_from
from bzzz.tables.table import Seat, Table

Change: TypeAlias = dict[str, Any]

# Changes other than the moves that stand. Without a limit, one key could make a table too long to load.
MOST_SIDE_CHANGES = 5000


class Transaction:
    """Changes that are not stored yet, each with the table that it leads to."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.steps: list[tuple[Change, Table]] = []

    @classmethod
    def opening(cls, table_id: str, **terms: Any) -> "Transaction":
        change = _change("opened", terms)
        transaction = cls(opened(table_id, change))
        transaction.steps.append((change, transaction.table))
        return transaction

    def add(self, kind: str, **fields: Any) -> None:
        if (
            kind not in ("moved", "began", "returned", "rematch")
            and self.table.version - self.table.index > MOST_SIDE_CHANGES
        ):
            raise Refused("too_many_changes")
        change = _change(kind, fields)
        self.table = apply(self.table, change)
        self.steps.append((change, self.table))


def _change(kind: str, fields: dict[str, Any]) -> Change:
    return {"change": kind, "at": round(time.time(), 2), **fields}


def opened(table_id: str, change: Change) -> Table:
    seats = tuple(Seat(**seat) for seat in change["seats"])
    ruleset = ruleset_from(json.dumps(change["ruleset"]))
    return Table(table_id, ruleset, seats, change["host"], change["clock"], change["hints"])


def apply(before: Table, change: Change) -> Table:
    table = replace(before, version=before.version + 1)
    match change["change"]:
        case "moved":
            _move(table, change)
        case "undone":
            if table.undoable is None:
                raise Refused("cannot_undo")
            table.game, table.index, table.undoable = table.undoable
            _next_prompt(table, change)
        case "began":
            head = {"format": 1, "ruleset": table.ruleset, "players": [seat.name for seat in table.seats]}
            table.game = Game.from_record({**head, "start": change["start"], "deck": change["deck"], "moves": []})
            _next_prompt(table, change)
        case "seated":
            _update_seats(table, [change["seat"]], **Seat(**change["who"])._asdict())
        case "linked":
            _update_seats(table, change["seats"], link=change["link"])
        case "claimed":
            for seat in change["seats"]:
                requests = [*table.seats[seat].requests[:1], change["request"]]
                _update_seats(table, [seat], key=change["key"], requests=requests, link=None)
            if before.held_by(table.host) and not table.held_by(table.host):
                table.host = change["key"]
        case "stood_in":
            _update_seats(table, [change["seat"]], stand_in=True)
        case "returned":
            _update_seats(table, [change["seat"]], stand_in=False, link=None)
        case "rematch":
            table.rematch = change["table"]
        case unknown:
            raise ValueError(f"unknown change {unknown!r}")
    return table


def _update_seats(table: Table, seats: list[int], **fields: Any) -> None:
    table.seats = tuple(seat._replace(**fields) if number in seats else seat for number, seat in enumerate(table.seats))


def _next_prompt(table: Table, change: Change) -> None:
    table.prompt += 1
    table.asked_at = change["at"]


def _move(table: Table, change: Change) -> None:
    before, kind, by_person = table.started(), change["move"]["move"], change["by"] == "person"
    after = table.game = before.play(change["move"])
    still_closed = kind == "fist" and after.step == "fist"
    # A bot's fist tells nothing while it is closed, so it can go back with the move that it followed.
    revealing = kind == "roll" or (kind == "fist" and (by_person or not still_closed))
    if revealing or after.over or state_of(after).deck != state_of(before).deck or len(table.devices) != 1:
        table.undoable = None
    elif by_person:
        table.undoable = (before, table.index, table.undoable)
    if change["by"] == "bot" and table.seats[seat := change["move"]["seat"]].substitute != change.get("substitute"):
        _update_seats(table, [seat], substitute=change.get("substitute"))
    table.index += 1
    if not still_closed:
        _next_prompt(table, change)
