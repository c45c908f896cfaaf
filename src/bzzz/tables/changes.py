"""What is stored of a table: one change for each version. Every later release must read these as they are written."""

import json
import time
from dataclasses import fields as fields_of
from operator import attrgetter
from typing import Any, TypeAlias

from bzzz import Game
from bzzz.game.base import state_of
from bzzz.game.errors import Refused
from bzzz.game.ruleset.model import ruleset_from
from bzzz.tables.table import Origin, Seat, Table, Undoable, UndoRequest

Change: TypeAlias = dict[str, Any]

# Without a limit, one key could make a table too long to load. It is for each seat, so nobody can use up another's.
MOST_SIDE_CHANGES = 5000
_values_of = attrgetter(*(field.name for field in fields_of(Table)))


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
        """A change that somebody could repeat without end has an `actor`, against whose limit it counts."""
        if "actor" in fields and self.table.side_changes.get(fields["actor"], 0) >= MOST_SIDE_CHANGES:
            raise Refused("too_many_changes")
        change = _change(kind, fields)
        self.table = apply(self.table, change)
        self.steps.append((change, self.table))


def _change(kind: str, fields: dict[str, Any]) -> Change:
    return {"change": kind, "at": round(time.time(), 2), **fields}


def opened(table_id: str, change: Change) -> Table:
    seats = tuple(Seat(**seat, seated_at=change["at"]) for seat in change["seats"])
    ruleset = ruleset_from(json.dumps(change["ruleset"]))
    terms = (change["host"], change["clock"], change["hints"], change.get("days", False), change.get("previous"))
    origin = Origin(**change["origin"]) if "origin" in change else None
    return Table(table_id, ruleset, seats, *terms, origin=origin)


def apply(before: Table, change: Change) -> Table:
    table = Table(*_values_of(before))  # in a fraction of the time of `dataclasses.replace`
    table.version += 1
    match change["change"]:
        case "moved":
            _move(table, change)
        case "began":
            players = change.get("players") or [seat.name for seat in table.seats]
            head = {"format": 1, "ruleset": table.ruleset, "players": players}
            table.game = Game.from_record({**head, "start": change["start"], "deck": change["deck"], "moves": []})
            table.origin, table.rated = None, change.get("rated", False)
            _next_prompt(table, change)
        case "delayed":
            later = {seat: table.turn_starts.get(seat, table.asked_at) + change["seconds"] for seat in change["seats"]}
            table.turn_starts, table.delayed = {**table.turn_starts, **later}, table.delayed | set(later)
        case "undo_asked" | "undo_answered" | "undone":
            _undo(table, change)
        case "hinted":
            table.hinted = True
        case "aliased":
            table.aliases = {**table.aliases, change["alias"]: change["key"]}
        case "rematch":
            table.rematch = change["table"]
        case _:
            _change_seats(table, change)
    if "actor" in change:
        _count(table, change["actor"], 1 + before.index - table.index)
    return table


def _count(table: Table, actor: int | None, changes: int) -> None:
    table.side_changes = {**table.side_changes, actor: table.side_changes.get(actor, 0) + changes}


def _update_seats(table: Table, seats: list[int], **fields: Any) -> None:
    table.seats = tuple(seat._replace(**fields) if number in seats else seat for number, seat in enumerate(table.seats))


