"""Players that are programs. Importing this loads no Numba. docs/bots.md shows how to write one."""

from bzzz.bots.registry import INSTANT, NAMES, Bot, make_bot, warm_up

__all__ = ["INSTANT", "NAMES", "Bot", "make_bot", "warm_up"]
