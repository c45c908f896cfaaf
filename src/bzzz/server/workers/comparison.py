"""The workshop's comparison of two rulesets while it runs, and its latest results."""

import asyncio
import secrets
from typing import Any

from bzzz import BzzzError
from bzzz.game.errors import Refused
from bzzz.server.workers import jobs
from bzzz.server.workers.pool import ProcessPool


class Comparison:
    """It stops its pool when it ends, which also gives back the memory."""

    def __init__(self, pool: ProcessPool, request: dict[str, Any]) -> None:
        self.id = secrets.token_urlsafe(12)
        self.report: str | None = None
        self._progress: dict[str, Any] = {"status": "compiling", "games": 0, "total": 0, "findings": []}
        self._failure: Refused | None = None
        self._task = asyncio.create_task(self._run(pool, request))

    def progress(self) -> dict[str, Any]:
        if self._task.done() and self._progress["status"] != "done":
            raise self._failure or Refused("worker_failed")
        return self._progress | {"id": self.id, "report": self.report is not None}

    def stop(self) -> None:
        self._task.cancel()

    async def _run(self, pool: ProcessPool, request: dict[str, Any]) -> None:
        try:
            await pool.run(jobs.compare, request, on_progress=self._update)
        except Refused as refusal:
            self._failure = refusal
        except BzzzError as error:
            self._failure = Refused("comparison_failed", cause=error.say(request["language"]))
        finally:
            await pool.stop()

    def _update(self, progress: dict[str, Any]) -> None:
        self.report = progress.pop("html") or self.report
        self._progress = progress
