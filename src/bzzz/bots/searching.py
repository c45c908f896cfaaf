"""Defines the one way from Python into the search, for moves, hints and reviews.

Nothing above this module needs NumPy or Numba, so a host that has the machine code in another form replaces only `run`.
"""

from bzzz.bots.hard.query import Query
from bzzz.bots.levels import Level
from bzzz.rules import Move, Rng, RuleConfig, State


def run(level: Level, config: RuleConfig, state: State, seat: int, seed: int, query: Query | None = None) -> Move:
    """Returns the level's move, and writes any other answers into `query`. It may have to compile first."""
    from bzzz.bots.runtime.dispatch import ask

    return ask(level, config, state, seat, Rng(seed), query)


def run_uncompiled(
    level: Level, config: RuleConfig, state: State, seat: int, seed: int, query: Query | None = None
) -> Move:
    """Returns the same answers as `run`, in plain Python."""
    module = level.module
    workspace = module.Workspace()
    if hasattr(module, "initialise"):
        module.initialise(workspace)
    if query:
        workspace.query = query
    move: Move = module.choose_move(config, state, seat, Rng(seed), workspace, level.budget, level.temperature)
    return move
