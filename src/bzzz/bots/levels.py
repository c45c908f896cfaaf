"""The built-in bots, and how their names are written."""

import importlib
from pathlib import Path
from typing import Any, NamedTuple

from bzzz.game.errors import BzzzError
from bzzz.game.formats.spelling import canonical, quoted, suggesting
from bzzz.locales import Phrase

NAMES = ("random", "easy", "medium", "hard")
INSTANT = ("random", "easy")  # they play at once, uncompiled
BUDGETS = {"medium": 80, "hard": 2_000}  # simulations a move
TRAINED = "hard"  # the one that has weights
FOR_STUDIES = "hard:4"  # the lab's default: the fastest whose figures are close to those of strong play
MAX_BUDGET = 10_000_000
# The levels that people are offered, weakest first: `hard` with so many simulations, and a temperature in trips.
_STEPS = ((1, 0.48), (1, 0.3), (1, 0.2), (1, 0.125), (1, 0.075), (1, 0.035), (20, 0.025))
LADDER = (*(f"level:{number}" for number in range(1, len(_STEPS) + 1)), TRAINED)
_MODULES = {"easy": "easy.policy", "medium": "medium.search"}
NUMBERED = tuple(f"level:{number}" for number in range(1, len(LADDER) + 1))  # the ladder, with its top as a number


class Level(NamedTuple):
    name: str
    budget: int
    weights: Path | None = None
    temperature: float = 0.0

    @property
    def module(self) -> Any:
        """What has its `choose_move` and `Workspace`. `random` has neither."""
        if self.name == TRAINED:
            from bzzz.bots.hard.player import player

            return player(self.weights, self.temperature)
        return importlib.import_module(f"bzzz.bots.{_MODULES[self.name]}") if self.name in _MODULES else None


def names_a_class(spec: str) -> bool:
    module, _, name = spec.strip().partition(":")
    return name.isidentifier() and all(part.isidentifier() for part in module.split("."))


def read_level(spec: str, others: tuple[str, ...] = ()) -> Level:
    """From `name`, `name:BUDGET` or `level:NUMBER`. `others` are further names for the message to offer."""
    first, colon, budget = spec.strip().partition(":")
    name = canonical(first)
    if name == "level" and colon:
        return _step(spec, budget.strip())
    if name not in NAMES:
        unknown = Phrase("bot.unknown", name=quoted(spec), names=[*NAMES, *others], top=NUMBERED[-1])
        raise BzzzError("no_bot", suggesting(unknown, first, [*NAMES, *NUMBERED, *others]))
    if not colon:
        return Level(name, BUDGETS.get(name, 0))
    if name not in BUDGETS:
        raise BzzzError("no_bot", Phrase("bot.no_budget", name=name))
    if not (budget.isdecimal() and len(budget) < 12 and 1 <= int(budget) <= MAX_BUDGET):
        raise BzzzError("no_bot", Phrase("bot.bad_budget", name=quoted(spec), most=MAX_BUDGET))
    return Level(name, int(budget))


def level_below(level: Level) -> str | None:
    """A bot that is clearly weaker. One that lies between two steps of the ladder counts as the lower of them."""
    if level.name != TRAINED:
        return dict(zip(NAMES[1:], NAMES, strict=False)).get(level.name)
    steps = zip(map(read_level, LADDER[1:]), LADDER, strict=False)
    below = [name for step, name in steps if step.budget <= level.budget and step.temperature >= level.temperature]
    return below[-1] if below else NAMES[0]


def _step(spec: str, number: str) -> Level:
    """The last level is `hard` itself."""
    steps = {str(each): step for each, step in enumerate((*_STEPS, (BUDGETS[TRAINED], 0.0)), 1)}
    if number not in steps:
        raise BzzzError("no_bot", Phrase("bot.bad_level", name=quoted(spec), most=len(steps)))
    budget, temperature = steps[number]
    return Level(TRAINED, budget, None, temperature)
