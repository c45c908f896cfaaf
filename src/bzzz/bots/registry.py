"""From a bot's name to the bot."""

import os
import random
from pathlib import Path
from typing import Protocol

from bzzz import rules
from bzzz.bots.command.bot import CommandBot
from bzzz.bots.entrants import Command, Entrant, PythonClass
from bzzz.bots.importing import instance_of
from bzzz.bots.levels import BUDGETS, INSTANT, NAMES, Level, names_a_class
from bzzz.bots.names import in_english, level_named
from bzzz.bots.pool import Pool, entrants_of, name_in
from bzzz.game.base import state_of
from bzzz.game.convert import from_core
from bzzz.game.errors import BzzzError
from bzzz.game.game import Game, View
from bzzz.game.moves import Move
from bzzz.locales import Phrase
from bzzz.rules.rng import SEED_MASK

__all__ = [
    "BUDGETS",
    "INSTANT",
    "NAMES",
    "UNCOMPILED_HINT",
    "UNCOMPILED_MOVE",
    "Bot",
    "Level",
    "check_turn",
    "entrant_of",
    "is_known",
    "level_of",
    "make_bot",
    "spelling_of",
    "start",
    "uncompiled",
    "warm_up",
]

# The most simulations without the compiler, which take about 10 ms each.
UNCOMPILED_MOVE = 8
UNCOMPILED_HINT = 32


class Bot(Protocol):
    """A class that is made with no arguments, or with those that a pool gives it."""

    def choose(self, view: View, rng: random.Random) -> Move:
        """A legal move for `view.seat`. All chance must come from `rng`, so that a seed repeats a game."""


def entrant_of(spec: str, pool: Pool | str | os.PathLike[str] | None = None) -> Entrant:
    """What a name stands for. It runs no code."""
    known = Pool() if pool is None else Pool.load(pool)
    if name := name_in(known, spec):
        return entrants_of(known)[name]
    return PythonClass(spec.strip(), Path.cwd()) if names_a_class(spec) else level_named(spec, known.names)


def spelling_of(spec: str, pool: Pool | None) -> str:
    """A name as results and records write it."""
    return (pool and name_in(pool, spec)) or in_english(spec)


def is_known(spec: str, pool: Pool | None) -> bool:
    """Whether a name is built in or in the pool. A name from a file that is not the operator's must be."""
    try:
        return bool((pool and name_in(pool, spec)) or level_named(spec))
    except BzzzError:
        return False


def level_of(spec: str, pool: Pool | str | os.PathLike[str] | None = None) -> Level | None:
    """The built-in bot that a name stands for; None for a class or a command."""
    entrant = entrant_of(spec, pool)
    return entrant if isinstance(entrant, Level) else None


def make_bot(spec: str, pool: Pool | str | os.PathLike[str] | None = None) -> Bot:
    """`spec` is one of `NAMES`, `level:NUMBER`, `name:BUDGET`, `module:Class` or a name in the pool.

    The last two run their code.
    """
    match entrant_of(spec, pool):
        case PythonClass() as entrant:
            bot: Bot = instance_of(entrant, spec.strip())
            return bot
        case Command() as command:
            return CommandBot(command, spec.strip())
        case level:
            _ = level.weights and level.module  # so that faulty weights are refused now
            return BuiltIn(level)


def uncompiled(level: Level, most: int | None = None) -> Bot:
    """For whoever cannot wait for the compiler. Within `most` simulations, it makes the compiled bot's moves."""
    return BuiltIn(level._replace(budget=min(level.budget, most or level.budget)), compiled=False)


def warm_up(name: str, pool: Pool | str | os.PathLike[str] | None = None) -> None:
    """Compiles a built-in bot or starts a command, so that its first move is as quick as any other."""
    entrant = entrant_of(name, pool)
    if isinstance(entrant, Command):
        CommandBot(entrant, name).start()
    elif isinstance(entrant, Level) and entrant.name not in INSTANT:
        game = Game.new(seed=0).roll()
        BuiltIn(entrant._replace(budget=1)).choose(game.view(game.to_move[0]), random.Random(0))


def start(bot: Bot) -> None:
    """Starts its command, if it has one, so that this is not timed as a move."""
    if isinstance(bot, CommandBot):
        bot.start()


def _rng_from(rng: random.Random) -> rules.Rng:
    return rules.Rng(rng.getrandbits(SEED_MASK.bit_length()))


def check_turn(view: View) -> None:
    # Compiled code checks no index, so it must never be asked out of turn.
    if view.seat not in view.to_move:
        raise BzzzError("no_legal_move", Phrase("error.no_legal_move"))


class BuiltIn:
    """It remembers nothing between moves, so one can play any seats of any games."""

    def __init__(self, level: Level, compiled: bool = True) -> None:
        self.level, self._compiled = level, compiled and level.name not in INSTANT

    def choose(self, view: View, rng: random.Random) -> Move:
        check_turn(view)
        config, state, own_rng = view.ruleset.numbers, state_of(view), _rng_from(rng)
        if self.level.name == "random":
            move = rules.sample_move(config, state, view.seat, own_rng)
        elif self._compiled:
            from bzzz.bots.runtime.dispatch import ask

            move = ask(self.level, config, state, view.seat, own_rng)
        else:
            module = self.level.module
            workspace = module.Workspace()
            if hasattr(module, "initialise"):
                module.initialise(workspace)
            move = module.choose_move(config, state, view.seat, own_rng, workspace, self.level.budget)
        return from_core(view.ruleset, move)
