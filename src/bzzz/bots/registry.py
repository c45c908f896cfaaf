"""From a bot's name to the bot."""

import importlib
import random
import sys
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, Protocol

from bzzz import rules
from bzzz.bots.easy import policy as easy
from bzzz.game.base import state_of
from bzzz.game.convert import from_core
from bzzz.game.errors import BzzzError
from bzzz.game.formats.spelling import canonical, quoted, suggesting
from bzzz.game.game import Game, View
from bzzz.game.moves import Move
from bzzz.locales import Phrase
from bzzz.rules.rng import SEED_MASK

NAMES = ("random", "easy", "medium", "hard")
INSTANT = ("random", "easy")  # they play at once, uncompiled
BUDGETS = {"medium": 80, "hard": 12_000}  # simulations a move
MAX_BUDGET = 10_000_000
_MODULES = {"easy": "easy.policy", "medium": "medium.search", "hard": "hard.search"}


class Bot(Protocol):
    """A class that is made with no arguments."""

    def choose(self, view: View, rng: random.Random) -> Move:
        """A legal move for `view.seat`. All chance must come from `rng`, so that a seed repeats a game."""


class Level(NamedTuple):
    name: str
    budget: int

    @property
    def module(self) -> ModuleType | None:
        """Where its `choose_move` and `Workspace` are. `random` has neither."""
        return importlib.import_module(f"bzzz.bots.{_MODULES[self.name]}") if self.name in _MODULES else None


def level_of(spec: str) -> Level | None:
    """The built-in bot that `name` or `name:BUDGET` means; None for `module:Class`."""
    first, colon, budget = spec.strip().partition(":")
    name = canonical(first)
    if not colon and name in NAMES:
        return Level(name, BUDGETS.get(name, 0))
    if budget.isidentifier() and all(part.isidentifier() for part in first.split(".")):
        return None
    if name not in NAMES:
        unknown = Phrase("bot.unknown", name=quoted(spec), names=list(NAMES))
        raise BzzzError("no_bot", suggesting(unknown, first, NAMES))
    if name not in BUDGETS:
        raise BzzzError("no_bot", Phrase("bot.no_budget", name=name))
    if not (budget.isdecimal() and len(budget) < 12 and 1 <= int(budget) <= MAX_BUDGET):
        raise BzzzError("no_bot", Phrase("bot.bad_budget", name=quoted(spec), most=MAX_BUDGET))
    return Level(name, int(budget))


def make_bot(spec: str) -> Bot:
    """`spec` is one of `NAMES`, `name:BUDGET` or `module:Class`. The last runs that module, so trust its source."""
    level = level_of(spec)
    return _imported(spec.strip()) if level is None else BuiltIn(level)


def warm_up(name: str) -> None:
    """Compiles a built-in bot, or loads it from the disk, so that its first move is as quick as any other."""
    level = level_of(name)
    if level is not None and level.name not in INSTANT:
        game = Game.new(seed=0).roll()
        BuiltIn(Level(level.name, 1)).choose(game.view(game.to_move[0]), random.Random(0))


def _rng_from(rng: random.Random) -> rules.Rng:
    return rules.Rng(rng.getrandbits(SEED_MASK.bit_length()))


def check_turn(view: View) -> None:
    # Compiled code checks no index, so it must never be asked out of turn.
    if view.seat not in view.to_move:
        raise BzzzError("no_legal_move", Phrase("error.no_legal_move"))


class BuiltIn:
    """It remembers nothing between moves, so one can play any seats of any games."""

    def __init__(self, level: Level) -> None:
        self.level = level

    def choose(self, view: View, rng: random.Random) -> Move:
        check_turn(view)
        config, state, own_rng = view.ruleset.numbers, state_of(view), _rng_from(rng)
        if self.level.name == "random":
            move = rules.sample_move(config, state, view.seat, own_rng)
        elif self.level.name == "easy":
            move = easy.choose_move(config, state, view.seat, own_rng, easy.Workspace(), 0)
        else:
            from bzzz.bots.runtime.dispatch import ask

            move = ask(self.level, config, state, view.seat, own_rng)
        return from_core(view.ruleset, move)


def _imported(spec: str) -> Bot:
    module, _, name = spec.partition(":")
    # As `python -m` does, and an installed command does not.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        bot: Bot = getattr(importlib.import_module(module), name)()
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise BzzzError("no_bot", Phrase("bot.not_made", name=quoted(spec), cause=cause)) from error
    if not callable(getattr(bot, "choose", None)):
        raise BzzzError("no_bot", Phrase("bot.no_choose", name=quoted(spec)))
    return bot
