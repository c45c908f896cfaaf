"""A table's history as its clients read it. It is kept as JSON, since it is written once and sent many times."""

from collections import deque
from typing import Any

from pydantic_core import to_json

from bzzz.game.replay import game_began, snapshots_of, turn_fields
from bzzz.locales import Phrase
from bzzz.tables.changes import Change
from bzzz.tables.table import Table

# The latest entries keep their position and snapshots, so that a client can show the moves one by one.
POSITIONS_KEPT = 80


class EventLog:
    def __init__(self) -> None:
        self._heads: list[bytes] = []
        self._positions: deque[bytes | None] = deque(maxlen=POSITIONS_KEPT)
        self._snapshots: deque[bytes] = deque(maxlen=POSITIONS_KEPT)

    def add(self, change: Change, table: Table, with_position: bool = True) -> None:
        entry = {"version": table.version, "index": table.index, **_entry_fields(change, table)}
        self._heads.append(to_json(entry)[:-1])
        self._positions.append(to_json(table.game.position.to_json()) if with_position and table.game else None)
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


def _entry_fields(change: Change, table: Table) -> dict[str, Any]:
    kind = change["change"]
    if kind == "moved":
        game = table.started()
        mover: dict[str, Any] = {key: change[key] for key in ("by", "substitute") if key in change}
        return {"events": [event.to_json() for event in game.events], **mover, **turn_fields(game)}
    if kind == "began":
        return {"events": [game_began(table.started())]}
    if kind in ("undone", "rematch"):
        return {"events": [{"event": kind, "says": Phrase(f"told.table.{kind}").to_json()}]}
    if kind in ("seated", "stood_in", "returned"):
        name = table.seats[change["seat"]].name
        event = kind if kind != "seated" else "joined" if name else "seat_freed"
        says = Phrase(f"told.table.{event}", name=name) if name else Phrase("told.table.seat_freed")
        return {"events": [{"event": event, "seat": change["seat"], "says": says.to_json()}]}
    return {"events": []}
