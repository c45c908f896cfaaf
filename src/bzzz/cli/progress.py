"""Shows the lab's progress on standard error, and lets Ctrl-C stop it cleanly."""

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

ShowProgress: TypeAlias = Callable[[int, int, Sequence[str]], None]
"""This function takes the games played, their total, and any interim findings."""

_SLOW_START_SECONDS = 4.0


@contextmanager
def deferred_ctrl_c() -> Iterator[threading.Event]:
    """Yields an event that Ctrl-C sets, so that a study stops between batches. A second Ctrl-C stops it at once."""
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
def progress_bar(language: str, on_cluster: bool) -> Iterator[ShowProgress]:
    """Yields a function that shows the progress. If the first game is slow to finish, it explains the wait."""
    began, waiting = time.monotonic(), "lab.waiting.cluster" if on_cluster else "lab.waiting"

    def slow(games: int) -> list[str]:
        return [text(language, waiting)] if not games and time.monotonic() - began > _SLOW_START_SECONDS else []

    with _bar(language) if sys.stderr.isatty() else _log() as show:
        yield lambda games, total, interim_findings: show(games, total, interim_findings or slow(games))


@contextmanager
def _log() -> Iterator[ShowProgress]:
    """Prints the interim findings whenever they change, for output that is not a terminal."""
    said: Sequence[str] = ()

    def show(_games: int, _total: int, interim_findings: Sequence[str]) -> None:
        nonlocal said
        if interim_findings and interim_findings != said:
            print(*map(printable, interim_findings), sep="\n", file=sys.stderr, flush=True)
            said = interim_findings

    yield show


@contextmanager
def _bar(language: str) -> Iterator[ShowProgress]:
    from rich.console import Console, Group
    from rich.live import Live
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
    from rich.text import Text

    console = Console(stderr=True)
    bar = Progress(text(language, "lab.progress"), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    task = bar.add_task("")
    with Live(bar, console=console, transient=True, redirect_stdout=False) as live:

        def show(games: int, total: int, interim_findings: Sequence[str]) -> None:
            bar.update(task, completed=games, total=total)
            live.update(Group(*(Text(printable(line)) for line in interim_findings), bar))

        yield show
