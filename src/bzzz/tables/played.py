"""What a finished table's changes tell a study: the game, who really played each seat, and how long moves took."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

from bzzz import BzzzError
from bzzz.game.errors import Refused
from bzzz.locales import Phrase
from bzzz.tables.changes import Change, apply, opened
from bzzz.tables.results import record_of


class Played(NamedTuple):
    """A table's game. Each of the `waits` is the seconds before a move, and whether they were spent on a person."""

    record: dict[str, Any]
    waits: list[tuple[float, bool]]
    stand_in: bool


def played_at(table_id: str, changes: Sequence[Change]) -> Played:
    if "origin" in changes[0]:  # it began as a copy of another game
        raise BzzzError("retried", Phrase("study.unused.retried"))
    try:
        record = record_of(reduce(apply, changes[1:], opened(table_id, changes[0])))
        timed = [change for change in changes if change["change"] in ("began", "moved", "undone")]
        waits = [
            (change["at"] - before["at"], change.get("by", "person") in ("person", "clock"))
            for before, change in pairwise(timed)
        ]
    except (BzzzError, AttributeError, LookupError, TypeError, ValueError):
        raise Refused("table_damaged") from None
    return Played(record, waits, "stand_ins" in record)
