"""Makes a bot from its name."""

import os
import random
from pathlib import Path
from typing import Protocol

from bzzz import rules
from bzzz.bots import searching
from bzzz.bots.entrants import Command, Entrant, PythonClass
from bzzz.bots.importing import instance_of
from bzzz.bots.levels import WITHOUT_SEARCH, Level, names_a_class
from bzzz.bots.names import in_english, level_named
from bzzz.bots.pool import Pool, entrants_of, name_in
from bzzz.game.base import state_of
from bzzz.game.convert import from_core
from bzzz.game.errors import BzzzError
from bzzz.game.game import Game, View
from bzzz.game.moves import Move
from bzzz.locales import Phrase
from bzzz.rules.rng import SEED_MASK


class Bot(Protocol):
    """A bot is a class that is made with no arguments, or with those that a pool gives it."""

    def choose(self, view: View, rng: random.Random) -> Move:
        """Returns a legal move for `view.seat`. All chance must come from `rng`, so that a seed repeats a game."""


def entrant_of(spec: str, pool: Pool | str | os.PathLike[str] | None = None) -> Entrant:
    """Returns what a name stands for. It runs no code."""
    known = Pool() if pool is None else Pool.load(pool)
    if name := name_in(known, spec):
        return entrants_of(known)[name]
    return PythonClass(spec.strip(), Path.cwd()) if names_a_class(spec) else level_named(spec, known.names)


def spelling_of(spec: str, pool: Pool | None) -> str:
    """Returns a name as results and records write it."""
    return (pool and name_in(pool, spec)) or in_english(spec)


def is_known(spec: str, pool: Pool | None) -> bool:
    """Says whether a name is built in or in the pool. A name from a file that is not the operator's must be."""
    try:
        return bool((pool and name_in(pool, spec)) or level_named(spec))
    except BzzzError:
        return False


def level_of(spec: str, pool: Pool | str | os.PathLike[str] | None = None) -> Level | None:
    """Returns the built-in bot that a name stands for; None for a class or a command."""
    entrant = entrant_of(spec, pool)
    return entrant if isinstance(entrant, Level) else None


def make_bot(spec: str, pool: Pool | str | os.PathLike[str] | None = None) -> Bot:
    """Makes a bot from one of `NAMES`, `level:NUMBER`, `hard:BUDGET`, `module:Class` or a name in the pool.

    The last two run their code.
    """
    match entrant_of(spec, pool):
        case PythonClass() as entrant:
            bot: Bot = instance_of(entrant, spec.strip())
            return bot
        case Command() as command:
            from bzzz.bots.command.bot import CommandBot  # only a command needs processes

            return CommandBot(command, spec.strip())
        case level:
            if level.weights:
                searching.load(level)  # so that faulty weights are refused now
            return BuiltIn(level)


def uncompiled(level: Level) -> Bot:
    """Returns a bot that makes the level's very moves in plain Python, slowly if the level `needs_compiler`."""
    return BuiltIn(level, compiled=False)


def warm_up(name: str, pool: Pool | str | os.PathLike[str] | None = None) -> None:
    """Compiles a built-in bot or starts a command, so that its first move is as quick as any other."""
    entrant = entrant_of(name, pool)
    if isinstance(entrant, Command):
        start(make_bot(name, pool))
    elif isinstance(entrant, Level) and entrant.name not in WITHOUT_SEARCH:
        game = Game.new(seed=0).roll()
        BuiltIn(entrant._replace(budget=1)).choose(game.view(game.to_move[0]), random.Random(0))


def start(bot: Bot) -> None:
    """Starts the bot's command, if it has one, so that this is not timed as a move."""
    from bzzz.bots.command.bot import CommandBot

    if isinstance(bot, CommandBot):
        bot.start()


def check_turn(view: View) -> None:
    """Raises unless the view's seat may move. Compiled code checks no index, so it must never be asked out of turn."""
    if view.seat not in view.to_move:
        raise BzzzError("no_legal_move", Phrase("error.no_legal_move"))


def search_seed(rng: random.Random) -> int:
    return rng.getrandbits(SEED_MASK.bit_length())


class BuiltIn:
    """Plays as a built-in bot. It remembers nothing between moves, so one can play any seats of any games."""

    def __init__(self, level: Level, compiled: bool = True) -> None:
        self.level, self._compiled = level, compiled and level.name not in WITHOUT_SEARCH

    def choose(self, view: View, rng: random.Random) -> Move:
        check_turn(view)
        config, state, seed = view.ruleset.numbers, state_of(view), search_seed(rng)
        if self.level.name == "random":
            move = rules.sample_move(config, state, view.seat, rules.Rng(seed))
        else:
            run = searching.run if self._compiled else searching.run_uncompiled
            move = run(self.level, config, state, view.seat, seed)
        return from_core(view.ruleset, move)
