"""Calls built-in bots as machine code. Each is compiled once, alone, and called by its address."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any, Final, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.runtime.intrinsics import call, compiled, compiled_callback, signature
from bzzz.bots.runtime.structs import copy_into
from bzzz.rules import Move, Rng, RuleConfig, State, jitable, sample_move
from bzzz.rules.jit.compile import CACHE_LINE, aligned_zeros, dtype_of, from_struct, to_array

# A row for each bot: the address of its code (0 for `random`), its budget, the bits of its temperature, the row whose
# workspace it uses, and then room for one. Bots with the same weights share a workspace, which keeps those in the
# processor's cache.
Lineup: TypeAlias = NDArray[np.int64]
_CODE: Final = 0
_BUDGET: Final = 1
_TEMPERATURE: Final = 2
_SHARED: Final = 3
_WORKSPACE: Final = 4
_WORD: Final = 8


class _ThreadMemory(threading.local):
    """Keeps, for one thread, a lineup and a workspace for each bot's module, and the latest ruleset as a struct."""

    def __init__(self) -> None:
        self.lineups: dict[Any, tuple[Lineup, NDArray[np.void]]] = {}
        self.config = RuleConfig()
        self.packed_config = to_array(self.config)


_compiling = threading.Lock()
_this_thread = _ThreadMemory()


class BotSpec(Protocol):
    """Describes a built-in bot, as `levels.Level` does."""

    @property
    def module(self) -> Any:
        """Returns what holds `choose_move`, `Workspace` and perhaps `initialise`. None plays at random."""

    @property
    def budget(self) -> int: ...

    @property
    def temperature(self) -> float: ...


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
            lineup[place, :_WORKSPACE] = code, *_settings(bot), modules.index(module)
        if hasattr(module, "initialise") and modules.index(module) == place:
            module.initialise(_workspace_of(lineup, place, bot).view(np.recarray)[0])
    return lineup


def _settings(bot: BotSpec) -> tuple[int, int]:
    return bot.budget, int(np.float64(bot.temperature).view(np.int64))


def _workspace_of(lineup: Lineup, place: int, bot: BotSpec) -> NDArray[np.void]:
    """Returns that bot's scratch memory, as an array of one struct."""
    struct = dtype_of(bot.module.Workspace)
    return lineup[place, _WORKSPACE : _WORKSPACE + struct.itemsize // _WORD].view(struct)


@jitable
def choose(lineup: Lineup, place: int, config: RuleConfig, state: State, seat: int, rng: Rng) -> Move:
    """Returns the move of the bot at `place` for `seat`, which must be one that may move. For compiled code only."""
    if lineup[place, _CODE] == 0:
        return sample_move(config, state, seat, rng)
    workspace = np.int64(lineup.ctypes.data) + (lineup[place, _SHARED] * lineup.shape[1] + _WORKSPACE) * _WORD
    budget, temperature = lineup[place, _BUDGET], np.int64(lineup[place, _TEMPERATURE]).view(np.float64)
    move: Move = call(lineup[place, _CODE], config, state, seat, rng, workspace, budget, temperature)
    return move


def ask(bot: BotSpec, config: RuleConfig, state: State, seat: int, rng: Rng, query: Any = None) -> Move:
    """Calls a compiled bot from Python. A `query` is copied into its workspace's field of that name, and back."""
    if (module := bot.module) not in _this_thread.lineups:
        lineup = line_up([bot])
        _this_thread.lineups[module] = lineup, _workspace_of(lineup, 0, bot)
    if config is not _this_thread.config:  # packing it takes as long as a low level's move
        _this_thread.config, _this_thread.packed_config = config, to_array(config)
    lineup, workspace = _this_thread.lineups[module]
    lineup[0, _BUDGET:_SHARED] = _settings(bot)
    arguments = lineup, _this_thread.packed_config, to_array(state), seat, to_array(rng)
    if query is None:
        return _ask(*arguments)
    field = workspace["query"]
    try:
        field[:] = to_array(query)
        move = _ask(*arguments)
        copy_into(query, from_struct(type(query), field[0]))
        return move
    finally:
        field[:] = 0  # an empty query asks for a move


@compiled
def _ask(lineup: Lineup, config: NDArray[np.void], state: NDArray[np.void], seat: int, rng: NDArray[np.void]) -> Move:
    return choose(lineup, 0, config[0], state[0], seat, rng[0])


@cache
def _code(choose_move: Any, workspace: type) -> Any:
    return compiled_callback(choose_move, signature(workspace))
