"""Defines the columns of a study's CSV, which has a row for each game."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.game.convert import SOURCES
from bzzz.game.formats.spelling import printable
from bzzz.lab.measure.counters import WIN
from bzzz.lab.measure.metrics import column
from bzzz.lab.run.plan import Plan, Side

CsvRow: TypeAlias = list[str | int | float]

_COUNTS = ("start", "rounds", "decisions", "margin", "lead_changes", "comeback", "trims", "combs")
_SEAT_KEYS = ("bot", "score", "win", *SOURCES)


def csv_header(plan: Plan) -> CsvRow:
    wanted = {"side": len(plan.sides) > 1, "value": plan.sides[0].value, "players": plan.csv_seats}
    optional = [name for name in wanted if wanted[name]]
    return ["game", *optional, "ruleset", "seed", *outcome_header(plan.csv_seats or plan.players)]


def csv_row(plan: Plan, name: str, side: Side, game: int, counters: NDArray[np.int64]) -> CsvRow:
    optional: CsvRow = [name, escape_formula(side.value), plan.csv_seats and plan.players]
    about: CsvRow = [escape_formula(side.ruleset.name), side.seed_of(game // plan.games_per_deal)]
    return [game + 1, *filter(None, optional), *about, *outcome_cells(counters, plan.seated(game), plan.csv_seats)]


def outcome_header(seats: int) -> CsvRow:
    return ["ending", *_COUNTS, *(f"{key}_{seat}" for seat in range(seats) for key in _SEAT_KEYS)]


def outcome_cells(counters: NDArray[np.int64], bots: Sequence[str | None], seats: int) -> CsvRow:
    """Returns a game's cells. A person's `bot` is empty, and so are the `seats` that the game did not have."""
    row: CsvRow = ["round-limit" if counters[column("at_limit")] else "deck"]
    row += [counters.item(column(count)) for count in _COUNTS]
    for seat, bot in enumerate(bots):
        scored, won = column("scored", seat * len(SOURCES)), counters.item(column("won", seat)) / WIN
        row += [escape_formula(bot or ""), counters.item(column("score", seat)), won]
        row += counters[scored : scored + len(SOURCES)].tolist()
    return row + [""] * (len(_SEAT_KEYS) * (seats - len(bots)))


def escape_formula(name: str) -> str:
    """Puts an apostrophe before a text that a spreadsheet would otherwise run as a formula."""
    name = printable(name)
    return f"'{name}" if name.lstrip().startswith(tuple("=+-@＝＋－＠")) else name
