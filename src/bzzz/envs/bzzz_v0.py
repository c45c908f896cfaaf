"""Offers BZZZ for reinforcement learning. This version's default ruleset, actions and observations never change."""

from bzzz.envs.v0.aec import AecEnv
from bzzz.envs.v0.batch import BatchEnv
from bzzz.envs.v0.encoding import Encoding
from bzzz.envs.v0.game_arrays import Step
from bzzz.envs.v0.gym import GymEnv
from bzzz.envs.v0.sampler import sample_actions

# The environment makes its own checks, so the `env` and `raw_env` of PettingZoo's convention are one.
env = raw_env = AecEnv
gym_env = GymEnv
batch_env = BatchEnv

__all__ = ["Encoding", "Step", "batch_env", "env", "gym_env", "raw_env", "sample_actions"]
