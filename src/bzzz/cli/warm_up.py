"""Compiles a bot before a command uses it, with a notice if that is slow."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from bzzz.bots import Pool, warm_up
from bzzz.bots.registry import level_of
from bzzz.cli.output import print_error
from bzzz.locales import text

_NOTICE_SECONDS = 4.0  # loading from the cache takes less


def warm_up_with_notice(bot: str, language: str, pool: Pool | None = None) -> None:
    """Compiles or loads a bot, and says so if that is slow."""
    if level_of(bot, pool):
        with compile_notice(language):
            warm_up(bot, pool)


@contextmanager
def compile_notice(language: str) -> Iterator[None]:
    notice = threading.Timer(_NOTICE_SECONDS, print_error, [text(language, "bot.compiling")])
    notice.start()
    try:
        yield
    finally:
        notice.cancel()
