"""What a finished table's changes tell a study: the game, who really played each seat, and when."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

from bzzz import BzzzError
from bzzz.game.errors import Refused
from bzzz.lab.recorded.playing_time import Wait
from bzzz.locales import Phrase
from bzzz.server.workers.service import STAND_IN
from bzzz.tables.changes import Change, apply, opened


class Played(NamedTuple):
    record: dict[str, Any]
    waits: list[Wait]
    stand_in: bool


def played_at(table_id: str, changes: Sequence[Change]) -> Played:
    """A seat counts as a bot's if a stand-in chose most of its moves."""
    if "origin" in changes[0]:  # it began as a copy of another game
        raise BzzzError("retried", Phrase("study.unused.retried"))
    try:
        table = reduce(apply, changes[1:], opened(table_id, changes[0]))
        record = table.finished().record()
        timed = [change for change in changes if change["change"] in ("began", "moved", "undone")]
        waits = [
            Wait(change["at"] - before["at"], change.get("by", "person") in ("person", "clock"))
            for before, change in pairwise(timed)
        ]
        chosen = Counter((change["move"].get("seat"), change["by"]) for change in timed if "move" in change)
    except (BzzzError, AttributeError, LookupError, TypeError, ValueError):
        raise Refused("table_damaged") from None
    bots, stand_in = [], False
    for number, seat in enumerate(table.seats):
        covered = 0 if seat.bot else chosen[number, "bot"] + chosen[number, "clock"]
        bots.append(STAND_IN if covered > chosen[number, "person"] else seat.bot)
        stand_in |= covered > 0
    return Played(record | {"bots": bots}, waits, stand_in)
