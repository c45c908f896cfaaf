"""Runs the workshop's comparisons, and keeps their latest results."""

import asyncio
import json
import secrets
import time
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, Protocol, TypeVar

from bzzz import BzzzError
from bzzz.api import jobs
from bzzz.game.errors import Refused

T = TypeVar("T")

_MOST_RUNNING = 4
_MOST_KEPT = 16
# Nobody has asked for so long, so its tab was closed. A hidden tab still asks once a minute.
_ABANDONED_SECONDS = 150


class Worker(Protocol):
    """A process, or a browser's worker, that keeps its variables from one job to the next."""

    async def run(self, kind: str, function: Callable[..., T], /, *arguments: Any) -> T: ...

    async def stop(self) -> None: ...


class ComparisonJob:
    """A comparison in a worker of its own, which ends with it and so gives its memory back."""

    def __init__(self, request: dict[str, Any], worker: Worker) -> None:
        self.id = secrets.token_urlsafe(12)
        self.report: str | None = None
        self._progress: dict[str, Any] = {"status": "compiling", "games": 0, "total": 0}
        self._failure: Refused | None = None
        self._asked_at = time.monotonic()
        self._task = asyncio.create_task(self._run(worker, request))

    @property
    def running(self) -> bool:
        return not (self._task.done() or self._task.cancelling())

    def progress(self) -> dict[str, Any]:
        """Returns the latest results, or raises what stopped the comparison."""
        self._asked_at = time.monotonic()
        if self._task.done() and self._progress["status"] != "done":
            raise self._failure or Refused("worker_failed")
        return self._progress | {"id": self.id, "report": self.report is not None}

    def stop(self) -> asyncio.Task[None]:
        """Stops it, and returns a task that is done once its worker has gone."""
        if not self._task.cancelling():
            self._task.cancel()
        return self._task

    async def _run(self, worker: Worker, request: dict[str, Any]) -> None:
        asked = json.dumps(request)
        try:
            while self._progress["status"] != "done":
                if time.monotonic() - self._asked_at > _ABANDONED_SECONDS:
                    raise Refused("comparison_abandoned")
                self._progress = await worker.run("comparison", _next_update, asked)
                self.report = self._progress.pop("html") or self.report
        except Refused as refusal:
            self._failure = refusal
        except BzzzError as error:
            self._failure = Refused("comparison_failed", cause=error.say(request["language"]))
        finally:
            await worker.stop()


class Comparisons:
    """Keeps the comparisons that are running, and the latest that have ended."""

    def __init__(self, new_worker: Callable[[], Worker]) -> None:
        self._new_worker = new_worker
        self._jobs: dict[str, ComparisonJob] = {}

    def start(self, request: dict[str, Any]) -> ComparisonJob:
        ended = [job for job in self._jobs.values() if not job.running]
        if len(self._jobs) - len(ended) >= _MOST_RUNNING:
            raise Refused("too_many_comparisons", most=_MOST_RUNNING)
        for job in ended[:-_MOST_KEPT]:
            del self._jobs[job.id]
        job = ComparisonJob(request, self._new_worker())
        self._jobs[job.id] = job
        return job

    def find(self, comparison_id: str) -> ComparisonJob:
        if comparison_id not in self._jobs:
            raise Refused("not_found")
        return self._jobs[comparison_id]

    async def stop(self) -> None:
        if self._jobs:
            await asyncio.wait([job.stop() for job in self._jobs.values()])


def _next_update(request: str) -> dict[str, Any]:
    """Plays on, in the worker, until there is something new to show."""
    return next(_updates(request))


@cache
def _updates(request: str) -> Iterator[dict[str, Any]]:
    return jobs.compare(json.loads(request))
