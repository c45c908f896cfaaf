"""Worker processes, which run one Python function at a time under a time limit."""

import ctypes
import math
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, wait
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.context import SpawnProcess
from types import ModuleType
from typing import Any, TypeVar

import pebble
import psutil

from bzzz.processes.lifetime import end_with_parent, terminate_descendants

T = TypeVar("T")

CHECK_SECONDS = 0.2  # Whoever waits for a worker asks this often whether it is overdue.

_starting = threading.Lock()


class WorkerLost(Exception):
    """A worker died, or was killed for being `late`. `label` is that of the `time_limit` that it was in, or 0."""

    def __init__(self, late: bool, label: int, status: int | None) -> None:
        super().__init__(late, label, status)
        self.late, self.label, self.status = late, label, status

    def __str__(self) -> str:
        return "it passed its time limit" if self.late else f"its process ended with the status {self.status}"


class _Clock(ctypes.Structure):
    """The memory that a worker shares with its parent, which can read it even after a crash."""

    _fields_ = (
        ("restarts", ctypes.c_int64),
        ("seconds", ctypes.c_double),
        ("label", ctypes.c_int64),
        ("compiling", ctypes.c_bool),
    )

    def restart(self, seconds: float, label: int) -> None:
        self.restarts += 1
        self.seconds, self.label = seconds, label


_own_clock = _Clock()


@contextmanager
def time_limit(seconds: float, label: int = 0) -> Iterator[None]:
    """Has this worker killed if the block takes longer. The count starts again whenever Numba compiles."""
    before = _own_clock.seconds, _own_clock.label
    _own_clock.restart(seconds, label)
    try:
        yield
    finally:
        _own_clock.restart(*before)


class Worker:
    """One process, which starts with its first job. It has an executor to itself, so its death harms no other's job."""

    def __init__(self, niceness: int = 0) -> None:
        self._clock = multiprocessing.RawValue(_Clock)
        self._context = _Context(niceness)
        self._executor = pebble.ProcessPool(
            1, initializer=_set_up, initargs=(os.getpid(), self._clock), context=self._context
        )
        self._job: Future[Any] = Future()
        self._restarts, self._waited, self._checked_at = 0, 0.0, 0.0
        self._late = self._lost = False

    def submit(self, function: Callable[..., T], *arguments: Any, seconds: float = math.inf) -> Future[T]:
        """Starts a job, whose future must be read through `result`. The worker must have finished the one before."""
        self._clock.restart(seconds, 0)
        self._clock.compiling = False
        try:
            self._job = self._executor.schedule(function, arguments)
        except (RuntimeError, OSError) as error:  # The process could not start, or has just been stopped.
            self._job = Future()
            self._job.set_exception(BrokenExecutor(error))
        return self._job

    def result(self, job: Future[T]) -> T:
        """Returns what a finished job returned. It raises what the job raised, or `WorkerLost`."""
        try:
            return job.result()
        except (BrokenExecutor, CancelledError, pebble.ProcessExpired):
            self._lost, process = True, self._context.process
            raise WorkerLost(self._late, self._clock.label, process.exitcode if process else None) from None

    @property
    def alive(self) -> bool:
        """Tells whether a worker that has been given a job can finish it and take another."""
        process = self._context.process
        return bool(not self._lost and process and process.is_alive())

    @property
    def compiling(self) -> bool:
        """Tells whether its latest job has had to compile."""
        return bool(self._clock.compiling)

    def is_overdue(self) -> bool:
        """Tells whether its job has passed its time limit. Time in which this process stood still does not count."""
        now = time.monotonic()
        if self._restarts == self._clock.restarts:
            self._waited += min(now - self._checked_at, 5 * CHECK_SECONDS)
        else:
            self._restarts, self._waited = self._clock.restarts, 0.0
        self._checked_at, self._late = now, self._waited > self._clock.seconds
        return self._late

    def kill(self) -> None:
        """Ends the process and what it has started."""
        self._lost = True
        self._executor.stop()  # type: ignore[no-untyped-call]
        if (process := self._context.process) and process.pid and process.is_alive():
            terminate_descendants(process.pid)
            process.kill()

    def join(self) -> None:
        """Waits for a killed worker's threads to end, and cancels its unfinished job."""
        self._executor.join()
        self._job.cancel()


