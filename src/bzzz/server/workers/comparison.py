"""Runs the workshop's comparison of two rulesets, and keeps its latest results."""

import asyncio
import json
import secrets
from collections.abc import Iterator
from functools import cache
from typing import Any

from bzzz import BzzzError
from bzzz.game.errors import Refused
from bzzz.server.workers import jobs
from bzzz.server.workers.queue import JobQueue


class ComparisonJob:
    """A comparison in a worker of its own, which ends with it and so gives its memory back."""

    def __init__(self, request: dict[str, Any], niceness: int = 15) -> None:
        self.id = secrets.token_urlsafe(12)
        self.report: str | None = None
        self._progress: dict[str, Any] = {"status": "compiling", "games": 0, "total": 0, "findings": []}
        self._failure: Refused | None = None
        self._task = asyncio.create_task(self._run(JobQueue(niceness, {"comparison": 1}), request))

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

    async def _run(self, queue: JobQueue, request: dict[str, Any]) -> None:
        try:
            while self._progress["status"] != "done":
                self._progress = await queue.run("comparison", _next_update, json.dumps(request))
                self.report = self._progress.pop("html") or self.report
        except Refused as refusal:
            self._failure = refusal
        except BzzzError as error:
            self._failure = Refused("comparison_failed", cause=error.say(request["language"]))
        finally:
            await queue.stop()


def _next_update(request: str) -> dict[str, Any]:
    """Plays on, in the worker, until there is something new to show."""
    return next(_updates(request))


@cache
def _updates(request: str) -> Iterator[dict[str, Any]]:
    return jobs.compare(json.loads(request))
