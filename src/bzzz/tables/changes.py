"""What is stored of a table: one change for each version. Every later release must read these as they are written."""

import json
from collections.abc import Mapping
from dataclasses import fields as fields_of
from operator import attrgetter
from typing import Any, TypeAlias, TypeVar

from bzzz import Game, Ruleset
from bzzz.game.base import state_of
from bzzz.game.errors import Refused
from bzzz.game.ruleset.model import ruleset_from
from bzzz.tables.names import names_at
from bzzz.tables.table import (
    Alias,
    FormerHolder,
    Origin,
    ReturnLink,
    Seat,
    Series,
    Table,
    Terms,
    Undoable,
    Vote,
    former_holders,
)

Change: TypeAlias = dict[str, Any]
K = TypeVar("K")

_values_of = attrgetter(*(field.name for field in fields_of(Table)))
_NO_LINKS: dict[str, Any] = {"link": None, "link_alias": None, "return_links": ()}


def opened(table_id: str, change: Change) -> Table:
    """Returns the table after its first change."""
    series, previous = Series(*change.get("series", [table_id])), change.get("previous")
    seats = tuple(
        Seat.from_stored(seat, seated_at=change["at"], member=f"1.{number}", was=number if previous else None)
        for number, seat in enumerate(change["seats"])
    )
    origin = Origin(**change["origin"]) if "origin" in change else None
    return Table(table_id, _ruleset(change), seats, change["host"], _terms(change), series, previous, origin=origin)


def seat_of(change: Change) -> Any:
    """Returns the seat that a change names, or the first of its seats, or None."""
    return change.get("seat", change.get("seats", [None])[0])


def _ruleset(change: Change) -> Ruleset:
    return ruleset_from(json.dumps(change["ruleset"]))


def _terms(change: Change) -> Terms:
    return Terms(change["clock"], change["hints"], change.get("days", False))


def apply(before: Table, change: Change) -> Table:
    """Returns the table after any later change."""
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
        case "set_up":
            _set_up(table, change)
        case "undo_asked" | "pause_asked" | "end_asked" | "voted" | "undo_answered":
            _vote(table, change)
        case "undone":
            _undo(table, change)
        case "paused" | "resumed" | "ended":
            table.paused, table.ended = change["change"] == "paused", change["change"] == "ended"
            table.vote, table.votes_asked = None, {}
            table.undoable = None if table.ended else table.undoable
            _restart_turns(table, change)  # so that nobody comes back to a clock that has nearly run out
        case "hinted":
            table.hinted = True
        case "aliased":
            table.aliases = {**table.aliases, change["alias"]: Alias(change["key"], change.get("by_alias"))}
        case "aliases_ended":
            _end_aliases(table, change["aliases"])
        case "rematch":
            table.rematch = change["table"]
        case _:
            _change_seats(table, change)
    if table.halted or table.vote or table.paused:
        _note_halt(before, table, change["at"])
    if "actor" in change:
        table.side_changes = _plus(table.side_changes, change["actor"], 1 + before.index - table.index)
    return table


def _note_halt(before: Table, table: Table, now: float) -> None:
    if table.vote or table.paused:
        table.halted_at = now if before.halted_at is None else before.halted_at
    elif before.halted_at is not None:
        table.halted_at, table.halts = None, (*table.halts, (before.halted_at, now))
    if table.halted != before.halted or (table.vote and table.vote.version == table.version):
        table.asked_in = table.version


def _set_up(table: Table, change: Change) -> None:
    """Keeps the seats in `kept`, which may give them other numbers, and adds open ones."""
    table.terms, table.setups = _terms(change), table.setups + 1
    table.ruleset = _ruleset(change) if "ruleset" in change else table.ruleset
    places: dict[int | None, int | None] = {None: None} | {old: new for new, old in enumerate(change["kept"])}
    seats = [
        seat._replace(
            return_links=[each._replace(actor=places[each.actor]) for each in seat.return_links if each.actor in places]
        )
        for seat in (table.seats[old] for old in change["kept"])
    ]
    table.seats = (*seats, *[Seat(seated_at=change["at"])] * (change["players"] - len(seats)))
    counts, table.side_changes = table.side_changes, {}
    for old, count in counts.items():
        table.side_changes = _plus(table.side_changes, places.get(old), count)


def _plus(counts: Mapping[K, int], which: K, more: int = 1) -> dict[K, int]:
    return {**counts, which: counts.get(which, 0) + more}


def _update_seat(table: Table, number: int, **fields: Any) -> None:
    table.seats = (*table.seats[:number], table.seats[number]._replace(**fields), *table.seats[number + 1 :])


def _change_seats(table: Table, change: Change) -> None:
    for number in change["seats"] if "seats" in change else [change["seat"]]:
        _update_seat(table, number, **_seat_fields(table, number, change))


