"""A table's history as its clients read it. It is kept as JSON, since it is written once and sent many times."""

from collections import deque
from typing import Any

from pydantic_core import to_json

from bzzz.game.base import state_of
from bzzz.game.position import position_of
from bzzz.game.replay import game_began, snapshots_of, turn_fields
from bzzz.locales import Param, Phrase
from bzzz.tables.changes import Change
from bzzz.tables.names import names_at
from bzzz.tables.table import Table

# The latest entries keep their position and snapshots, so that a client can show the moves one by one.
POSITIONS_KEPT = 80


class EventLog:
    def __init__(self) -> None:
        self._heads: list[bytes] = []
        self._positions: deque[bytes | None] = deque(maxlen=POSITIONS_KEPT)
        self._snapshots: deque[bytes] = deque(maxlen=POSITIONS_KEPT)

    def add(self, change: Change, before: Table, table: Table, with_position: bool = True) -> None:
        entry = {"version": table.version, "index": table.index, **_entry_fields(change, before, table)}
        self._heads.append(to_json(entry)[:-1])
        # Not `game.position`, which the game would keep for as long as its move can be taken back.
        position = position_of(table.ruleset, state_of(table.game)) if with_position and table.game else None
        self._positions.append(to_json(position.to_json()) if position else None)
        snapshots = with_position and change["change"] == "moved" and snapshots_of(table.started())
        self._snapshots.append(b',"snapshots":%b' % to_json(snapshots) if snapshots else b"")

    @property
    def position(self) -> bytes:
        return self._positions[-1] or b"null"

    def since(self, version: int) -> bytes:
        heads = self._heads[version:]
        entries = [head + b"}" for head in heads[:-POSITIONS_KEPT]]
        for back in range(min(len(heads), POSITIONS_KEPT), 0, -1):
            head, position = heads[-back] + self._snapshots[-back], self._positions[-back]
            entries.append(b'%b,"position":%b}' % (head, position) if position else head + b"}")
        return b"[%b]" % b",".join(entries)


def _entry_fields(change: Change, before: Table, table: Table) -> dict[str, Any]:
    kind = change["change"]
    if kind == "moved":
        game = table.started()
        mover: dict[str, Any] = {key: change[key] for key in ("by", "substitute") if key in change}
        return {"events": [event.to_json() for event in game.events], **mover, **turn_fields(game)}
    if kind == "began":
        return {"events": [game_began(table.started())]}
    return {"events": [event] if (event := _table_event(change, before, table)) else []}


def _table_event(change: Change, before: Table, table: Table) -> dict[str, Any] | None:
    """What everybody is told of a change to the seats, or of taking back."""
    kind, seat = change["change"], change.get("seat", change.get("seats", [None])[0])
    params: dict[str, Param] = {}
    match kind:
        case "undone" | "rematch":
            return {"event": kind, "says": Phrase(f"told.table.{kind}").to_json()}
        case "seated" if table.seats[seat].open:
            return {"event": "seat_freed", "seat": seat, "says": Phrase("told.table.seat_freed").to_json()}
        case "seated":
            kind = "joined"
        case "returned" if before.seats[seat].invited:
            kind = "joined"
        case "return_linked":
            maker = change["actor"]
            params = {"maker": Phrase("told.table.host") if maker is None else str(names_at(table)[maker])}
        case "links_cancelled" if before.seats[seat].return_links:
            pass
        case "undo_asked":
            seat = change["actor"]
        case "undo_answered":
            kind = "undo_agreed" if change["agree"] else "undo_refused"
            kind = "undo_withdrawn" if before.undo_request and before.undo_request.seat in change["seats"] else kind
        case "stood_in" | "returned" | "renamed" | "return_claimed" | "reclaimed":
            pass
        case _:
            return None
    says = Phrase(f"told.table.{kind}", name=str(names_at(table)[seat]), **params)
    return {"event": kind, "seat": seat, "says": says.to_json()}
