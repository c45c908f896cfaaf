"""Games in arrays, as the compiled loop needs them."""

import copy
import dataclasses
import operator
from collections.abc import Mapping, Sequence
from secrets import randbits
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.registry import NAMES, Level, level_of
from bzzz.bots.runtime.dispatch import line_up
from bzzz.envs.v0 import kernel
from bzzz.envs.v0.encoding import Encoding, Observation
from bzzz.envs.v0.rewards import is_margin
from bzzz.game.convert import from_core
from bzzz.game.game import Game
from bzzz.rules.bounds import most_moves
from bzzz.rules.constants import MAX_PLAYERS, NOBODY
from bzzz.rules.jit.compile import dtype_of
from bzzz.rules.rng import SEED_MASK, derive

_NO_ACTIONS = np.zeros(0, np.int64)
NOT_RESET = "call reset() first"


class Step(NamedTuple):
    """Each array has a row for each game. The last three tell of the action taken; the first three ask for the next."""

    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]
    seat: NDArray[np.int64]
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    scores: NDArray[np.int64]


class DeepCopied:
    """A shallow copy of an environment would share its games, so there is none."""

    def __copy__(self) -> Self:
        return copy.deepcopy(self)


class GameArrays:
    def __init__(
        self, encoding: Encoding, count: int, bots: Mapping[int, str], reward: str, *, restarts: bool, records: bool
    ) -> None:
        self.encoding, self.count, self.started = encoding, count, False
        self._bots, players = dict(bots), encoding.players
        self._levels = [_built_in(spec) for spec in bots.values()]
        places = [list(bots).index(seat) if seat in bots else NOBODY for seat in range(MAX_PLAYERS)]
        setup = kernel.Setup(
            encoding.ruleset.numbers,
            encoding._action_offsets,
            encoding._field_offsets,
            players,
            places,
            is_margin(reward),
            restarts,
        )
        self._setups = np.array([dataclasses.astuple(setup)], dtype_of(kernel.Setup))
        self._slots = np.zeros(count, dtype_of(kernel.GameSlot))
        self.masks = np.zeros((count, len(encoding.actions)), np.int8)
        page = kernel.MOVES + most_moves(encoding.ruleset.numbers, players) if records else 0
        self._journal = np.zeros((count, 1 + restarts, page), np.int64)
        self._start_process()

    def _start_process(self) -> None:
        self._lineup = line_up(self._levels)
        self._latest: tuple[Game, int] | None = None

    def __getstate__(self) -> dict[str, Any]:
        # The lineup holds addresses of this process.
        return {name: value for name, value in vars(self).items() if name not in ("_lineup", "_latest")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An array from a pickle may be read-only, or lie in memory that another process shares.
        vars(self).update({name: copy.copy(value) for name, value in state.items()})
        self._start_process()

    @property
    def moves(self) -> int:
        return int(self._setups["moves"][0])

    def blank(self) -> Step:
        """Arrays for `deal` and `step` to fill. Its masks are this object's own."""
        count, players = self.count, self.encoding.players
        return Step(
            np.empty((count, len(self.encoding.high)), np.float32),
            self.masks,
            np.empty(count, np.int64),
            np.empty((count, players)),
            np.empty(count, np.bool_),
            np.empty((count, players), np.int64),
        )

    def deal(self, seeds: Sequence[int] | None, out: Step) -> None:
        """With no seeds, each slot goes on to the game that follows its last."""
        if seeds is None and self.started:
            seeds = [derive(seed, kernel.NEXT_GAME) for seed in self._slots["seed"].tolist()]
        elif seeds is None:
            seeds = [randbits(64) for _ in range(self.count)]
        self._slots["seed"] = [operator.index(seed) & SEED_MASK for seed in seeds]
        self._journal[:, :, : kernel.MOVES] = 0
        self.started, self._latest = True, None
        self._setups["moves"] = 0
        self.step(_NO_ACTIONS, out)

    def step(self, actions: NDArray[np.int64], out: Step) -> int:
        """Gives ALL_LEGAL, or else changes nothing and gives the first slot whose action is illegal."""
        if not self.started:
            raise RuntimeError(NOT_RESET)
        return kernel.advance(self._setups, self._slots, self._lineup, self._journal, actions, *out)

    def observe(self, index: int, seat: int) -> Observation:
        observation = np.zeros(len(self.encoding.high), np.float32)
        kernel.observe(self._setups, self._slots, index, seat, observation)
        return observation

    def current_game(self) -> Game:
        """The first slot's. It goes on from the last one asked for, so that rendering each move stays cheap."""
        if not self.started:
            raise RuntimeError(NOT_RESET)
        self._latest = self._replay(self._journal[0, kernel.CURRENT], self._latest)
        return self._latest[0]

    def finished_game(self, index: int) -> Game | None:
        page = self._journal[index, kernel.FINISHED]
        return self._replay(page, None)[0] if page[kernel.LENGTH] else None

    def _replay(self, page: NDArray[np.int64], known: tuple[Game, int] | None) -> tuple[Game, int]:
        ruleset, length = self.encoding.ruleset, int(page[kernel.LENGTH])
        if known is None:
            names = [self._name(seat) for seat in range(self.encoding.players)]
            known = Game.new(names, ruleset, int(page[kernel.SEED])).roll(), 0
        game, played = known
        for move in page[kernel.MOVES :][played:length].tolist():
            game = game.play(from_core(ruleset, kernel.unpacked(move)))
            if game.step == "roll":
                game = game.roll()
        return game, length

    def _name(self, seat: int) -> str:
        return f"{self._bots[seat].strip() if seat in self._bots else 'player'}_{seat}"


def _built_in(spec: str) -> Level:
    level = level_of(spec) if isinstance(spec, str) else None
    if level is None:
        raise ValueError(f"only built-in bots ({', '.join(NAMES)}) can sit in this environment, not {spec!r}")
    return level
