"""Keeps games in the arrays that the compiled loop works on."""

import copy
import dataclasses
import operator
import os
from collections.abc import Mapping, Sequence
from secrets import randbits
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots import Pool
from bzzz.bots.levels import Level
from bzzz.bots.runtime.dispatch import line_up
from bzzz.bots.searching import load
from bzzz.envs.v0 import kernel
from bzzz.envs.v0.encoding import Encoding, Observation
from bzzz.envs.v0.journal import CURRENT, FINISHED, Journal
from bzzz.envs.v0.rewards import is_margin
from bzzz.game.base import state_of
from bzzz.game.convert import from_core
from bzzz.game.game import Game, secrets_of
from bzzz.game.record import LONGEST_NAME
from bzzz.rules import Move, Secrets
from bzzz.rules.constants import MAX_PLAYERS, NOBODY
from bzzz.rules.jit.compile import dtype_of, to_array
from bzzz.rules.rng import SEED_MASK, derive

PoolSource: TypeAlias = Pool | str | os.PathLike[str] | None

_NO_ACTIONS = np.zeros(0, np.int64)
NOT_RESET = "call reset() first"


class Step(NamedTuple):
    """Each array has a row for each game. The first three ask for the next action, and the rest report on the last."""

    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]
    seat: NDArray[np.int64]
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    scores: NDArray[np.int64]


class DeepCopied:
    """This makes every copy deep, since a shallow copy of an environment would share its games."""

    def __copy__(self) -> Self:
        return copy.deepcopy(self)


class GameArrays:
    """Holds `count` games. `bots` are the built-in bots by seat, and `labels` name the seats in a record."""

    def __init__(
        self,
        encoding: Encoding,
        count: int,
        bots: Mapping[int, Level],
        labels: Mapping[int, str],
        reward: str,
        *,
        restarts: bool,
        records: bool,
    ) -> None:
        self.encoding, self.count, self.started = encoding, count, False
        # Weights of its own are read now, so that a copy of the environment does not need their file.
        self._levels = [load(bot) if bot.weights else bot for bot in bots.values()]
        players = encoding.players
        self._names = [_name(labels.get(seat, "player"), seat) for seat in range(players)]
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
        self._secrets = np.zeros(count, dtype_of(Secrets))
        self._cached = np.zeros((count, len(encoding.high)), np.float32)
        self.masks = np.zeros((count, len(encoding.actions)), np.int8)
        self._journal = Journal(encoding.ruleset.numbers, players, count, 1 + restarts if records else 0)
        self._resumed: Game | None = None
        self._load_bots()

    def _load_bots(self) -> None:
        self._lineup = line_up([load(bot) if isinstance(bot, Level) else bot for bot in self._levels])
        self._latest: tuple[Game, int] | None = None

    def __getstate__(self) -> dict[str, Any]:
        # The lineup holds addresses of this process.
        return {name: value for name, value in vars(self).items() if name not in ("_lineup", "_latest")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An array from a pickle may be read-only, or lie in memory that another process shares.
        vars(self).update(state, **{name: each.copy() for name, each in state.items() if isinstance(each, np.ndarray)})
        self._load_bots()

    @property
    def seed(self) -> int:
        """Returns the seed of the first slot's game."""
        return int(self._slots["seed"][0])

    @property
    def moves(self) -> int:
        return int(self._setups["moves"][0])

    def blank(self) -> Step:
        """Returns arrays for `deal` and `step` to fill. The masks among them are this object's own."""
        count, players = self.count, self.encoding.players
        return Step(
            np.empty((count, len(self.encoding.high)), np.float32),
            self.masks,
            np.empty(count, np.int64),
            np.empty((count, players)),
            np.empty(count, np.bool_),
            np.empty((count, players), np.int64),
        )

    def deal(self, seeds: Sequence[int] | None, out: Step, record: object = None) -> None:
        """Deals each slot the game of its seed, or else its next game. Given a record, it resumes that game."""
        if seeds is None and self.started:
            seeds = [derive(seed, kernel.NEXT_GAME) for seed in self._slots["seed"].tolist()]
        elif seeds is None:
            seeds = [randbits(64) for _ in range(self.count)]
        seeds = [operator.index(seed) & SEED_MASK for seed in seeds]
        self._resumed = resumed = None if record is None else _resumed_game(self.encoding, record, seeds[0])
        if resumed is not None:
            self._slots["state"], self._secrets[:] = to_array(state_of(resumed)), to_array(secrets_of(resumed))
        self._slots["seed"] = seeds
        self._journal.clear()
        self.started, self._latest = True, None
        self._setups["moves"], self._setups["resumed"] = 0, resumed is not None
        self.step(_NO_ACTIONS, out)
        self._setups["resumed"] = 0

    def step(self, actions: NDArray[np.int64], out: Step) -> int:
        """Returns ALL_LEGAL after taking the actions, or else the first slot with an illegal one, taking none."""
        if not self.started:
            raise RuntimeError(NOT_RESET)
        if self._setups["page_full"][0]:
            self._journal.make_room()
            self._setups["page_full"] = 0
        return kernel.advance(
            self._setups, self._slots, self._secrets, self._cached, self._lineup, self._journal.pages, actions, *out
        )

    def observe(self, index: int, seat: int) -> Observation:
        observation = np.zeros(len(self.encoding.high), np.float32)
        kernel.observe(self._setups, self._slots, self._secrets, index, seat, observation)
        return observation

    def current_game(self) -> Game:
        """Returns the first slot's game. It plays on from the last one returned, so that rendering stays cheap."""
        if not self.started:
            raise RuntimeError(NOT_RESET)
        game, played = self._latest or (self._resumed or self._dealt(0, CURRENT), 0)
        moves = self._journal.moves(0, CURRENT, played)
        self._latest = _replayed(game, moves), played + len(moves)
        return self._latest[0]

    def finished_game(self, index: int) -> Game | None:
        moves = self._journal.moves(index, FINISHED)
        return _replayed(self._dealt(index, FINISHED), moves) if moves else None

    def _dealt(self, index: int, page: int) -> Game:
        return Game.new(self._names, self.encoding.ruleset, self._journal.seed(index, page))


def _resumed_game(encoding: Encoding, record: object, seed: int) -> Game:
    """Loads the game of a record, its file or a `Game`, and checks that it fits the encoding."""
    if isinstance(record, str | os.PathLike):
        game = Game.load(record, seed)
    else:
        game = Game.from_record(record.record() if isinstance(record, Game) else record, seed)
    if len(game.players) != encoding.players:
        raise ValueError(f"the record has {len(game.players)} players, and this environment {encoding.players}")
    if game.ruleset.numbers != encoding.ruleset.numbers:
        raise ValueError("the record has other rules than this environment: make one with ruleset=game.ruleset")
    if game.over:
        raise ValueError("the record's game is over: take some moves off its end")
    return game


def _replayed(game: Game, moves: Sequence[Move]) -> Game:
    game = _rolled(game)
    for move in moves:
        game = _rolled(game.play(from_core(game.ruleset, move)))
    return game


def _rolled(game: Game) -> Game:
    return game.roll() if game.step == "roll" else game


def _name(label: str, seat: int) -> str:
    return f"{label.strip()[: LONGEST_NAME - 2]}_{seat}"
