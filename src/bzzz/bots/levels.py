"""Holds the built-in bots, and how their names are written."""

from pathlib import Path
from typing import NamedTuple

from bzzz.game.errors import BzzzError
from bzzz.game.formats.spelling import canonical, quoted, suggesting
from bzzz.locales import Phrase

HARD = "hard"
WITHOUT_SEARCH = ("random", "easy")  # they play at once, and need neither NumPy nor the compiler
NAMES = (*WITHOUT_SEARCH, "medium", HARD)
ALIASES = {"medium": "level:4"}
BUDGETS = {HARD: 2_000}  # simulations a move
FOR_STUDIES = "hard:4"  # the lab's default: the fastest whose figures are close to those of strong play
MAX_BUDGET = 10_000_000
# The levels that people are offered, weakest first: `hard` with so many simulations, and a temperature in trips.
_STEPS = ((1, 0.43), (1, 0.295), (1, 0.2), (1, 0.125), (1, 0.074), (1, 0.022), (20, 0.012))
LADDER = (*(f"level:{number}" for number in range(1, len(_STEPS) + 1)), HARD)
NUMBERED = tuple(f"level:{number}" for number in range(1, len(LADDER) + 1))  # the ladder, with its top as a number
_MOST_UNCOMPILED = 20  # simulations, which take about 10 ms each in plain Python


class Level(NamedTuple):
    """Describes a built-in bot with its settings. With no `weights`, `hard` uses the bundled ones."""

    name: str
    budget: int
    weights: Path | None = None
    temperature: float = 0.0

    @property
    def needs_compiler(self) -> bool:
        """Says whether it would keep a table waiting too long if it ran as plain Python."""
        return self.budget > _MOST_UNCOMPILED


def names_a_class(spec: str) -> bool:
    module, _, name = spec.strip().partition(":")
    return name.isidentifier() and all(part.isidentifier() for part in module.split("."))


def without_alias(spec: str) -> str:
    """Returns the name that an alias stands for. Stored games may give `medium` a budget, which no longer counts."""
    name, colon, budget = spec.partition(":")
    return ALIASES[name] if name in ALIASES and (budget.isdecimal() or not colon) else spec


def read_level(spec: str, others: tuple[str, ...] = ()) -> Level:
    """Reads `name`, `name:BUDGET` or `level:NUMBER`. `others` are further names for a refusal to offer."""
    first, colon, budget = spec.strip().partition(":")
    name, colon, budget = without_alias(canonical(first) + colon + budget).partition(":")
    if name == "level" and colon:
        return _step(spec, budget.strip())
    if name not in NAMES:
        unknown = Phrase("bot.unknown", name=quoted(spec), names=[*NAMES, *others], top=len(NUMBERED))
        raise BzzzError("no_bot", suggesting(unknown, first, [*NAMES, *NUMBERED, *others]))
    if not colon:
        return Level(name, BUDGETS.get(name, 0))
    if name not in BUDGETS:
        raise BzzzError("no_bot", Phrase("bot.no_budget", name=name))
    if not (budget.isdecimal() and len(budget) < 12 and 1 <= int(budget) <= MAX_BUDGET):
        raise BzzzError("no_bot", Phrase("bot.bad_budget", name=quoted(spec), most=MAX_BUDGET))
    return Level(name, int(budget))


def level_below(level: Level) -> str | None:
    """Names a bot that is clearly weaker. One that lies between two steps of the ladder counts as the lower of them."""
    if level.name != HARD:
        return "random" if level.name == "easy" else None
    steps = zip(map(read_level, LADDER[1:]), LADDER, strict=False)
    below = [name for step, name in steps if step.budget <= level.budget and step.temperature >= level.temperature]
    return below[-1] if below else "random"


def _step(spec: str, number: str) -> Level:
    """Returns that level of the ladder, the last of which is `hard` itself."""
    steps = {str(each): step for each, step in enumerate((*_STEPS, (BUDGETS[HARD], 0.0)), 1)}
    if number not in steps:
        raise BzzzError("no_bot", Phrase("bot.bad_level", name=quoted(spec), most=len(steps)))
    budget, temperature = steps[number]
    return Level(HARD, budget, None, temperature)
