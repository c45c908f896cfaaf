"""A process that does one job at a time. Jobs come pickled from its parent, each after its length.

It replies `compiling` at most once, `progress` for each item of a job that is a generator, and then `done`, `refused`
or `failed`.
"""

import os
import pickle
import queue
import struct
import sys
import threading
import traceback
from collections.abc import Callable, Generator
from typing import Any, BinaryIO

from bzzz import BzzzError

LENGTH = struct.Struct("!I")


def framed(message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(data)) + data


def _listen(source: BinaryIO, jobs: queue.SimpleQueue[bytes]) -> None:
    while len(length := source.read(LENGTH.size)) == LENGTH.size:
        jobs.put(source.read(*LENGTH.unpack(length)))
    os._exit(0)  # the server has gone, however it ended and whatever this process is in the middle of


def _on_compiling(tell: Callable[[], None]) -> None:
    from numba.core import event

    methods = {"on_start": lambda self, event: tell(), "on_end": lambda self, event: None}
    event.register("numba:run_pass", type("Listener", (event.Listener,), methods)())


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # On Windows, NumPy never loads while a thread waits on standard input: https://github.com/numpy/numpy/issues/24290
    source = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    null = os.open(os.devnull, os.O_RDONLY)
    os.dup2(null, sys.stdin.fileno())
    os.close(null)
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(source, jobs), daemon=True).start()
    said_compiling = False
    writing = threading.Lock()  # a job may compile in several threads

    def report_compiling() -> None:
        nonlocal said_compiling
        if not said_compiling:
            said_compiling = True
            reply("compiling")

    def reply(kind: str, value: Any = None) -> None:
        with writing:
            try:
                replies.write(framed((kind, value)))
                replies.flush()
            except OSError:  # on Windows a broken pipe is EINVAL
                os._exit(0)

    if "--compiles" in sys.argv:
        _on_compiling(report_compiling)
    while True:
        job = jobs.get()
        said_compiling = False
        try:
            function, arguments = pickle.loads(job)
            result = function(*arguments)
            if isinstance(result, Generator):
                for progress in result:
                    reply("progress", progress)
                result = None
            reply("done", result)
        except BzzzError as error:
            reply("refused", error)
        except Exception:
            reply("failed", traceback.format_exc())
