"""The Gymnasium environment: one learner, and bots or policies in the other seats."""

import copy
import io
import logging
import operator
import pickle
from collections.abc import Sequence
from typing import Any, Self

import cloudpickle
import gymnasium
import numpy as np
from numpy.typing import NDArray

from bzzz.bots import Bot, Pool
from bzzz.bots.failures import NoMove, checked_move
from bzzz.bots.levels import Level
from bzzz.bots.registry import entrant_of
from bzzz.envs.v0.encoding import Encoding, Observation, RulesetSource
from bzzz.envs.v0.game_arrays import NOT_RESET
from bzzz.envs.v0.opponents import NamedOpponent, Opponent, Policy, PoolSource, is_bot
from bzzz.envs.v0.single import RENDER_FPS, RENDER_MODES, SingleGameEnv
from bzzz.game.errors import BzzzError, IllegalMove
from bzzz.locales import Phrase
from bzzz.rules.bounds import most_points
from bzzz.rules.rng import derive

_log = logging.getLogger("bzzz.envs")


class GymEnv(SingleGameEnv, gymnasium.Env[Observation, np.int64]):
    """`bots` is one opponent for all the other seats, or one for each of them: a name, a bot or a policy.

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
        """Which actions are legal now."""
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
        """Until the learner must act or the game is over. If an opponent fails, no game is left in play."""
        self._playing, out = False, self._out
        while not out.terminated.item() and (seat := out.seat.item()) != self.seat:
            opponent = self._opponents[seat]
            try:
                if is_bot(opponent.player):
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
