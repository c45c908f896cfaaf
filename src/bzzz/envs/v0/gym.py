"""Defines the Gymnasium environment, which has one learner, and bots or policies in the other seats."""

import copy
import io
import logging
import operator
import pickle
import random
from collections.abc import Callable, Sequence
from typing import Any, Self, TypeAlias

import cloudpickle
import gymnasium
import numpy as np
from numpy.typing import NDArray

from bzzz.bots import Bot, Pool
from bzzz.bots.command.bot import CommandBot
from bzzz.bots.entrants import Command, PythonClass
from bzzz.bots.failures import NoMove, checked_move
from bzzz.bots.importing import class_of, instance_of
from bzzz.bots.levels import Level
from bzzz.bots.registry import entrant_of
from bzzz.envs.v0.encoding import Encoding, Mask, Observation, RulesetSource
from bzzz.envs.v0.game_arrays import NOT_RESET, PoolSource
from bzzz.envs.v0.single import RENDER_FPS, RENDER_MODES, SingleGameEnv
from bzzz.game.errors import BzzzError, IllegalMove
from bzzz.locales import Phrase
from bzzz.rules.bounds import most_points
from bzzz.rules.rng import derive

_log = logging.getLogger("bzzz.envs")


Policy: TypeAlias = Callable[[Observation, Mask], Any]


class Opponent:
    """Wraps an opponent that was given as an object. `player` is a bot if it has `choose`, and else a policy."""

    def __init__(self, player: Any) -> None:
        if isinstance(player, type):
            raise ValueError(f"an opponent is an object, not a class: give {player.__name__}()")
        if not (_is_bot(player) or callable(player)):
            raise ValueError(f"an opponent is a name, a bot with choose(view, rng) or a policy, not {player!r}")
        self.player, self.rng = player, random.Random(0)

    @property
    def label(self) -> str:
        return type(self.player).__name__ if _is_bot(self.player) else "policy"

    def begin(self, seed: int) -> None:
        self.rng.seed(seed)

    def close(self) -> None:
        if isinstance(self.player, CommandBot):
            self.player.stop()


class NamedOpponent(Opponent):
    """Makes a new opponent for each game, as the arena does. Each is a copy of the first, so its files may go."""

    def __init__(self, name: str, entrant: PythonClass | Command) -> None:
        self._name, self._entrant = name, entrant
        super().__init__(self._made(None))
        self._first = _pickled(self.player)

    @property
    def label(self) -> str:
        return self._name

    def begin(self, seed: int) -> None:
        super().begin(seed)
        self.player = self._made(self._first)

    def _made(self, pickled: bytes | None) -> Any:
        if isinstance(self._entrant, Command):
            return CommandBot(self._entrant, self._name)
        if pickled is None:
            return instance_of(self._entrant, self._name)
        class_of(self._entrant)  # its module may lie in a folder that this process does not search yet
        return pickle.loads(pickled)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"player": _pickled(self.player)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.player = self._made(state["player"] or self._first)


def _pickled(bot: Bot) -> bytes | None:
    """Pickles a bot, or returns None for one that cannot be pickled. Its class can still make another."""
    try:
        return pickle.dumps(bot)
    except Exception:  # each library has its own way to refuse
        return None


def _is_bot(player: Bot | Policy) -> bool:
    return callable(getattr(player, "choose", None))


