"""Runs the workshop's comparison of two rulesets, and keeps its latest results."""

import asyncio
import json
import secrets
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, Protocol, TypeVar

from bzzz import BzzzError
from bzzz.api import jobs
from bzzz.game.errors import Refused

T = TypeVar("T")


class Worker(Protocol):
    """A process, or a browser's worker, that keeps its variables from one job to the next."""

    async def run(self, kind: str, function: Callable[..., T], /, *arguments: Any) -> T: ...

    async def stop(self) -> None: ...


class ComparisonJob:
    """A comparison in a worker of its own, which ends with it and so gives its memory back."""

    def __init__(self, request: dict[str, Any], worker: Worker) -> None:
        self.id = secrets.token_urlsafe(12)
        self.report: str | None = None
        self._progress: dict[str, Any] = {"status": "compiling", "games": 0, "total": 0, "findings": []}
        self._failure: Refused | None = None
        self._task = asyncio.create_task(self._run(worker, request))

    def progress(self) -> dict[str, Any]:
        """Returns the latest results, or raises what stopped the comparison."""
        if self._task.done() and self._progress["status"] != "done":
            raise self._failure or Refused("worker_failed")
        return self._progress | {"id": self.id, "report": self.report is not None}

    def stop(self) -> asyncio.Task[None]:
        """Stops it, and returns a task that is done once its worker has gone."""
        if not self._task.cancelling():
            self._task.cancel()
        return self._task

    async def _run(self, worker: Worker, request: dict[str, Any]) -> None:
        try:
            while self._progress["status"] != "done":
                self._progress = await worker.run("comparison", _next_update, json.dumps(request))
                self.report = self._progress.pop("html") or self.report
        except Refused as refusal:
            self._failure = refusal
        except BzzzError as error:
            self._failure = Refused("comparison_failed", cause=error.say(request["language"]))
        finally:
            await worker.stop()


class Comparisons:
    """Keeps the latest comparison. It takes every core, so a new one takes its place."""

    def __init__(self, new_worker: Callable[[], Worker]) -> None:
        self._new_worker = new_worker
        self._latest: ComparisonJob | None = None

    def start(self, request: dict[str, Any]) -> ComparisonJob:
        if self._latest:
            self._latest.stop()
        self._latest = ComparisonJob(request, self._new_worker())
        return self._latest

    def find(self, comparison_id: str) -> ComparisonJob:
        if self._latest is None or self._latest.id != comparison_id:
            raise Refused("not_found")
        return self._latest

    async def stop(self) -> None:
        if self._latest:
            await asyncio.wait([self._latest.stop()])


def _next_update(request: str) -> dict[str, Any]:
    """Plays on, in the worker, until there is something new to show."""
    return next(_updates(request))


@cache
def _updates(request: str) -> Iterator[dict[str, Any]]:
    return jobs.compare(json.loads(request))
