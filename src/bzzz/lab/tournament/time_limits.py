"""Holds an entrant that is a Python class to the limits that bind a command. It runs in a worker process."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from bzzz import BzzzError, View
from bzzz.bots.command.process import MOST_LOGGED
from bzzz.bots.entrants import Entrant, PythonClass
from bzzz.bots.failures import no_move
from bzzz.bots.importing import instance_of
from bzzz.locales import Phrase
from bzzz.processes.worker import time_limit


def limited(entrant: Entrant, name: str, number: int) -> Entrant:
    """Returns the entrant under its time limits, whose labels are `number` for a move and `-number` for starting."""
    if not isinstance(entrant, PythonClass):
        return entrant
    arguments = {"entrant": entrant, "name": name, "number": number}
    return PythonClass(f"{__name__}:{LimitedBot.__name__}", entrant.folder, arguments)


class LimitedBot:
    """Stands in front of a user's bot, which it makes at its first move."""

    def __init__(self, entrant: PythonClass, name: str, number: int) -> None:
        self._entrant, self._name, self._number = entrant, name, number
        self._bot: Any = None

    def choose(self, view: View, rng: random.Random) -> Any:
        if self._bot is None:
            try:
                with time_limit(self._entrant.start_seconds, -self._number), _output().limit():
                    self._bot = instance_of(self._entrant, self._name)
            except BzzzError as error:
                raise no_move(error.phrase) from None
        with time_limit(self._entrant.seconds, self._number), _output().limit():
            return self._bot.choose(view, rng)


class _Output:
    """Takes the place of standard output and standard error, and counts what is printed."""

    def __init__(self) -> None:
        self._stream, self._written = sys.stderr, 0

    @contextmanager
    def limit(self) -> Iterator[None]:
        """Raises `NoMove` if the block prints too much, even if the bot ignores that when it prints."""
        self._written = 0
        yield
        self.write("")

    def write(self, text: str) -> int:
        self._written += len(text)
        if self._written > MOST_LOGGED:
            raise no_move(Phrase("bot.long_log", megabytes=MOST_LOGGED // 2**20))
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@cache
def _output() -> _Output:
    output = sys.stdout = sys.stderr = _Output()
    return output
