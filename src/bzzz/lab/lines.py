"""The CSV: a line for each game."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.game.convert import SOURCES
from bzzz.game.formats.spelling import printable
from bzzz.lab.metrics import column
from bzzz.lab.plan import Plan, Side
from bzzz.lab.tally import WIN

Line: TypeAlias = list[str | int | float]

_COUNTS = ("start", "rounds", "decisions", "margin", "lead_changes", "comeback", "trims", "combs")


def header(plan: Plan) -> Line:
    seats = [f"{key}_{seat}" for seat in range(plan.players) for key in ("bot", "score", "win", *SOURCES)]
    return ["game", *(["side"] if len(plan.sides) > 1 else []), "ruleset", "seed", "ending", *_COUNTS, *seats]


def line_of(plan: Plan, name: str, side: Side, game: int, tally: NDArray[np.int64]) -> Line:
    line: Line = [game + 1, *filter(None, [name]), _as_text(side.ruleset.name), side.seed_of(game // plan.turns)]
    line.append("round-limit" if tally[column("at_limit")] else "deck")
    line += [tally.item(column(count)) for count in _COUNTS]
    for seat, bot in enumerate(plan.seated(game)):
        scored = column("scored", seat * len(SOURCES))
        line += [_as_text(bot), tally.item(column("score", seat)), tally.item(column("won", seat)) / WIN]
        line += tally[scored : scored + len(SOURCES)].tolist()
    return line


def _as_text(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first."""
    name = printable(name)
    return f"'{name}" if name.lstrip().startswith(tuple("=+-@＝＋－＠")) else name
