"""Defines the PettingZoo environment."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from bzzz.envs.v0.encoding import Encoding, RulesetSource
from bzzz.envs.v0.game_arrays import NOT_RESET
from bzzz.envs.v0.single import RENDER_FPS, RENDER_MODES, SingleGameEnv

_SET_BY_RESET = ("agents", "agent_selection", "rewards", "terminations", "truncations", "infos", "_mover")


class AgentObservation(dict[str, NDArray[Any]]):
    """This dictionary holds `observation` and `action_mask`."""

    @property
    def shape(self) -> tuple[int, ...]:
        # PettingZoo's `bombardment_test` asks even a dictionary for its shape.
        return self["observation"].shape


class AecEnv(SingleGameEnv, AECEnv):  # type: ignore[misc]
    """An agent is selected once for each action of its move. An illegal action raises `IllegalMove`."""

    metadata: ClassVar = {
        "name": "bzzz_v0",
        "render_modes": RENDER_MODES,
        "render_fps": RENDER_FPS,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        players: int | None = None,
        ruleset: RulesetSource = None,
        render_mode: str | None = None,
        *,
        reward: str = "win",
    ) -> None:
        super().__init__(Encoding(players, ruleset), {}, {}, reward, render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(self.encoding.players)]
        actions = len(self.encoding.actions)
        self.action_spaces: dict[str, spaces.Discrete[np.int64]] = {
            agent: spaces.Discrete(actions) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(observation=self._observation_box(), action_mask=spaces.Box(0, 1, (actions,), np.int8))
            for agent in self.possible_agents
        }
        high = np.tile(self.encoding.high, self.encoding.players)
        self.state_space = spaces.Box(np.zeros_like(high), high, dtype=np.float32)

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deals the game of `Game.new` with that seed, or goes on from `options["record"]`."""
        self._deal(seed, options)
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._out.seat.item()]
        self._mover: str | None = self.agent_selection

    def observe(self, agent: str) -> AgentObservation:
        out = self._out
        if agent == self._mover:
            return AgentObservation(observation=out.observation[0].copy(), action_mask=out.action_mask[0].copy())
        if agent not in self.possible_agents:
            raise ValueError(f"there is no agent {agent!r}; there are: {', '.join(self.possible_agents)}")
        observation = self._arrays.observe(0, self.possible_agents.index(agent))
        return AgentObservation(observation=observation, action_mask=np.zeros_like(out.action_mask[0]))

    def state(self) -> NDArray[np.float32]:
        """Joins all the agents' observations. The result shows closed fists, so it is for a critic, not an agent."""
        if not self._arrays.started:
            raise RuntimeError(NOT_RESET)
        return np.concatenate([self._arrays.observe(0, seat) for seat in range(self.encoding.players)])

    def step(self, action: Any) -> None:
        if not self.agents:
            raise RuntimeError(f"the game is over: {NOT_RESET}")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._act(action)
        if self._out.terminated.item():
            self._finish()
        else:
            self.agent_selection = self._mover = self.possible_agents[self._out.seat.item()]

    def _finish(self) -> None:
        self.rewards = dict(zip(self.agents, self._out.rewards[0].tolist(), strict=True))
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, True)
        self.infos = {agent: {"score": int(self._out.scores[0, seat])} for seat, agent in enumerate(self.agents)}
        self.agent_selection, self._mover = self.agents[0], None

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(NOT_RESET if name in _SET_BY_RESET else f"bzzz_v0 has no attribute {name!r}")
