"""A table's history as its clients read it: one entry for each version."""

from collections import deque
from typing import Any

from pydantic_core import from_json, to_json

from bzzz.game.base import state_of
from bzzz.game.position import position_of
from bzzz.game.replay import game_began, snapshots_of, turn_fields
from bzzz.locales import Param, Phrase
from bzzz.tables.changes import Change, seat_of
from bzzz.tables.names import names_at
from bzzz.tables.results import outcome
from bzzz.tables.table import Table

# The latest entries keep their position and snapshots, so that a client can show the moves one by one.
POSITIONS_KEPT = 80


class EventLog:
    """Keeps the entries as JSON, in which they take a tenth of the memory."""

    def __init__(self) -> None:
        self._entries: list[bytes] = []
        self._pieces: deque[bytes] = deque(maxlen=POSITIONS_KEPT)
        self.position: dict[str, Any] | None = None

    def add(self, change: Change, before: Table, table: Table, with_position: bool = True) -> None:
        pieces: dict[str, Any] = {}
        if with_position and table.game:
            # The game would keep its own `position` for as long as its move can be taken back.
            pieces["position"] = self.position = position_of(table.ruleset, state_of(table.game)).to_json()
            if change["change"] == "moved" and (snapshots := snapshots_of(table.game)):
                pieces["snapshots"] = snapshots
        entry = {"version": table.version, "index": table.index, **_entry_fields(change, before, table)}
        self._entries.append(to_json(entry))
        self._pieces.append(to_json(pieces))

    def since(self, version: int) -> list[dict[str, Any]]:
        entries = [from_json(entry) for entry in self._entries[version:]]
        for entry, pieces in zip(reversed(entries), reversed(self._pieces), strict=False):
            entry.update(from_json(pieces))
        return entries


def _entry_fields(change: Change, before: Table, table: Table) -> dict[str, Any]:
    kind = change["change"]
    if kind == "moved":
        game = table.started()
        mover: dict[str, Any] = {key: change[key] for key in ("by", "substitute") if key in change}
        events = [event.to_json() for event in game.events]
        if game.over:
            events[-1]["says"] = outcome(table).to_json()
        return {"events": events, **mover, **turn_fields(game)}
    if kind == "began":
        return {"events": [game_began(table.started())]}
    return {"events": [event] if (event := _table_event(change, before, table)) else []}


def _table_event(change: Change, before: Table, table: Table) -> dict[str, Any] | None:
    """Returns what everybody is told of a change to the seats, or of a vote."""
    kind, seat = change["change"], seat_of(change)
    key, params = None, dict[str, Param]()
    match kind:
        case "undone" | "rematch" | "set_up" | "paused" | "ended":
            return {"event": kind, "says": Phrase(f"told.table.{kind}").to_json()}
        case "seated" if table.seats[seat].open:
            return {"event": "seat_freed", "seat": seat, "says": Phrase("told.table.seat_freed").to_json()}
        case "seated":
            kind = "joined"
        case "returned" | "return_claimed" if (maker := table.seats[seat].through) is not None:
            key, params = f"{kind}_through", {"maker": _maker(maker)}
        case "returned" if before.seats[seat].invited:
            kind = "joined"
        case "return_linked":
            params = {"maker": _maker(table.seats[seat].return_links[-1].maker)}
        case "return_agreed":
            params = {"witness": str(names_at(table)[change["witness"]])}
        case "links_cancelled" if before.seats[seat].return_links:
            pass
        case "undo_asked" | "pause_asked" | "end_asked":
            seat = change["actor"]
        case "voted" | "undo_answered" if vote := before.vote:
            answer = "agreed" if change["agree"] else "withdrawn" if vote.seat in change["seats"] else "refused"
            kind = f"{vote.kind}_{answer}"
        case "stood_in" | "returned" | "renamed" | "reclaimed" | "resumed":
            pass
        case _:
            return None
    says = Phrase(f"told.table.{key or kind}", name=str(names_at(table)[seat]), **params)
    return {"event": kind, "seat": seat, "says": says.to_json()}


def _maker(name: str) -> Param:
    return name or Phrase("told.table.host")
