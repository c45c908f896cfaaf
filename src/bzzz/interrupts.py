"""Handles Ctrl-C, also where Python cannot raise it cleanly: in an import, in the compiler and in compiled code.

The command loads this before anything else, so it imports little.
"""

from __future__ import annotations

import os
import signal
import sys
from _thread import RLock
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

INTERRUPTED = 130  # This is the shell's status for Ctrl-C.
_GRACE = 0.5  # The main thread has so many seconds to stop by itself.
# These turn a KeyboardInterrupt into another error, or print it and go on.
_FRAGILE = ("importlib", "_frozen_importlib", "numba", "llvmlite")

_finishers: list[Callable[[], int]] = []
_exiting = RLock()


def handle_interrupts() -> None:
    """Takes charge of Ctrl-C for the rest of the process. A Ctrl-C that the caller chose to ignore stays ignored."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    report = sys.unraisablehook
    sys.unraisablehook = lambda lost: exit_now() if lost.exc_type is KeyboardInterrupt else report(lost)


def interrupt(_number: int, frame: FrameType | None) -> None:
    """Handles the signal: it raises KeyboardInterrupt where that is safe, and otherwise ends the process."""
    while frame:
        if str(frame.f_globals.get("__name__")).partition(".")[0] in _FRAGILE:
            exit_now()
        frame = frame.f_back
    raise KeyboardInterrupt


def exit_now() -> None:
    """Ends the process at once. Python's own exit would wait for threads that are deep in a game or the compiler."""
    status = INTERRUPTED
    with _exiting:
        try:
            if _finishers:
                status = _finishers.pop()()
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            os._exit(status)


@contextmanager
def interruptible(finish: Callable[[], int] = lambda: INTERRUPTED) -> Iterator[None]:
    """Lets Ctrl-C stop a block that runs compiled code in the main thread, where no signal handler can run.

    If the block cannot be left in time, `finish` is called, perhaps in another thread, and gives the exit status.
    """
    import socket
    import threading

    receiver, sender = socket.socketpair()
    left = threading.Event()

    def watch() -> None:
        with receiver, suppress(OSError):
            while number := receiver.recv(1):
                if signal.getsignal(number[0]) is interrupt and not left.wait(_GRACE):
                    with _exiting:
                        if not left.is_set():
                            exit_now()

    sender.setblocking(False)
    threading.Thread(target=watch, daemon=True).start()
    before = signal.set_wakeup_fd(sender.fileno())
    _finishers.append(finish)
    try:
        yield
    finally:
        with _exiting:
            left.set()
            _finishers.pop()
        signal.set_wakeup_fd(before)
        sender.close()
