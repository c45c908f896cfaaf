"""Runs a command, and ends it with all that it started once it exits or our parent lets go, however that happens.

It is a script, run with no site packages: `supervisor.py LIFELINE PROGRAM ARGUMENT...`. LIFELINE is a pipe that the
parent holds open or, on Windows, the parent's process id. The command inherits the standard streams.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

NOT_STARTED = 127


def _start(words: list[str], **options: Any) -> subprocess.Popen[bytes]:
    try:
        child = subprocess.Popen(words, stdin=0, stdout=1, stderr=2, **options)
    except OSError as error:
        print(error, file=sys.stderr)
        sys.exit(NOT_STARTED)
    # Only the command may hold these, so that the parent sees it close them.
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    return child


if sys.platform == "win32":
    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE, _SYNCHRONIZE, _FOREVER = 9, 0x2000, 0x100000, -1

    def supervise(lifeline: int, words: list[str]) -> int:
        """All descendants are in a job, which the system ends when this process does."""
        kernel, handle = ctypes.WinDLL("kernel32", use_last_error=True), ctypes.c_void_p
        kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = handle
        job = handle(kernel.CreateJobObjectW(None, None))
        parent = handle(kernel.OpenProcess(_SYNCHRONIZE, False, lifeline))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose flags follow two 64-bit limits.
        limits = (ctypes.c_uint32 * (36 if ctypes.sizeof(handle) == 8 else 28))(0, 0, 0, 0, _KILL_ON_JOB_CLOSE)
        if not (
            parent
            and kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
            and kernel.AssignProcessToJobObject(job, handle(-1))
        ):
            raise ctypes.WinError(ctypes.get_last_error())

        def watch() -> None:
            kernel.WaitForSingleObject(parent, _FOREVER)
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()
        return _start(words).wait()

else:
    _PR_SET_CHILD_SUBREAPER = 36

    def supervise(lifeline: int, words: list[str]) -> int:
        """The command leads a process group. On Linux, whatever leaves the group becomes our child when orphaned."""
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        child = _start(words, process_group=0)

        def stop(*_: object) -> None:
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
            child.kill()

        signal.signal(signal.SIGTERM, stop)
        threading.Thread(target=lambda: stop(os.read(lifeline, 1)), daemon=True).start()
        status = child.wait()
        stop()
        while orphans := _children():
            for orphan in orphans:
                os.kill(orphan, signal.SIGKILL)
            for orphan in orphans:
                os.waitpid(orphan, 0)
        return status if status >= 0 else 128 - status

    def _children() -> list[int]:
        found = []
        for name in filter(str.isdecimal, os.listdir("/proc") if sys.platform == "linux" else ()):  # noqa: PTH208
            with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as stat:  # noqa: PTH123
                if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                    found.append(int(name))
        return found


if __name__ == "__main__":
    os._exit(supervise(int(sys.argv[1]), sys.argv[2:]))
