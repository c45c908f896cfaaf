"""Runs batches in parallel: in threads, in processes, or on a Dask cluster."""

import logging
import multiprocessing
import operator
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Protocol, TypeVar

from bzzz import BzzzError
from bzzz.cores import usable_cores
from bzzz.extras import require_extra
from bzzz.lab.run.batch import Batch, play_batch
from bzzz.lab.run.plan import Plan
from bzzz.locales import Phrase
from bzzz.processes.worker import WorkerLost, WorkerSet

_POLL_SECONDS = 0.2  # Ctrl-C may have to wait this long.
_MAX_KEPT_GAMES = 2000  # A batch holds at most so many CSV rows or records.


class _Timed(Protocol):
    seconds: float


B = TypeVar("B", bound=_Timed)


@dataclass(frozen=True)
class Workers:
    """An executor, and what is needed to cut work into batches that suit it."""

    executor: Executor
    count: Callable[[], int]  # A cluster's can change.
    batch_seconds: float
    call: Callable[[Callable[[], Any]], Any] = operator.call  # The executor runs each batch through this.
    lost_batch_errors: tuple[type[BaseException], ...] = (WorkerLost,)

    def batches(self, plan: Plan) -> Iterator[Batch | None]:
        """Plays a plan, and yields its batches as `in_order` does."""
        largest = max(1, _MAX_KEPT_GAMES // len(plan.sides)) if plan.keep_csv_rows or plan.keep_records else plan.deals
        return self.in_order(range(plan.deals), lambda deals: partial(play_batch, plan, deals), largest)

    def in_order(self, wanted: range, job: Callable[[range], Callable[[], B]], largest: int) -> Iterator[B | None]:
        """Yields the batches in order, so that a stopped study is a prefix of the full one, and None while it waits."""
        pending: list[tuple[Future[B], int]] = []
        dealt, size = wanted.start, 1
        try:
            while pending or dealt < wanted.stop:
                worker_count = max(1, self.count())
                while dealt < wanted.stop and _has_capacity(pending, worker_count):
                    # Batches get smaller towards the end, so that all the workers finish together.
                    deals = range(dealt, dealt + max(1, min(size, (wanted.stop - dealt) // (2 * worker_count))))
                    pending.append((self.executor.submit(self.call, job(deals)), len(deals)))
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
            cause: Phrase | str = repr(error)[:300]
            if isinstance(error, WorkerLost):
                cause = Phrase("bot.worker_exited", status=str(error.status))
            raise BzzzError("workers_lost", Phrase("lab.error.workers", cause=cause)) from error
        finally:
            for future, _ in pending:
                future.cancel()


def _has_capacity(pending: list[tuple[Future[B], int]], worker_count: int) -> bool:
    return len(pending) < 8 * worker_count and sum(not future.done() for future, _ in pending) < 2 * worker_count


@contextmanager
def workers_for(
    python_bots: bool, jobs: int | None = None, scheduler: str | None = None, isolate: bool = False
) -> Iterator[Workers]:
    """Gives threads for compiled games, which release the GIL, and processes for Python bots, which hold it.

    With `isolate`, Python bots get processes that can be killed even on one core and on a cluster.
    """
    if scheduler:
        with _cluster(scheduler, _call_in_process if python_bots and isolate else operator.call) as workers:
            yield workers
        return
    count = jobs or usable_cores()
    threads, processes = ThreadPoolExecutor(count), WorkerSet()
    call = processes.call if python_bots and (isolate or count > 1) else operator.call
    try:
        yield Workers(threads, lambda: count, 0.25, call)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        processes.stop()


def _call_in_process(batch: Callable[[], B]) -> B:
    """Runs a batch in a child of the Dask worker that calls it."""
    return _dask_workers_children().call(batch)


@cache
def _dask_workers_children() -> WorkerSet:
    # A daemon may have no children, lest they outlive it, but ours cannot.
    multiprocessing.current_process().daemon = False
    return WorkerSet()


@contextmanager
def _cluster(address: str, call: Callable[[Callable[[], Any]], Any]) -> Iterator[Workers]:
    require_extra("lab", "distributed")
    import distributed

    # What goes wrong is told once, in plain words, rather than in its tracebacks.
    # Tornado logs one for each batch that is still on its way when a study stops early.
    for logger in ("distributed.client", "tornado.application"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        # It is checked first, since a client that is given a malformed address hangs as Python exits.
        distributed.comm.get_address_host_port(address)
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError, NotImplementedError) as error:
        raise BzzzError("no_scheduler", Phrase("lab.error.scheduler", address=address, cause=str(error))) from None
    with client:
        # The scheduler itself hands a dead worker's batches to another.
        executor = client.get_executor(pure=False)
        yield Workers(executor, lambda: sum(client.nthreads().values()), 1.0, call, (Exception, CancelledError))