class GymEnv(SingleGameEnv, gymnasium.Env[Observation, np.int64]):
    """Seats one learner against `bots`: a name, a bot or a policy for all the other seats, or one for each.

    Gymnasium's tools step with actions that ignore the mask, so one that is masked forfeits rather than raises.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        players: int | None = None,
        ruleset: RulesetSource = None,
        render_mode: str | None = None,
        *,
        bots: str | Bot | Policy | Sequence[str | Bot | Policy] = "easy",
        seat: int = 0,
        reward: str = "win",
        pool: PoolSource = None,
    ) -> None:
        encoding, self.seat = Encoding(players, ruleset), operator.index(seat)
        if not 0 <= self.seat < encoding.players:
            raise ValueError(f"seat runs from 0 to {encoding.players - 1}, not {seat}")
        others = [other for other in range(encoding.players) if other != self.seat]
        # A network that is a sequence of layers is one policy.
        each = (
            bots
            if isinstance(bots, Sequence) and not (isinstance(bots, str) or callable(bots))
            else [bots] * len(others)
        )
        if len(each) != len(others):
            raise ValueError(f"bots is one opponent, or a list of {len(others)} for the other seats, not {bots!r}")
        known, levels, labels = None if pool is None else Pool.load(pool), {}, {}
        self._opponents: dict[int, Opponent] = {}
        for other, given in zip(others, each, strict=True):
            if not isinstance(given, str):
                self._opponents[other] = Opponent(given)
            elif isinstance(entrant := entrant_of(given, known), Level):
                levels[other], labels[other] = entrant, given
            else:
                self._opponents[other] = NamedOpponent(given.strip(), entrant)
        labels |= {other: opponent.label for other, opponent in self._opponents.items()}
        super().__init__(encoding, levels, labels, reward, render_mode)
        self.observation_space = self._observation_box()
        self.action_space = gymnasium.spaces.Discrete(len(encoding.actions))
        # Worse than any way to lose, so that giving up never pays.
        self._forfeit = -1.0 - (most_points(encoding.ruleset.numbers) if reward == "margin" else 1.0)
        self._playing = self._warned = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deals the game of `Game.new` with that seed, or goes on from `options["record"]`."""
        seed = None if seed is None else operator.index(seed)
        super().reset(seed=seed)
        self._deal(int(self.np_random.integers(1 << 62)) if seed is None else seed, options)
        self._playing = False
        for other, opponent in self._opponents.items():
            opponent.begin(derive(self._arrays.seed, other))
        self._play_opponents()
        if not self._playing:
            raise ValueError(f"the record's game ended before seat {self.seat} had a turn: take some moves off its end")
        return self._out.observation[0].copy(), self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise gymnasium.error.ResetNeeded(f"no game is in play: {NOT_RESET}")
        try:
            self._act(action)
        except IllegalMove as error:
            if not 0 <= action < len(self.encoding.actions):
                raise
            if not self._warned:
                _log.warning("%s A masked action forfeits the game: use action_masks(). Said only once.", error)
            self._playing, self._warned = False, True
            return self._end(self._forfeit, illegal_action=str(error))
        self._play_opponents()
        if not self._playing:
            return self._end(float(self._out.rewards[0, self.seat]), scores=self._out.scores[0].copy())
        return self._out.observation[0].copy(), 0.0, False, False, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns a flag for each action, which is true if it is legal now."""
        return np.asarray(self._out.action_mask[0] * self._playing, np.bool_)

    def close(self) -> None:
        """Ends the processes of opponents that are commands."""
        for opponent in self._opponents.values():
            opponent.close()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        memo[id(self)] = twin = object.__new__(type(self))
        twin.__setstate__(copy.deepcopy(vars(self), memo))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        _ByValue(file := io.BytesIO()).dump(self)
        return pickle.loads, (file.getvalue(),)

    def _play_opponents(self) -> None:
        """Plays until the learner must act or the game is over. If an opponent fails, no game is left in play."""
        self._playing, out = False, self._out
        while not out.terminated.item() and (seat := out.seat.item()) != self.seat:
            opponent = self._opponents[seat]
            try:
                if _is_bot(opponent.player):
                    view = self.game.view(seat)
                    actions = self.encoding.actions_for(view, checked_move(opponent.player, view, opponent.rng))
                else:
                    actions = [opponent.player(out.observation[0].copy(), out.action_mask[0].copy())]
                for action in actions:
                    self._act(action)
            except (NoMove, IllegalMove) as error:
                failed = Phrase("env.opponent_failed", name=opponent.label, seat=seat, cause=error.phrase)
                raise BzzzError("bot_failed", failed) from error
        self._playing = not out.terminated.item()

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks().astype(np.int8)}

    def _end(self, reward: float, **info: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        return self._arrays.observe(0, self.seat), reward, True, False, self._info() | info


class _ByValue(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles lambdas and local classes, even one that refers to the environment in which it plays."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, GymEnv):
            return object.__new__, (type(value),), vars(value)
        return super().reducer_override(value)
