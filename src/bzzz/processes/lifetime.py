"""Ends a process, with all that it has started, when its parent has gone.

Each command's supervisor loads this module, so it imports little.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

import psutil

_NOT_STARTED = 127  # This is the shell's status for a program that cannot be run.
_POLL_SECONDS = 0.2


def end_with_parent(parent: int) -> None:
    """Makes this process end, and ask its descendants to, as soon as that process has gone, however it went."""

    def end() -> None:
        terminate_descendants(os.getpid())
        os._exit(1)

    _after_parent(parent, end)


def terminate_descendants(pid: int) -> None:
    """Asks all that a process has started to end. A supervisor that is asked first kills its command."""
    with suppress(psutil.Error):
        for descendant in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                descendant.terminate()


def supervise(parent: int, words: list[str]) -> NoReturn:
    """Runs a command on this process's standard streams, and exits with its status.

    The command and all that it started are killed when it exits, when the parent has gone, and on SIGTERM.
    """
    os._exit(_run(parent, words))


def _after_parent(parent: int, act: Callable[[], None]) -> None:
    def watch() -> None:
        if sys.platform == "win32":
            with suppress(psutil.NoSuchProcess):
                psutil.Process(parent).wait()
        else:
            # A pipe from the parent would not do, because its forks would keep that open.
            while os.getppid() == parent:
                time.sleep(_POLL_SECONDS)
        act()

    threading.Thread(target=watch, daemon=True).start()


def _start(words: list[str], **options: Any) -> subprocess.Popen[bytes]:
    try:
        child = subprocess.Popen(words, stdin=0, stdout=1, stderr=2, **options)
    except OSError as error:
        print(error, file=sys.stderr)
        sys.exit(_NOT_STARTED)
    # Only the command may hold these, so that the parent sees it close them.
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    return child


if sys.platform == "win32":
    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000

    def _run(parent: int, words: list[str]) -> int:
        """Runs the command in a job object, whose processes the system kills when this one ends."""
        kernel, handle = ctypes.WinDLL("kernel32", use_last_error=True), ctypes.c_void_p
        kernel.CreateJobObjectW.restype = handle
        job = handle(kernel.CreateJobObjectW(None, None))
        # This is a JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose flags follow two 64-bit limits.
        limits = (ctypes.c_uint32 * (36 if ctypes.sizeof(handle) == 8 else 28))(0, 0, 0, 0, _KILL_ON_JOB_CLOSE)
        if not (
            kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
            and kernel.AssignProcessToJobObject(job, handle(-1))
        ):
            raise ctypes.WinError(ctypes.get_last_error())
        _after_parent(parent, lambda: os._exit(1))
        return _start(words).wait()

else:
    _PR_SET_CHILD_SUBREAPER = 36

    def _run(parent: int, words: list[str]) -> int:
        """Runs the command in a process group. On Linux, an orphan that has left the group becomes our child."""
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        early: list[int] = []
        signal.signal(signal.SIGTERM, lambda number, _: early.append(number))
        child = _start(words, process_group=0)

        def kill(*_: object) -> None:
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
            child.kill()

        signal.signal(signal.SIGTERM, kill)
        if early:
            kill()
        _after_parent(parent, kill)
        status = child.wait()
        kill()
        while orphans := psutil.Process().children():
            for orphan in orphans:
                orphan.kill()
                os.waitpid(orphan.pid, 0)
        return status if status >= 0 else 128 - status
