"""A priority queue of jobs in front of some workers, which start when they are needed and end when they are idle."""

import asyncio
import heapq
import logging
import time
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar

from bzzz.game.errors import BzzzError, Refused
from bzzz.processes.worker import CHECK_SECONDS, Worker, stop_workers

T = TypeVar("T")

LONGEST_JOB = 300  # A job that takes more seconds than this, compiling apart, loses its worker.
IDLE_SECONDS = 300

_log = logging.getLogger(__name__)


@dataclass(order=True, slots=True)
class _Job:
    rank: int
    ticket: int
    kind: str = field(compare=False)
    call: tuple[Any, ...] = field(compare=False)
    outcome: asyncio.Future[Any] = field(compare=False)
    current_rank: Callable[[], int] = field(compare=False)
    on_compiling: Callable[[], None] = field(compare=False)


class JobQueue:
    """`limits` says how many workers each kind of job may take at once, so that no kind holds up another."""

    def __init__(self, niceness: int, limits: Mapping[str, int], most_workers: int | None = None) -> None:
        self._niceness, self._limits, self._most_workers = niceness, limits, most_workers or sum(limits.values())
        self._waiting: dict[str, list[_Job]] = {kind: [] for kind in limits}  # Each list is a heap.
        self._running: dict[Worker, _Job] = {}
        self._taken = Counter[str]()
        self._idle: dict[Worker, tuple[str, float]] = {}  # These are its last job's kind, and when that ended.
        self._tickets = count()
        self._supervisor: asyncio.Task[None] | None = None
        self._stopped = False

    async def run(
        self,
        kind: str,
        function: Callable[..., T],
        *arguments: Any,
        rank: Callable[[], int] = lambda: 0,
        on_compiling: Callable[[], None] = lambda: None,
    ) -> T:
        """Returns what the function returns in a worker. Any failure but a `BzzzError` is logged and refused.

        Lower ranks go first, and a job's rank may change while it waits. `on_compiling` is called again and again
        while a job of its kind compiles.
        """
        if self._stopped:
            raise Refused("worker_failed")
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        job = _Job(rank(), next(self._tickets), kind, (function, *arguments), outcome, rank, on_compiling)
        heapq.heappush(self._waiting[kind], job)
        if not self._supervisor:
            self._supervisor = asyncio.create_task(self._supervise())
        self._start_jobs()
        return await outcome

    async def stop(self) -> None:
        """Cancels every job, and ends every worker."""
        self._stopped = True
        for job in self._jobs():
            job.outcome.cancel()
        if self._supervisor:
            await asyncio.shield(self._supervisor)

    def _jobs(self) -> list[_Job]:
        return [*self._running.values(), *(job for jobs in self._waiting.values() for job in jobs)]

    def _start_jobs(self) -> None:
        while len(self._running) < self._most_workers:
            ready = [jobs[0] for kind, jobs in self._waiting.items() if jobs and self._taken[kind] < self._limits[kind]]
            if not ready:
                return
            job = heapq.heappop(self._waiting[min(ready).kind])
            if not job.outcome.done():
                self._start(job, self._worker_for(job.kind))

    def _worker_for(self, kind: str) -> Worker:
        """Takes an idle worker, and prefers one that has done this kind of job and so has loaded what it needs."""
        alive = [worker for worker in reversed(self._idle) if worker.alive]
        if not alive:
            return Worker(self._niceness)
        worker = max(alive, key=lambda worker: self._idle[worker][0] == kind)
        del self._idle[worker]
        return worker

    def _start(self, job: _Job, worker: Worker) -> None:
        self._running[worker] = job
        self._taken[job.kind] += 1
        loop, future = job.outcome.get_loop(), worker.submit(*job.call, seconds=LONGEST_JOB)
        future.add_done_callback(lambda done: loop.call_soon_threadsafe(self._finish, worker, done))

    def _finish(self, worker: Worker, future: Future[Any]) -> None:
        job = self._running.pop(worker)
        self._taken[job.kind] -= 1
        self._idle[worker] = job.kind, time.monotonic()
        if not job.outcome.done():
            try:
                job.outcome.set_result(worker.result(future))
            except BzzzError as error:
                job.outcome.set_exception(error)
            except BaseException as error:  # A job may even raise SystemExit.
                _log.error("A worker failed: %s", getattr(error, "traceback", error))
                job.outcome.set_exception(Refused("worker_failed"))
        self._start_jobs()

    async def _supervise(self) -> None:
        """Ranks the waiting jobs again, reports compiling, and ends dead, late and idle workers, until none is left."""
        try:
            while (self._running or self._idle) and not self._stopped:
                await asyncio.sleep(CHECK_SECONDS)
                compiling = {job.kind for worker, job in self._running.items() if worker.compiling}
                for job in self._jobs():
                    if not job.outcome.done():
                        job.rank = job.current_rank()
                        if job.kind in compiling:
                            job.on_compiling()
                for jobs in self._waiting.values():
                    heapq.heapify(jobs)
                if spent := self._take_spent_workers():
                    await asyncio.to_thread(stop_workers, spent)
        finally:
            self._supervisor = None
            if left := [*self._running, *self._idle]:
                await asyncio.to_thread(stop_workers, left)

    def _take_spent_workers(self) -> list[Worker]:
        oldest = time.monotonic() - IDLE_SECONDS
        idle = [worker for worker, (_, since) in self._idle.items() if since < oldest or not worker.alive]
        for worker in idle:
            del self._idle[worker]
        lost = [worker for worker in self._running if not worker.alive or worker.is_overdue()]
        for worker in lost:
            worker.kill()  # It must get no other job, even if it finishes this one now.
        return idle + lost
