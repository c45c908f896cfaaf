"""Defines the one way from Python into the search, for moves, hints and reviews.

Nothing above this module needs NumPy or Numba, so a host that has the machine code in another form replaces only `run`.
"""

from typing import Any, NamedTuple

from bzzz.bots.easy import policy
from bzzz.bots.hard.query import Query
from bzzz.bots.levels import HARD, Level
from bzzz.rules import Move, Rng, RuleConfig, State


class LoadedLevel(NamedTuple):
    """Holds a level with its weights read, as `runtime.dispatch` takes it."""

    module: Any  # what has its `choose_move` and `Workspace`, or None for `random`
    budget: int
    temperature: float


def load(level: Level) -> LoadedLevel:
    """Reads a level's weights, if it has any. That needs NumPy."""
    module: Any = policy if level.name == "easy" else None
    if level.name == HARD:
        from bzzz.bots.hard.player import player

        module = player(level.weights)
    return LoadedLevel(module, level.budget, level.temperature)


def run(level: Level, config: RuleConfig, state: State, seat: int, seed: int, query: Query | None = None) -> Move:
    """Returns the level's move, and writes any other answers into `query`. It may have to compile first."""
    from bzzz.bots.runtime.dispatch import ask

    return ask(load(level), config, state, seat, Rng(seed), query)


def run_uncompiled(
    level: Level, config: RuleConfig, state: State, seat: int, seed: int, query: Query | None = None
) -> Move:
    """Returns the same answers as `run`, in plain Python."""
    module = load(level).module
    workspace = module.Workspace()
    if hasattr(module, "initialise"):
        module.initialise(workspace)
    if query:
        workspace.query = query
    move: Move = module.choose_move(config, state, seat, Rng(seed), workspace, level.budget, level.temperature)
    return move
