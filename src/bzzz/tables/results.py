"""The result of a game that one person played against the ladder, which their device keeps."""

from typing import Any

from bzzz.bots.levels import LADDER, NUMBERED
from bzzz.tables.table import Table

_LEVELS = {bot: level for names in (LADDER, NUMBERED) for level, bot in enumerate(names, 1)}


def is_rated(table: Table) -> bool:
    """Whether the game that is about to begin will say how well its one person plays."""
    bots = [seat.bot for seat in table.seats if seat.bot]
    return table.origin is None and len(bots) == len(table.seats) - 1 and all(bot in _LEVELS for bot in bots)


def result_for(table: Table, yours: list[int]) -> dict[str, Any] | None:
    if not (table.rated and table.over and yours):
        return None
    winners = table.finished().winners
    return {
        "levels": [_LEVELS[seat.bot] for seat in table.seats if seat.bot in _LEVELS],
        "won": (yours[0] in winners) / len(winners),
        "hints": table.hinted,
        "undos": table.undone_prompt > 0,
        "at": table.asked_at,
    }