def _seat_fields(table: Table, number: int, change: Change) -> dict[str, Any]:
    """Returns what a change does to one seat, and does what it does to the rest of the table."""
    seat = table.seats[number]
    match change["change"]:
        case "seated":
            spent = table.side_changes.get(number, 0)  # the newcomer does not pay for whoever sat there
            table.side_changes = _plus({**table.side_changes, number: 0}, None, spent)
            table.freed |= {seat.holder} if seat.holder else set()
            newcomer = {"member": f"{table.series.number}.{number}.{table.version}", "since": table.series.number}
            return Seat.from_stored(change["who"], seated_at=change["at"], named_in=table.version, **newcomer)._asdict()
        case "renamed":
            return {"name": change["name"], "named_in": table.version}
        case "linked":
            return {"link": change["link"], "link_alias": change.get("by_alias")}
        case "return_linked":
            actor = change["actor"]
            made = ReturnLink(actor, "" if actor is None else str(names_at(table)[actor]), change["link"])
            return {"return_links": [*(each for each in seat.return_links if each.actor != actor), made]}
        case "return_agreed":
            links = [each._replace(agreed=each.agreed or each.link == change["link"]) for each in seat.return_links]
            return {"return_links": links}
        case "links_cancelled":
            return _NO_LINKS
        case "claimed":
            reversible = [FormerHolder(str(seat.holder), None, seat.link_alias)] if seat.link_alias else []
            moved = _hand_over(table, number, change["key"], [*seat.former, *reversible])
            return moved | {"requests": [*seat.requests[:1], change["request"]]}
        case "return_claimed":
            # The host's rights stay behind, since any guest can make such a link.
            lost = FormerHolder(str(seat.holder), change.get("through", seat.return_links[-1].maker))
            former = [each for each in (*seat.former, lost) if each.holder != change["key"]]
            requests = [*seat.requests[:1], change["request"]]
            return _NO_LINKS | {"holder": change["key"], "former": former, "requests": requests}
        case "reclaimed":
            since = [each.holder for each in seat.former].index(change["key"])
            return _NO_LINKS | {"holder": change["key"], "former": seat.former[:since]}
        case "rekeyed":
            table.host = change["key"] if change["host"] else table.host
            return _NO_LINKS | {"holder": change["key"], "former": former_holders(change)}
        case "stood_in":
            table.forfeited |= {number} if change.get("overdue") else set()
            return {"stand_in": True, "invited": False, "left": change.get("actor") == number}
        case "returned":
            if table.unattended:  # nobody was kept waiting meanwhile
                _restart_turns(table, change)
            seated_at = change["at"] if seat.invited else seat.seated_at
            back = {"stand_in": False, "invited": False, "left": False, "timeouts": 0, "seated_at": seated_at}
            return _NO_LINKS | back
        case unknown:
            raise ValueError(f"unknown change {unknown!r}")


def _hand_over(table: Table, number: int, holder: str, former: list[FormerHolder]) -> dict[str, Any]:
    """Returns the fields that give a seat to another device of its person. The host's rights go with their last."""
    if table.held_by(table.host) == [number]:
        table.host = holder
    return _NO_LINKS | {"holder": holder, "former": former}


def _end_aliases(table: Table, ended: list[str]) -> None:
    """Ends these keys and their unopened links, and brings back the seats that their links have moved."""
    table.aliases = {alias: meaning for alias, meaning in table.aliases.items() if alias not in ended}
    for number, seat in enumerate(table.seats):
        since = next((place for place, each in enumerate(seat.former) if each.alias in ended), None)
        if since is not None:
            back = _hand_over(table, number, seat.former[since].holder, list(seat.former[:since]))
            _update_seat(table, number, **back)
        elif seat.link_alias in ended:
            _update_seat(table, number, link=None, link_alias=None)


def _next_prompt(table: Table, change: Change) -> None:
    table.prompt += 1
    if table.votes_asked:
        table.votes_asked = {}
    _restart_turns(table, change)


def _restart_turns(table: Table, change: Change) -> None:
    table.asked_at, table.asked_in, table.halts = change["at"], table.version, ()
    if table.turn_starts or table.forfeited:
        table.turn_starts, table.delayed, table.forfeited = {}, frozenset(), frozenset()


def undoable_moves(table: Table, count: int) -> list[Undoable]:
    """Returns the latest so many moves of people, the latest first, if they can all be taken back."""
    moves, move = list[Undoable](), table.undoable
    while move and len(moves) < count:
        moves.append(move)
        move = move.earlier
    if len(moves) < count:
        raise Refused("cannot_undo")
    return moves


def _vote(table: Table, change: Change) -> None:
    match change["change"]:
        case "undo_asked":
            target = undoable_moves(table, change["moves"])[-1]
            table.vote = Vote(table.version, "undo", target.seat, change["moves"])
            table.undo_asked = {**table.undo_asked, target.seat: target.prompt}
        case "pause_asked" | "end_asked" as asked:
            kind, excused = asked.removesuffix("_asked"), frozenset(change["excused"])
            table.vote = Vote(table.version, kind, change["actor"], agreed=excused)
            table.votes_asked = _plus(table.votes_asked, change["actor"])
        case _ if table.vote and change["agree"]:
            table.vote = table.vote._replace(agreed=table.vote.agreed | set(change["seats"]))
        case _:
            table.vote = None


def _undo(table: Table, change: Change) -> None:
    target, table.vote = undoable_moves(table, change.get("moves", 1))[-1], None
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
        table.vote = None  # the others would be agreeing to something else
    if by == "bot" and table.seats[mover].substitute != change.get("substitute"):
        _update_seat(table, mover, substitute=change.get("substitute"))
    elif by == "clock" or (by == "person" and table.seats[mover].timeouts):
        _update_seat(table, mover, timeouts=table.seats[mover].timeouts + 1 if by == "clock" else 0)
    if by == "clock" or (by == "bot" and (table.seats[mover].bot is None or "substitute" in change)):
        table.rated, table.stand_in_moves = False, _plus(table.stand_in_moves, mover)
    elif by in ("person", "bot"):
        table.own_moves = _plus(table.own_moves, mover)
    table.inherited += by == "record"
    table.index += 1
    if not still_closed:
        _next_prompt(table, change)
    elif by in ("person", "clock"):  # only now can the next person at that screen close theirs
        waiting = set(table.held_by(table.seats[mover].holder)) & set(after.to_move)
        table.turn_starts = {**table.turn_starts, **dict.fromkeys(waiting, float(change["at"]))}
