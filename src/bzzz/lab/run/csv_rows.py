"""The columns of a study's CSV, which has a row for each game."""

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


def csv_header(plan: Plan) -> CsvRow:
    seats = [f"{key}_{seat}" for seat in range(plan.players) for key in ("bot", "score", "win", *SOURCES)]
    return ["game", *(["side"] if len(plan.sides) > 1 else []), "ruleset", "seed", "ending", *_COUNTS, *seats]


def csv_row(plan: Plan, name: str, side: Side, game: int, counters: NDArray[np.int64]) -> CsvRow:
    row: CsvRow = [
        game + 1,
        *filter(None, [name]),
        _escape_formula(side.ruleset.name),
        side.seed_of(game // plan.games_per_deal),
    ]
    row.append("round-limit" if counters[column("at_limit")] else "deck")
    row += [counters.item(column(count)) for count in _COUNTS]
    for seat, bot in enumerate(plan.seated(game)):
        scored = column("scored", seat * len(SOURCES))
        row += [_escape_formula(bot), counters.item(column("score", seat)), counters.item(column("won", seat)) / WIN]
        row += counters[scored : scored + len(SOURCES)].tolist()
    return row


def _escape_formula(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first."""
    name = printable(name)
    return f"'{name}" if name.lstrip().startswith(tuple("=+-@＝＋－＠")) else name
