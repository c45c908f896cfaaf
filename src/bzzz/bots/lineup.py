"""Built-in bots for compiled loops. Each is compiled once, alone, and called by its address."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from inspect import getfile
from threading import Lock
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.machine import call, compiled_callback, signature
from bzzz.rules import Move, Rng, RuleConfig, State, jitable, sample_move
from bzzz.rules.jit.compile import dtype_of

# A row for each bot: the address of its code (0 for `random`), its budget, and then its mind.
Lineup: TypeAlias = NDArray[np.int64]
_CODE: Final = 0
BUDGET: Final = 1
_MIND: Final = 2
_WORD: Final = 8

_compiling = Lock()


def line_up(levels: Sequence[tuple[str, int]]) -> Lineup:
    """Compiles or loads these bots, given as `making.level_of` gives them. It serves one thread of this process."""
    minds = [0 if name == "random" else dtype_of(_module(name).Mind).itemsize // _WORD for name, _ in levels]
    lineup = np.zeros((len(levels), _MIND + max(minds, default=0)), np.int64)
    for place, (name, budget) in enumerate(levels):
        if name != "random":
            with _compiling:
                lineup[place, :_MIND] = _code(name).address, budget
        if name == "hard":
            _module(name).equip(mind_of(lineup, place, name).view(np.recarray)[0])
    return lineup


def mind_of(lineup: Lineup, place: int, name: str) -> NDArray[np.void]:
    """That bot's memory, as an array of one record."""
    record = dtype_of(_module(name).Mind)
    return lineup[place, _MIND : _MIND + record.itemsize // _WORD].view(record)


@jitable
def choose(lineup: Lineup, place: int, config: RuleConfig, state: State, seat: int, rng: Rng) -> Move:
    """The move of the bot at `place` for `seat`, which must be one that may move. For compiled code only."""
    if lineup[place, _CODE] == 0:
        return sample_move(config, state, seat, rng)
    mind = np.int64(lineup.ctypes.data) + (place * lineup.shape[1] + _MIND) * _WORD
    move: Move = call(lineup[place, _CODE], config, state, seat, rng, mind, lineup[place, BUDGET])
    return move


def _module(name: str) -> Any:
    return import_module(f"bzzz.bots.{name}.bot")


@cache
def _code(name: str) -> Any:
    module = _module(name)
    # A bot imports `memory`, whose compiled forms are in `machine`.
    return compiled_callback(module.answer, signature(module.Mind), getfile(signature))
