"""The terminal while games are played: a progress bar on the error stream, and Ctrl-C."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from bzzz.game.formats.spelling import printable
from bzzz.interrupts import interrupt
from bzzz.locales import text

Show: TypeAlias = Callable[[int, int, Sequence[str]], None]
"""Takes the games played, their total, and any lines of news."""

_SLOW_START = 4.0


@contextmanager
def interruption() -> Iterator[threading.Event]:
    """Ctrl-C sets the event, so that the study stops between batches. A second one stops it at once."""
    asked = threading.Event()

    def notice(*_: object) -> None:
        asked.set()
        signal.signal(signal.SIGINT, interrupt)

    before = signal.signal(signal.SIGINT, notice)
    try:
        yield asked
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def progress_bar(language: str, on_cluster: bool) -> Iterator[Show]:
    """It says why, if the first game is long in coming."""
    began, waiting = time.monotonic(), "lab.waiting.cluster" if on_cluster else "lab.waiting"

    def slow(games: int) -> list[str]:
        return [text(language, waiting)] if not games and time.monotonic() - began > _SLOW_START else []

    with _bar(language) if sys.stderr.isatty() else _log() as show:
        yield lambda games, total, news: show(games, total, news or slow(games))


@contextmanager
def _log() -> Iterator[Show]:
    """Where nothing can be redrawn, news is printed when it changes."""
    said: Sequence[str] = ()

    def show(_games: int, _total: int, news: Sequence[str]) -> None:
        nonlocal said
        if news and news != said:
            print(*map(printable, news), sep="\n", file=sys.stderr, flush=True)
            said = news

    yield show


@contextmanager
def _bar(language: str) -> Iterator[Show]:
    from rich.console import Console, Group
    from rich.live import Live
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
    from rich.text import Text

    console = Console(stderr=True)
    bar = Progress(text(language, "lab.progress"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    task = bar.add_task("")
    with Live(bar, console=console, transient=True, redirect_stdout=False) as live:

        def show(games: int, total: int, news: Sequence[str]) -> None:
            bar.update(task, completed=games, total=total)
            live.update(Group(*(Text(printable(line)) for line in news), bar))

        yield show
