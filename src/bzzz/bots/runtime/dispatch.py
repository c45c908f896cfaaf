"""Calling built-in bots as machine code. Each is compiled once, alone, and called by its address."""

import threading
from collections.abc import Sequence
from functools import cache
from inspect import getfile
from typing import Any, Final, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.runtime.intrinsics import call, compiled, compiled_callback, signature
from bzzz.rules import Move, Rng, RuleConfig, State, jitable, sample_move
from bzzz.rules.jit.compile import CACHE_LINE, aligned_zeros, dtype_of, to_array

# A row for each bot: the address of its code (0 for `random`), its budget, the row whose workspace it uses, and then
# room for one. Bots that are alike share a workspace, so that their weights stay in the processor's cache.
Lineup: TypeAlias = NDArray[np.int64]
_CODE: Final = 0
_BUDGET: Final = 1
_SHARED: Final = 2
_WORKSPACE: Final = 3
_WORD: Final = 8

_compiling = threading.Lock()
_this_thread = threading.local()


class BotSpec(Protocol):
    """As `registry.level_of` gives it."""

    @property
    def module(self) -> Any:
        """It has `choose_move`, `Workspace` and perhaps `initialise`. None plays at random."""

    @property
    def budget(self) -> int: ...


def line_up(bots: Sequence[BotSpec]) -> Lineup:
    """Compiles or loads these bots. The lineup serves one thread of this process."""
    largest = max((dtype_of(bot.module.Workspace).itemsize for bot in bots if bot.module), default=0)
    row = (largest // CACHE_LINE + 2) * CACHE_LINE
    lineup = aligned_zeros(len(bots) * row, _WORKSPACE * _WORD).view(np.int64).reshape(len(bots), row // _WORD)
    modules = [bot.module for bot in bots]
    for place, (bot, module) in enumerate(zip(bots, modules, strict=True)):
        if module:
            with _compiling:
                code = _code(module.choose_move, module.Workspace).address
            lineup[place, :_WORKSPACE] = code, bot.budget, modules.index(module)
        if hasattr(module, "initialise") and modules.index(module) == place:
            module.initialise(_workspace_of(lineup, place, bot).view(np.recarray)[0])
    return lineup


def _workspace_of(lineup: Lineup, place: int, bot: BotSpec) -> NDArray[np.void]:
    """That bot's scratch memory, as an array of one record."""
    record = dtype_of(bot.module.Workspace)
    return lineup[place, _WORKSPACE : _WORKSPACE + record.itemsize // _WORD].view(record)


@jitable
def choose(lineup: Lineup, place: int, config: RuleConfig, state: State, seat: int, rng: Rng) -> Move:
    """The move of the bot at `place` for `seat`, which must be one that may move. For compiled code only."""
    if lineup[place, _CODE] == 0:
        return sample_move(config, state, seat, rng)
    workspace = np.int64(lineup.ctypes.data) + (lineup[place, _SHARED] * lineup.shape[1] + _WORKSPACE) * _WORD
    move: Move = call(lineup[place, _CODE], config, state, seat, rng, workspace, lineup[place, _BUDGET])
    return move


def ask(bot: BotSpec, config: RuleConfig, state: State, seat: int, rng: Rng) -> Move:
    """One move of a compiled bot, from Python."""
    return _ask(_thread_lineup(bot), to_array(config), to_array(state), seat, to_array(rng))


def _thread_lineup(bot: BotSpec) -> Lineup:
    """This thread's lineup of that one bot."""
    lineups: dict[Any, Lineup] = vars(_this_thread).setdefault("lineups", {})
    if (module := bot.module) not in lineups:
        lineups[module] = line_up([bot])
    lineups[module][0, _BUDGET] = bot.budget
    return lineups[module]


@compiled
def _ask(lineup: Lineup, config: NDArray[np.void], state: NDArray[np.void], seat: int, rng: NDArray[np.void]) -> Move:
    return choose(lineup, 0, config[0], state[0], seat, rng[0])


@cache
def _code(choose_move: Any, workspace: type) -> Any:
    # A bot imports `copy_into`, whose compiled form is in `intrinsics`.
    return compiled_callback(choose_move, signature(workspace), getfile(signature))
