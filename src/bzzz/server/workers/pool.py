"""A queue of jobs, and the processes that work through it. A process starts when it is first needed."""

import asyncio
import logging
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count, repeat
from typing import Any, TypeVar

from bzzz.game.errors import Refused
from bzzz.server.workers import worker

T = TypeVar("T")

# Seconds without a reply after which a job is given up, and its process ended.
LONGEST_JOB = 300
LONGEST_COMPILING = 1800
# Ranks change while jobs wait, but asking every job before every start would swamp a long queue.
_RANK_EVERY = 0.25

# Ctrl-C is for the server, also while a worker imports. In a session of its own, Linux would ignore its niceness.
_START = f"import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); import {worker.__name__} as w; w.main()"

_log = logging.getLogger(__name__)


@dataclass(order=True)
class _Job:
    rank: tuple[int, int]
    message: bytes = field(compare=False)
    outcome: asyncio.Future[Any] = field(compare=False)
    on_compiling: Callable[[], None] = field(compare=False)
    on_progress: Callable[[Any], None] = field(compare=False)
    current_rank: Callable[[], int] = field(compare=False)
    limits: Sequence[float] = field(compare=False)


class ProcessPool:
    def __init__(self, niceness: int, compiles: bool = False, most_workers: int = 1) -> None:
        self._niceness, self._compiles, self._most_workers = niceness, compiles, most_workers
        self._queue: asyncio.PriorityQueue[_Job] = asyncio.PriorityQueue()
        self._tickets = count()
        self._jobs: dict[int, _Job] = {}
        self._workers: list[asyncio.Task[None]] = []
        self._compiling = 0
        self._ranked_at = float("-inf")

    async def run(
        self,
        function: Callable[..., T],
        *arguments: Any,
        rank: Callable[[], int] = lambda: 0,
        on_compiling: Callable[[], None] = lambda: None,
        on_progress: Callable[[Any], None] = lambda item: None,
        limits: Sequence[float] = (),
    ) -> T:
        """Lower ranks go first. `on_compiling` is called if the job comes to wait for the compiler.

        A function that gives a generator has each item passed to `on_progress`, and no result. `limits` are the seconds
        that its first replies may each take.
        """
        ticket, outcome = next(self._tickets), asyncio.get_running_loop().create_future()
        message = worker.framed((function, arguments))
        job = self._jobs[ticket] = _Job((rank(), ticket), message, outcome, on_compiling, on_progress, rank, limits)
        self._queue.put_nowait(job)
        if self._compiling:
            on_compiling()  # a second process would only compile the same again
        elif len(self._workers) < min(len(self._jobs), self._most_workers):
            self._workers.append(asyncio.create_task(self._work()))
        try:
            result: T = await outcome
            return result
        finally:
            del self._jobs[ticket]

    @property
    def compiling(self) -> bool:
        """Whether a job that came now would wait for the compiler."""
        return bool(self._compiling)

    async def stop(self) -> None:
        for task in self._workers:
            task.cancel()
        await asyncio.gather(*self._workers, return_exceptions=True)

    async def _work(self) -> None:
        process = None
        try:
            while True:
                self._rank_again()
                job = await self._queue.get()
                if job.outcome.done():
                    continue
                try:
                    if process is None or process.returncode is not None:
                        process = await self._start()
                    kind, value = await self._ask(process, job)
                except Exception as error:  # it has died, or taken too long
                    kind, value = "failed", repr(error)
                    await _end(process)
                _finish(job, kind, value)
        finally:
            await _end(process)

    def _rank_again(self) -> None:
        if time.monotonic() - self._ranked_at > _RANK_EVERY:
            self._ranked_at = time.monotonic()
            for job in [self._queue.get_nowait() for _ in range(self._queue.qsize())]:
                job.rank = job.current_rank(), job.rank[1]
                self._queue.put_nowait(job)

    async def _start(self) -> asyncio.subprocess.Process:
        command = [sys.executable, "-P", "-c", _START, *(["--compiles"] if self._compiles else [])]
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        if sys.platform == "win32":
            # In a group of its own, Ctrl-C cannot reach it even while it starts.
            flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
            return await asyncio.create_subprocess_exec(*command, **pipes, creationflags=flags)
        process = await asyncio.create_subprocess_exec(*command, **pipes)
        os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + self._niceness)
        return process

    async def _ask(self, process: asyncio.subprocess.Process, job: _Job) -> tuple[str, Any]:
        assert process.stdin and process.stdout
        process.stdin.write(job.message)
        kind, value = await _reply(process.stdout, job, chain(job.limits, repeat(LONGEST_JOB)))
        if kind != "compiling":
            return kind, value
        self._compiling += 1
        try:
            for waiting in self._jobs.values():
                waiting.on_compiling()
            return await _reply(process.stdout, job, repeat(LONGEST_COMPILING))
        finally:
            self._compiling -= 1


async def _reply(source: asyncio.StreamReader, job: _Job, limits: Iterator[float]) -> tuple[str, Any]:
    """The next that is not progress."""
    while True:
        async with asyncio.timeout(next(limits)):
            (length,) = worker.LENGTH.unpack(await source.readexactly(worker.LENGTH.size))
            kind, value = pickle.loads(await source.readexactly(length))
        if kind != "progress":
            return kind, value
        job.on_progress(value)


def _finish(job: _Job, kind: str, value: Any) -> None:
    if kind == "failed":
        _log.error("A worker failed: %s", value)
    if job.outcome.done():
        return
    if kind == "done":
        job.outcome.set_result(value)
    else:
        job.outcome.set_exception(value if kind == "refused" else Refused("worker_failed"))


async def _end(process: asyncio.subprocess.Process | None) -> None:
    if process:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
