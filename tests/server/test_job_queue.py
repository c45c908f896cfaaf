"""The queue in front of the server's workers, with real processes."""

import asyncio
import os
import subprocess
import sys
import time
from contextlib import asynccontextmanager

import psutil
import pytest

from bzzz.game.errors import Refused
from bzzz.server.workers import queue
from bzzz.server.workers.queue import JobQueue
from tests.servers import PATIENCE

SLOW_COMPILER = """
import time
from bzzz.processes.worker import time_limit
compiler = {"__name__": "numba.core.compiler", "time": time}
with time_limit(0.8):
    exec("def compile_extra(): time.sleep(1.6)\\ncompile_extra()", compiler)
"""


@asynccontextmanager
async def opened(niceness=0, **limits):
    jobs = JobQueue(niceness, limits or {"job": 1})
    try:
        async with asyncio.timeout(PATIENCE):
            yield jobs
    finally:
        await jobs.stop()


def test_a_waiting_job_moves_up_when_somebody_comes_back_for_it():
    ranks, order = {"first": 0, "abandoned": 2, "returned to": 2}, []

    async def run(jobs, name):
        await jobs.run("job", time.sleep, 0.6 if name == "first" else 0, rank=lambda: ranks[name])
        order.append(name)

    async def scene():
        async with opened() as jobs:
            running = [asyncio.create_task(run(jobs, name)) for name in ranks]
            await asyncio.sleep(0)
            ranks["returned to"] = 0
            await asyncio.gather(*running)

    asyncio.run(scene())
    assert order == ["first", "returned to", "abandoned"]


def test_a_slow_kind_of_job_holds_up_no_other_and_nothing_is_left_running():
    async def scene():
        async with opened(niceness=3, slow=1, quick=1) as jobs:
            busy = await jobs.run("slow", os.getpid)
            slow = [asyncio.create_task(jobs.run("slow", time.sleep, 600)) for _ in range(3)]
            await asyncio.sleep(0)
            other = await jobs.run("quick", os.getpid)
            assert psutil.Process(other).nice() == min(19, os.nice(0) + 3)
        await asyncio.wait(slow)
        return {busy, other}

    workers = asyncio.run(scene())
    assert (len(workers), any(map(psutil.pid_exists, workers))) == (2, False)


def test_a_refusal_arrives_as_itself_and_any_other_failure_costs_only_its_own_job(monkeypatch, caplog):
    async def refusal(jobs, source):
        with pytest.raises(Refused) as raised:
            await jobs.run("job", exec, source)
        return raised.value.code, raised.value.phrase.params

    async def scene():
        async with opened() as jobs:
            refuses = "from bzzz.game.errors import Refused; raise Refused('comparison_failed', cause='why')"
            assert await refusal(jobs, refuses) == ("comparison_failed", {"cause": "why"})
            for source in ("1 // 0", "raise SystemExit", "import os; os._exit(0)"):
                assert await refusal(jobs, source) == ("worker_failed", {})
            assert await jobs.run("job", abs, -1) == 1
            monkeypatch.setattr(queue, "LONGEST_JOB", 0.1)
            assert await refusal(jobs, "while True: pass") == ("worker_failed", {})

    asyncio.run(scene())
    assert all(cause in caplog.text for cause in ("ZeroDivisionError", "status 0", "time limit"))


def test_compiling_is_reported_to_all_who_wait_and_counts_against_no_time_limit():
    told = set()

    async def scene():
        async with opened() as jobs:
            first = jobs.run("job", exec, SLOW_COMPILER, on_compiling=lambda: told.add("first"))
            await asyncio.gather(first, jobs.run("job", abs, 0, on_compiling=lambda: told.add("second")))
            await jobs.run("job", time.sleep, 0.5, on_compiling=lambda: told.add("later"))

    asyncio.run(scene())
    assert told == {"first", "second"}


def test_an_idle_worker_ends_and_the_next_job_gets_a_new_one(monkeypatch):
    monkeypatch.setattr(queue, "IDLE_SECONDS", 0.1)

    async def scene():
        async with opened() as jobs:
            first = await jobs.run("job", os.getpid)
            while psutil.pid_exists(first) or len(asyncio.all_tasks()) > 1:
                await asyncio.sleep(0.05)
            assert await jobs.run("job", os.getpid) != first

    asyncio.run(scene())


def test_a_worker_runs_neither_the_main_script_again_nor_a_file_of_the_current_folder(tmp_path):
    for name in ("random", "pickle", "signal"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('hidden')")
    (script := tmp_path / "bin" / "script.py").parent.mkdir()
    script.write_text("from bzzz.processes.worker import Worker\nprint(Worker().submit(abs, -7).result())")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("7\n", "")
