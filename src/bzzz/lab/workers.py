"""Where batches are played: in threads, in processes, or on a Dask cluster."""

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
from typing import Any

from bzzz import BzzzError
from bzzz.cores import usable_cores
from bzzz.extras import need
from bzzz.lab.batch import Batch, play_batch
from bzzz.lab.plan import Plan
from bzzz.locales import Phrase

_PATIENCE = 0.2  # seconds between looks at the keyboard
_MOST_KEPT = 2000  # games' lines or records in one batch
_MOST_WINDOWS_PROCESSES = 61  # a pool of more is refused


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: Callable[[], int]  # a cluster's can change
    batch_seconds: float
    losses: tuple[type[BaseException], ...] = (BrokenExecutor,)  # what it raises when it has lost a batch for good

    def batches(self, plan: Plan) -> Iterator[Batch | None]:
        """In order, so that whatever was finished is the start of the whole. None says that nothing is ready yet."""
        flying: list[tuple[Future[Batch], int]] = []
        dealt, size = 0, 1
        try:
            while flying or dealt < plan.deals:
                hands = max(1, self.count())
                while dealt < plan.deals and _room(flying, hands):
                    # Smaller towards the end, so that all the workers finish together.
                    deals = range(dealt, dealt + max(1, min(size, (plan.deals - dealt) // (2 * hands))))
                    flying.append((self.executor.submit(play_batch, plan, deals), len(deals)))
                    dealt = deals.stop
                if not flying[0][0].done():
                    wait([future for future, _ in flying if not future.done()], _PATIENCE, FIRST_COMPLETED)
                    yield None
                    continue
                future, played = flying.pop(0)
                batch = future.result()
                size = min(4 * size, int(played * self.batch_seconds / max(batch.seconds, 1e-6)) + 1)
                size = min(size, _MOST_KEPT) if plan.keep_lines or plan.keep_records else size
                yield batch
        except self.losses as error:
            raise BzzzError("workers_lost", Phrase("lab.error.workers", cause=repr(error)[:300])) from None
        finally:
            for future, _ in flying:
                future.cancel()


def _room(flying: list[tuple[Future[Batch], int]], hands: int) -> bool:
    return len(flying) < 8 * hands and sum(not future.done() for future, _ in flying) < 2 * hands


@contextmanager
def workers_for(guests: bool, jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """Compiled games let other threads run. Python bots do not, so they get processes."""
    count = jobs or usable_cores()
    if scheduler:
        with _cluster(scheduler) as workers:
            yield workers
    elif guests and count > 1:
        count = min(count, _MOST_WINDOWS_PROCESSES) if sys.platform == "win32" else count
        pool = _Pool(count, multiprocessing.get_context("spawn"), _serve_parent)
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
        """It may start a worker, which inherits the mask and so gives no traceback for a Ctrl-C during its imports."""
        if sys.platform == "win32":
            return super().submit(function, *arguments, **keywords)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(function, *arguments, **keywords)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve_parent() -> None:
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
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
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
