"""What a finished table tells: the result that a lone player's device keeps, and the record, with who really played."""

from typing import Any

from bzzz.bots.levels import LADDER, NUMBERED
from bzzz.bots.names import in_english
from bzzz.locales import Param, Phrase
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
    if not (table.rated and table.over and yours) or table.ended:
        return None
    winners = table.finished().winners
    return {
        "levels": _levels(table),
        "won": (yours[0] in winners) / len(winners),
        "hints": table.hinted,
        "undos": table.undone_prompt > 0,
        "at": table.asked_at,
    }


def is_covered(table: Table, number: int) -> bool:
    """Says whether a seat is a person's, but a bot has played most of its game."""
    return table.seats[number].holder is not None and table.played_by_stand_in(number)


def outcome(table: Table) -> Phrase:
    """Says who has won a game that was played out. A stand-in's win is not its person's."""
    game = table.finished()
    names: list[Param] = [
        Phrase("told.table.stand_in_of", name=game.players[seat]) if is_covered(table, seat) else game.players[seat]
        for seat in game.winners
    ]
    return Phrase("told.over", names=names, count=len(names), points=Phrase("points", count=max(game.scores)))


def series_scores(table: Table) -> list[tuple[int, int]]:
    """Returns each seat's wins and points in the series. A game counts once played out, for those who played it."""
    scores = [(seat.wins, seat.points) for seat in table.seats]
    if table.over and not table.ended:
        game = table.finished()
        for number, (wins, points) in enumerate(scores):
            if not is_covered(table, number):
                scores[number] = (wins + (number in game.winners), points + game.scores[number])
    return scores


def games_counted(table: Table) -> int:
    return table.series.counted + (table.over and not table.ended)


def record_of(table: Table) -> dict[str, Any]:
    """Returns a finished game's record. A seat counts as the stand-in's if that chose most of its moves."""
    record, numbers = table.finished().record(), range(len(table.seats))
    covered = [table.stand_in_moves.get(number, 0) for number in numbers]
    bots = [STAND_IN if table.played_by_stand_in(n) else table.seats[n].bot for n in numbers]
    extras = {"stand_ins": any(covered) and covered, "inherited": table.inherited}
    return record | {"bots": bots} | {key: value for key, value in extras.items() if value}