def stop_workers(workers: Iterable[Worker]) -> None:
    """Ends these workers together, and waits until they have gone."""
    workers = list(workers)
    for worker in workers:
        worker.kill()
    if workers:
        # Pebble would close pipes that its threads still poll, which Windows reports as an error at our exit.
        time.sleep(1.5 * pebble.CONSTS.sleep_unit)
    for worker in workers:
        worker.join()


class WorkerSet:
    """Lends a worker to each thread that calls it, and keeps the idle ones for the next calls."""

    def __init__(self) -> None:
        self._all: set[Worker] = set()
        self._idle: list[Worker] = []
        self._lock, self._stopped = threading.Lock(), False

    def call(self, function: Callable[[], T]) -> T:
        """Returns what the function returns in a worker. It raises what the function raises, or `WorkerLost`."""
        with self._lock:
            if self._stopped:
                raise CancelledError
            worker = self._idle.pop() if self._idle else Worker()
            self._all.add(worker)
            job = worker.submit(function)
        while not (wait([job], CHECK_SECONDS).done or job.done()):
            if worker.is_overdue() or not worker.alive:
                self._discard(worker)
        try:
            return worker.result(job)
        finally:
            if worker.alive:
                self._idle.append(worker)
            else:
                self._discard(worker)

    def stop(self) -> None:
        """Ends every worker. The calls that are under way raise `WorkerLost`."""
        with self._lock:
            self._stopped = True
            stop_workers(self._all)
            self._all.clear()

    def _discard(self, worker: Worker) -> None:
        with self._lock:
            stop_workers(self._all & {worker})
            self._all.discard(worker)


class _Process(SpawnProcess):
    """A process that has its niceness, and is deaf to Ctrl-C, from its first instruction."""

    niceness = 0

    def start(self) -> None:
        with _starting, _plain_start():
            if sys.platform == "win32":
                super().start()
            else:
                resource_tracker.ensure_running()  # Starting it later would unblock the signal.
                before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                try:
                    super().start()
                finally:
                    signal.pthread_sigmask(signal.SIG_SETMASK, before)
        if self.niceness:
            with suppress(psutil.Error):
                windows = sys.platform == "win32"
                lower = psutil.BELOW_NORMAL_PRIORITY_CLASS if windows else psutil.Process().nice() + self.niceness
                psutil.Process(self.pid).nice(lower)

    def terminate(self) -> None:
        self.kill()  # Compiled code runs no signal handler, and Pebble would wait seconds for one.


@contextmanager
def _plain_start() -> Iterator[None]:
    """Keeps a process that starts in the block from running our main script again, or a user's `random.py`."""
    main, safe_path = sys.modules["__main__"], os.environ.get("PYTHONSAFEPATH", "")
    sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = ModuleType("__main__"), "1"
    try:
        yield
    finally:
        sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = main, safe_path


class _NoLock:
    """A lone worker shares its pipes with nobody, and a real lock is reported as leaked whenever we are killed."""

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        return True

    def release(self) -> None:
        pass


class _Context:
    """The multiprocessing context of one executor, which gives it one process and never a second."""

    Pipe = staticmethod(multiprocessing.Pipe)
    RLock: Any = _NoLock

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self.process: _Process | None = None

    def get_start_method(self) -> str:
        return "spawn"

    def Process(self, **options: Any) -> _Process:
        if self.process:
            raise ChildProcessError  # Pebble then fails the job, even if the process exited with the status 0.
        self.process = _Process(**options)
        self.process.niceness = self._niceness
        return self.process


def _set_up(parent: int, clock: _Clock) -> None:
    """Prepares a new worker. What it prints goes to standard error, so that it stays out of a command's results."""
    global _own_clock
    _own_clock = clock
    del os.environ["PYTHONSAFEPATH"]
    with suppress(OSError):  # A program with no console has neither stream.
        os.dup2(2, 1)
    sys.stdout = sys.stderr
    end_with_parent(parent)
    threading.Thread(target=_watch_compiler, daemon=True).start()


def _watch_compiler() -> None:
    """Notes on the clock when Numba compiles. Numba's own events would need it imported, which most workers avoid."""
    while True:
        time.sleep(CHECK_SECONDS)
        frames = (frame for top in sys._current_frames().values() for frame, _ in traceback.walk_stack(top))
        names = (f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}" for frame in frames)
        if any(name.startswith("numba.core.compiler.compile_") for name in names):
            _own_clock.compiling = True
            _own_clock.restarts += 1
