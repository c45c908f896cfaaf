"""Runs batches in parallel: in threads, in processes, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, TypeVar

from bzzz import BzzzError
from bzzz.cores import usable_cores
from bzzz.extras import need
from bzzz.lab.run.batch import Batch, play_batch
from bzzz.lab.run.plan import Plan
from bzzz.locales import Phrase

_POLL_SECONDS = 0.2  # how long Ctrl-C may have to wait
_MAX_KEPT_GAMES = 2000  # CSV rows or records in one batch
_MAX_WINDOWS_PROCESSES = 61  # a pool of more is refused


class _Timed(Protocol):
    seconds: float


B = TypeVar("B", bound=_Timed)


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: Callable[[], int]  # a cluster's can change
    batch_seconds: float
    lost_batch_errors: tuple[type[BaseException], ...] = (
        BrokenExecutor,
    )  # what it raises when it has lost a batch for good

    def batches(self, plan: Plan) -> Iterator[Batch | None]:
        largest = max(1, _MAX_KEPT_GAMES // len(plan.sides)) if plan.keep_csv_rows or plan.keep_records else plan.deals
        return self.in_order(range(plan.deals), lambda deals: partial(play_batch, plan, deals), largest)

    def in_order(self, wanted: range, job: Callable[[range], Callable[[], B]], largest: int) -> Iterator[B | None]:
        """In order, so that a stopped study is a prefix of the full one. None means that no batch is ready yet."""
        pending: list[tuple[Future[B], int]] = []
        dealt, size = wanted.start, 1
        try:
            while pending or dealt < wanted.stop:
                worker_count = max(1, self.count())
                while dealt < wanted.stop and _has_capacity(pending, worker_count):
                    # Smaller towards the end, so that all the workers finish together.
                    deals = range(dealt, dealt + max(1, min(size, (wanted.stop - dealt) // (2 * worker_count))))
                    pending.append((self.executor.submit(job(deals)), len(deals)))
                    dealt = deals.stop
                if not pending[0][0].done():
                    wait([future for future, _ in pending if not future.done()], _POLL_SECONDS, FIRST_COMPLETED)
                    yield None
                    continue
                future, played = pending.pop(0)
                batch = future.result()
                size = min(largest, 4 * size, int(played * self.batch_seconds / max(batch.seconds, 1e-6)) + 1)
                yield batch
        except self.lost_batch_errors as error:
            raise BzzzError("workers_lost", Phrase("lab.error.workers", cause=repr(error)[:300])) from None
        finally:
            for future, _ in pending:
                future.cancel()


def _has_capacity(pending: list[tuple[Future[B], int]], worker_count: int) -> bool:
    return len(pending) < 8 * worker_count and sum(not future.done() for future, _ in pending) < 2 * worker_count


@contextmanager
def workers_for(python_bots: bool, jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """Compiled games release the GIL, so they get threads. Python bots hold it, so they get processes."""
    count = jobs or usable_cores()
    if scheduler:
        with _cluster(scheduler) as workers:
            yield workers
    elif python_bots and count > 1:
        count = min(count, _MAX_WINDOWS_PROCESSES) if sys.platform == "win32" else count
        pool = _Pool(count, multiprocessing.get_context("spawn"), _init_worker)
        try:
            yield Workers(pool, lambda: count, 0.25)
        finally:
            # A bot may be stuck in a loop, and the pool would wait for it.
            for child in multiprocessing.active_children():
                child.terminate()
            pool.shutdown(cancel_futures=True)
    else:
        threads = ThreadPoolExecutor(count)
        try:
            yield Workers(threads, lambda: count, 0.25)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


class _Pool(ProcessPoolExecutor):
    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        """Blocks SIGINT, because a new worker inherits the mask: Ctrl-C during its imports then gives no traceback."""
        if sys.platform == "win32":
            return super().submit(function, *arguments, **keywords)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(function, *arguments, **keywords)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _init_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    need("lab", "distributed")
    import distributed

    # What goes wrong is told once, in plain words, rather than in its tracebacks.
    # Tornado logs one for each batch that is still on its way when a study stops early.
    for logger in ("distributed.client", "tornado.application"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        # Checked first, since a client that is given a malformed address hangs as Python exits.
        distributed.comm.get_address_host_port(address)
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, NotImplementedError) as error:
        raise BzzzError("no_scheduler", Phrase("lab.error.scheduler", address=address, cause=str(error))) from None
    with client:
        # The scheduler itself hands a dead worker's batches to another.
        executor = client.get_executor(pure=False)
        yield Workers(executor, lambda: sum(client.nthreads().values()), 1.0, (Exception, CancelledError))
