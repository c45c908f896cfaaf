"""Measures what counting costs, how soon a comparison answers, and how studies scale in time, memory and workers."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median
from typing import Any
from unittest.mock import patch

from bench.report import figure
from bzzz import Ruleset
from bzzz.api.comparison import ComparisonJob
from bzzz.bots.levels import FOR_STUDIES
from bzzz.game.ruleset.patch import with_settings
from bzzz.lab.recorded.survey import survey_of
from bzzz.lab.run import compiled_games
from bzzz.lab.run.batch import play_batch
from bzzz.lab.run.executors import Workers, workers_for
from bzzz.lab.run.plan import Plan, Side
from bzzz.lab.run.runner import run
from bzzz.server.workers.queue import JobQueue

_REPEATS = 3


def _random(games: int) -> Plan:
    return Plan((Side(Ruleset.load(), 1),), ("random",) * 4, games)


def _seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    began = clock()
    work()
    return clock() - began


def _alone(games: int) -> None:
    play_batch(_random(games), range(games))


def _shared(games: int, workers: Workers) -> None:
    for _ in run(_random(games), workers):
        pass


def counting() -> None:
    plan, chunks = _random(1), [range(first, first + 256) for first in range(0, 25_600, 256)]

    def uncounted() -> None:
        for chunk in chunks:
            compiled_games.play(plan, plan.sides[0], chunk, counting=False)

    def counted() -> None:
        _alone(chunks[-1].stop)

    kept = median(_seconds(uncounted, time.process_time) / _seconds(counted, time.process_time) for _ in range(5))
    figure("random play's speed that is left while counting", f"{kept:.0%}", "at least 50%", kept >= 0.5)


def against_processes(name: str, workers: Workers, games: int, target: float) -> None:
    """Times the workers against two separate processes. All have loaded the compiled code before the clock runs."""
    with ProcessPoolExecutor(2, get_context("spawn")) as processes:

        def apart(each: int = games // 2) -> None:
            list(processes.map(_alone, (each, each)))

        apart(30_000)
        _shared(30_000, workers)
        ratio = median(_seconds(apart) / _seconds(lambda: _shared(games, workers)) for _ in range(_REPEATS))
    figure(f"{name}, against two separate processes", f"{ratio:.0%}", f"at least {target:.0%}", ratio >= target)


def scaling() -> None:
    import distributed

    with workers_for(python_bots=False, jobs=2) as threads:
        against_processes("two threads", threads, 200_000, 0.9)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        workers_for(python_bots=False, scheduler=cluster.scheduler_address) as workers,
    ):
        against_processes("two Dask workers", workers, 400_000, 0.85)


def _measured(games: int, *arguments: object) -> tuple[float, float, float]:
    """Runs a command, and returns its seconds, its peak megabytes and its seconds of processor time."""
    command = [sys.executable, "-m", "bzzz", *map(str, arguments), "--json"]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        assert json.load(process.stdout)["games"] == games
        usage = os.wait4(process.pid, 0)[2]
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - began, megabytes, usage.ru_utime + usage.ru_stime


def _simulate(games: int) -> tuple[float, float]:
    return _measured(games, "simulate", "--bots", "random", "--games", games)[:2]


def records() -> None:
    runs = []
    for games in (1, 1000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            _measured(games, "simulate", "--bots", "easy", "--games", games, "--seed", 1, "--records", folder)
            runs.append(_measured(games, "study", folder)[1:])
    (_, start), (small, few), (large, many) = runs
    times = (many - start) / (few - start)
    figure(
        "10,000 records against 1,000: processor time, less start-up", f"{times:.1f} times", "at most 11", times <= 11
    )
    figure("10,000 records against 1,000: memory", f"{large / small:.2f} times", "at most 1.05", large <= 1.05 * small)
    figure("10,000 records", f"{many:.0f} s, {large:.0f} MB", "under 400 MB", large < 400)


def default_study() -> None:
    """Before the lab chose its extra games, a default study also played 400 to measure skill."""
    plan = Plan((Side(Ruleset.load(), 1),), (FOR_STUDIES,) * 4, 1400)
    play_batch(plan, range(1))
    start, whole = (_measured(games, "simulate", "--seed", 1, "--games", games)[2] for games in (1, 1000))
    times = (whole - start) / _seconds(lambda: play_batch(plan, range(plan.games)), time.process_time)
    figure("a default study, against 1,400 bare games: processor time", f"{times:.2f} times", "at most 1", times <= 1)


def score_sheets() -> None:
    def seconds(rows: int) -> float:
        lines = (f"{row // 4},P{row % 4},{row % 4 + 1},{row * 7 % 90},9,45\n" for row in range(rows))
        sheet = ("game,player,order,points,rounds,minutes\n" + "".join(lines)).encode()

        def read() -> None:
            assert survey_of([("sheet.csv", sheet)]).studies[0].games == rows // 4

        return median(_seconds(read, time.process_time) for _ in range(5))

    few, many = seconds(1000), seconds(10_000)
    told = f"{many / few:.1f} times, {many:.1f} s"
    figure("10,000 rows of a score sheet against 1,000: processor time", told, "at most 11", many <= 11 * few)


def growth() -> None:
    _simulate(1)
    (start, _), (few, small), (many, large) = (_simulate(games) for games in (1, 100_000, 1_000_000))
    times = (many - start) / (few - start)
    figure("ten times the games: time, less start-up", f"{times:.1f} times", "at most 11", times <= 11)
    figure("ten times the games: memory", f"{large / small:.2f} times", "at most 1.05", large <= 1.05 * small)
    figure("a million games", f"{large:.0f} MB", "under 400 MB", large < 400)


def first_answers(name: str, environment: dict[str, str], wait_for: int, seconds: int) -> list[dict[str, Any]]:
    """Times the workshop's default comparison, and returns its first `wait_for` updates that have an answer."""
    a = Ruleset.load()
    request = {"a": a.to_json(), "b": with_settings(a, ["comb.prizes=[10,4]"]).to_json(), "language": "en"}
    lines: list[dict[str, Any]] = []
    began = time.perf_counter()

    async def follow() -> None:
        job = ComparisonJob(request, JobQueue(0, {"comparison": 1}))
        try:
            while len(lines) < wait_for and (line := job.progress())["status"] != "done":
                if line.get("answer") and not lines:
                    took = time.perf_counter() - began
                    met = took < seconds
                    figure(f"a default comparison's first answer, {name}", f"{took:.1f} s", f"under {seconds} s", met)
                if line.get("answer") and [line] != lines[-1:]:
                    lines.append(line)
                await asyncio.sleep(0.05)
        finally:
            await asyncio.wait([job.stop()])

    with patch.dict(os.environ, environment):
        asyncio.run(follow())
    return lines


def comparing() -> None:
    with tempfile.TemporaryDirectory() as empty:
        first_answers("compiling first", {"BZZZ_CACHE": empty}, 1, seconds=60)
        first, *_, last = first_answers("already compiled", {"BZZZ_CACHE": empty}, 4, seconds=10)
    sharpens = last["games"] > first["games"]
    figure("games behind its first report, and its fourth", f"{first['games']}, {last['games']}", "more", sharpens)


if __name__ == "__main__":
    # First, since a child's peak memory starts from that of the process that made it.
    growth()
    records()
    default_study()
    score_sheets()
    counting()
    scaling()
    comparing()
