"""The Gymnasium environment: one learner, and built-in bots in the other seats."""

import logging
import operator
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from bzzz.envs.v0.encoding import Encoding, Observation, RulesetSource
from bzzz.envs.v0.game_arrays import NOT_RESET
from bzzz.envs.v0.single import RENDER_FPS, RENDER_MODES, SingleGameEnv
from bzzz.game.errors import IllegalMove
from bzzz.rules.bounds import most_points

_log = logging.getLogger("bzzz.envs")


class GymEnv(SingleGameEnv, gymnasium.Env[Observation, np.int64]):
    """`bots` is one name for all the other seats, or one for each of them.

    Gymnasium's tools step with actions that ignore the mask, so one that is masked forfeits rather than raises.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        players: int | None = None,
        ruleset: RulesetSource = None,
        render_mode: str | None = None,
        *,
        bots: str | Sequence[str] = "easy",
        seat: int = 0,
        reward: str = "win",
    ) -> None:
        encoding, self.seat = Encoding(players, ruleset), operator.index(seat)
        if not 0 <= self.seat < encoding.players:
            raise ValueError(f"seat runs from 0 to {encoding.players - 1}, not {seat}")
        others = [other for other in range(encoding.players) if other != self.seat]
        names = [bots] * len(others) if isinstance(bots, str) else bots
        if not isinstance(names, Sequence) or len(names) != len(others):
            raise ValueError(f"bots is one name, or a list of {len(others)} for the other seats, not {bots!r}")
        super().__init__(encoding, dict(zip(others, names, strict=True)), reward, render_mode)
        self.observation_space = self._observation_box()
        self.action_space = gymnasium.spaces.Discrete(len(encoding.actions))
        # Worse than any way to lose, so that giving up never pays.
        self._forfeit = -1.0 - (most_points(encoding.ruleset.numbers) if reward == "margin" else 1.0)
        self._playing = self._warned = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deals the game of `Game.new` with that seed. `options` is ignored."""
        seed = None if seed is None else operator.index(seed)
        super().reset(seed=seed)
        self._deal(int(self.np_random.integers(1 << 62)) if seed is None else seed)
        self._playing = True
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
        if self._out.terminated.item():
            self._playing = False
            return self._end(float(self._out.rewards[0, self.seat]), scores=self._out.scores[0].copy())
        return self._out.observation[0].copy(), 0.0, False, False, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        return np.asarray(self._out.action_mask[0] * self._playing, np.bool_)

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks().astype(np.int8)}

    def _end(self, reward: float, **info: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        return self._arrays.observe(0, self.seat), reward, True, False, self._info() | info
