"""The workshop's comparison: `bzzz.lab.live` in a process of its own, and the latest that it has said."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
from contextlib import suppress
from typing import Any

from bzzz.tables.errors import Refused

_LONGEST_LINE = 64 * 1024 * 1024
_NICENESS = 15
# Ctrl-C is for the server, which then stops the comparison.
if sys.platform == "win32":
    _PROCESS_OPTIONS: dict[str, Any] = {
        "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    }
else:
    _PROCESS_OPTIONS: dict[str, Any] = {"start_new_session": True}


class Comparison:
    def __init__(self, request: dict[str, Any]) -> None:
        self.id = secrets.token_urlsafe(12)
        self.report: str | None = None
        self._news: dict[str, Any] = {"status": "compiling", "games": 0, "total": 0, "findings": []}
        self._task = asyncio.create_task(self._follow(json.dumps(request).encode()))

    def news(self) -> dict[str, Any]:
        if self._news["status"] == "error":
            raise Refused("comparison_failed", cause=self._news["message"])
        if self._task.done() and self._news["status"] != "done":
            raise Refused("worker_failed")
        return self._news | {"id": self.id, "report": self.report is not None}

    def stop(self) -> None:
        self._task.cancel()

    async def _follow(self, request: bytes) -> None:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "bzzz.lab.live"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            limit=_LONGEST_LINE,
            **_PROCESS_OPTIONS,
        )
        try:
            assert process.stdin and process.stdout
            if sys.platform != "win32":
                os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)
            process.stdin.write(request)
            process.stdin.close()
            async for line in process.stdout:
                self._news = json.loads(line)
                self.report = self._news.pop("html", None) or self.report
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
