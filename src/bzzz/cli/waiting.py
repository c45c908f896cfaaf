"""Saying why a first run takes long."""

import threading

from bzzz.bots import warm_up
from bzzz.cli.output import complain
from bzzz.locales import text

_PATIENCE = 4.0  # seconds: loading from the disk takes less


def make_ready(bot: str, language: str) -> None:
    """Compiles or loads a bot, and says so if that is slow."""
    notice = threading.Timer(_PATIENCE, complain, [text(language, "bot.compiling")])
    notice.start()
    try:
        warm_up(bot)
    finally:
        notice.cancel()
