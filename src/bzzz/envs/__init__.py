"""Holds the research environments `bzzz_v0` and `openspiel`, which docs/research.md describes."""

from bzzz.extras import require_extra

require_extra("research", "gymnasium", "pettingzoo")

import gymnasium  # noqa: E402
import pettingzoo  # noqa: E402

pettingzoo.register("aec", "bzzz-v0", "bzzz.envs.bzzz_v0:env")
gymnasium.register("bzzz-v0", "bzzz.envs.bzzz_v0:gym_env")