def _change_seats(table: Table, change: Change) -> None:
    numbers: list[int] = change["seats"] if "seats" in change else [change["seat"]]
    seat, no_links = table.seats[numbers[0]], {"link": None, "return_links": ()}
    match change["change"]:
        case "seated":
            who = Seat(**change["who"], seated_at=change["at"], named_in=table.version)
            _update_seats(table, numbers, **who._asdict())
            spent = table.side_changes.get(numbers[0], 0)  # the newcomer does not pay for whoever sat there
            _count(table, numbers[0], -spent)
            _count(table, None, spent)
        case "renamed":
            _update_seats(table, numbers, name=change["name"], named_in=table.version)
        case "linked":
            _update_seats(table, numbers, link=change["link"])
        case "return_linked":
            links = dict(seat.return_links) | {change["actor"]: change["link"]}
            _update_seats(table, numbers, return_links=tuple(links.items()))
        case "links_cancelled":
            _update_seats(table, numbers, **no_links)
        case "claimed":
            had_host = bool(table.held_by(table.host))
            for number in numbers:
                requests = [*table.seats[number].requests[:1], change["request"]]
                _update_seats(table, [number], key=change["key"], requests=requests, **no_links)
            if had_host and not table.held_by(table.host):
                table.host = change["key"]
        case "return_claimed":
            # The host's rights stay behind, since any guest can make such a link and open it too.
            former = [key for key in (*seat.former_keys, seat.key) if key != change["key"]]
            requests = [*seat.requests[:1], change["request"]]
            _update_seats(table, numbers, key=change["key"], former_keys=former, requests=requests, **no_links)
        case "reclaimed":
            former = list(seat.former_keys[: seat.former_keys.index(change["key"])])
            _update_seats(table, numbers, key=change["key"], former_keys=former, **no_links)
        case "rekeyed":
            _update_seats(table, numbers, key=change["key"], former_keys=change["former_keys"], **no_links)
            table.host = change["key"] if change["host"] else table.host
        case "stood_in":
            _update_seats(table, numbers, stand_in=True, invited=False)
            table.forfeited |= set(numbers if change.get("overdue") else ())
        case "returned":
            seated_at = change["at"] if seat.invited else seat.seated_at
            _update_seats(table, numbers, stand_in=False, invited=False, timeouts=0, seated_at=seated_at, **no_links)
        case unknown:
            raise ValueError(f"unknown change {unknown!r}")


def _next_prompt(table: Table, change: Change) -> None:
    table.prompt += 1
    table.asked_at = change["at"]
    if table.turn_starts or table.forfeited:
        table.turn_starts, table.delayed, table.forfeited = {}, frozenset(), frozenset()


def undoable_moves(table: Table, count: int) -> list[Undoable]:
    """The latest so many, the latest first."""
    moves, move = list[Undoable](), table.undoable
    while move and len(moves) < count:
        moves.append(move)
        move = move.earlier
    if len(moves) < count:
        raise Refused("cannot_undo")
    return moves


def _undo(table: Table, change: Change) -> None:
    request, table.undo_request = table.undo_request, None
    if change["change"] == "undo_answered":
        if request and change["agree"]:
            table.undo_request = request._replace(agreed=request.agreed | set(change["seats"]))
        return
    target = undoable_moves(table, change.get("moves", 1))[-1]
    if change["change"] == "undo_asked":
        table.undo_request = UndoRequest(table.version, target.seat, change["moves"])
        table.undo_asked = {**table.undo_asked, target.seat: target.prompt}
        return
    table.game, table.index, table.undoable = target.game, target.index_before, target.earlier
    _next_prompt(table, change)
    table.undone_prompt = table.prompt


def _move(table: Table, change: Change) -> None:
    before, kind, by, mover = table.started(), change["move"]["move"], change["by"], change["move"].get("seat")
    after = table.game = before.play(change["move"])
    still_closed = kind == "fist" and after.step == "fist"
    # A bot's fist tells nothing while it is closed, so it can go back with the move that it followed.
    revealing = kind == "roll" or (kind == "fist" and (by == "person" or not still_closed))
    if revealing or after.over or state_of(after).deck != state_of(before).deck:
        table.undoable = None
    elif by == "person":
        table.undoable = Undoable(before, table.index, table.prompt, mover, table.undoable)
    if table.undoable is None or by in ("person", "clock"):
        table.undo_request = None  # the others would be agreeing to something else
    if by == "bot" and table.seats[mover].substitute != change.get("substitute"):
        _update_seats(table, [mover], substitute=change.get("substitute"))
    elif by == "clock" or (by == "person" and table.seats[mover].timeouts):
        _update_seats(table, [mover], timeouts=table.seats[mover].timeouts + 1 if by == "clock" else 0)
    if by == "clock" or (by == "bot" and (table.seats[mover].bot is None or change.get("substitute"))):
        table.rated = False
    table.index += 1
    if not still_closed:
        _next_prompt(table, change)
    elif by in ("person", "clock"):  # only now can the next person at that screen close theirs
        waiting = set(table.held_by(table.seats[mover].key)) & set(after.to_move)
        table.turn_starts = {**table.turn_starts, **dict.fromkeys(waiting, float(change["at"]))}
