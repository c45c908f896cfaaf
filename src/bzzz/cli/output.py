"""Prints to standard output and standard error, escaping control characters in users' names."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from bzzz.files import ProtectedFile
from bzzz.game.formats.spelling import printable
from bzzz.locales import Phrase, system_error


def print_line(line: str = "") -> None:
    print(printable(line))


def print_error(message: str) -> None:
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def explain(error: OSError) -> Phrase:
    """Returns why a file could not be read or written."""
    return Phrase("cli.protected") if isinstance(error, ProtectedFile) else system_error(error)


@contextmanager
def running_bots() -> Iterator[None]:
    """Sends what a Python bot prints to standard error, even if its thread runs on after Ctrl-C."""
    stdout, sys.stdout = sys.stdout, sys.stderr
    try:
        yield
    finally:
        sys.stdout = _OneThreadsStream(stdout)


class _OneThreadsStream:
    def __init__(self, stream: TextIO) -> None:
        self._stream, self._thread = stream, threading.current_thread()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream if threading.current_thread() is self._thread else sys.stderr, name)
