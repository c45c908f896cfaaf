"""Provides the players that are programs. Importing this loads no Numba. docs/own-bots.md shows how to write one."""

from bzzz.bots.analysis import Analysis, analyse
from bzzz.bots.levels import NAMES
from bzzz.bots.pool import Pool
from bzzz.bots.registry import Bot, make_bot, warm_up
from bzzz.bots.views import make_view

__all__ = ["NAMES", "Analysis", "Bot", "Pool", "analyse", "make_bot", "make_view", "warm_up"]
