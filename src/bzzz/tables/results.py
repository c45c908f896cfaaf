"""What a finished table tells: the result that a lone player's device keeps, and the record, with who really played."""

from typing import Any

from bzzz.bots.levels import LADDER, NUMBERED
from bzzz.bots.names import in_english
from bzzz.tables.bots import STAND_IN
from bzzz.tables.table import Table

_LEVELS = {bot: level for names in (LADDER, NUMBERED) for level, bot in enumerate(names, 1)}


def _levels(table: Table) -> list[int | None]:
    """Returns each bot's level, or None for one that is not on the ladder."""
    return [_LEVELS.get(in_english(seat.bot)) for seat in table.seats if seat.bot]


def is_rated(table: Table) -> bool:
    """Says whether the game that is about to begin will show how well its one person plays."""
    levels = _levels(table)
    return table.origin is None and len(levels) == len(table.seats) - 1 and all(levels)


def result_for(table: Table, yours: list[int]) -> dict[str, Any] | None:
    if not (table.rated and table.over and yours):
        return None
    winners = table.finished().winners
    return {
        "levels": _levels(table),
        "won": (yours[0] in winners) / len(winners),
        "hints": table.hinted,
        "undos": table.undone_prompt > 0,
        "at": table.asked_at,
    }


def record_of(table: Table) -> dict[str, Any]:
    """Returns a finished game's record. A seat counts as the stand-in's if that chose most of its moves."""
    record, numbers = table.finished().record(), range(len(table.seats))
    covered = [table.stand_in_moves.get(number, 0) for number in numbers]
    bots = [STAND_IN if covered[n] > table.own_moves.get(n, 0) else table.seats[n].bot for n in numbers]
    extras = {"stand_ins": any(covered) and covered, "inherited": table.inherited}
    return record | {"bots": bots} | {key: value for key, value in extras.items() if value}
