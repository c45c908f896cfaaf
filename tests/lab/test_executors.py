"""Tests the lab on several cores, on a cluster, and under Ctrl-C."""

import json
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.commands import bzzz
from tests.data import STANDARD

STUDY = ("--rules", STANDARD, "--seed", 11, "--json")


@contextmanager
def started(*arguments):
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process
        finally:
            process.kill()


def until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_rows(study, folder):
    """Tells whether a study has written rows, which wait in a file without a name until it ends."""
    with suppress(OSError):
        files = Path(f"/proc/{study.pid}/fd").iterdir()
        return any(file.readlink().parent == folder and file.stat().st_size > 1000 for file in files)
    return False


@pytest.mark.parametrize(
    ("bots", "games"), [("easy,random,easy", 1500), ("tests.lab.python_bots:Prints,random,random", 6)]
)
def test_a_seed_gives_the_same_figures_on_any_number_of_cores(tmp_path, bots, games):
    flags = (*STUDY, "--bots", bots, "--games", games)
    one, three = (bzzz("simulate", *flags, "--jobs", jobs, "--csv", tmp_path / f"{jobs}.csv") for jobs in (1, 3))
    assert json.loads(one.stdout)["games"] == games
    assert one.stdout == three.stdout
    assert (tmp_path / "1.csv").read_bytes() == (tmp_path / "3.csv").read_bytes()


def test_ctrl_c_reports_the_games_that_were_finished(tmp_path):
    flags = (*STUDY, "--bots", "random", "--jobs", 2)
    with started("-m", "bzzz", "simulate", *flags, "--games", 10**9, "--csv", tmp_path / "games.csv") as study:
        until(lambda: has_rows(study, tmp_path))
        study.send_signal(signal.SIGINT)
        out, errors = study.communicate(timeout=120)
    result = json.loads(out)
    assert study.returncode == 130
    assert f"Stopped with {result['games']} games finished" in errors
    assert len((tmp_path / "games.csv").read_text().splitlines()) == 1 + result["games"]
    # A study that was stopped at will is judged by wider intervals, so only its figures are the same.
    whole = json.loads(bzzz("simulate", *flags, "--games", result["games"]).stdout)
    assert result | {key: whole[key] for key in ("finished", "answer", "findings", "aims")} == whole


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_does_not_wait_for_a_bot_that_hangs_and_spoils_no_file(tmp_path, jobs):
    (tmp_path / "old.csv").write_text("kept")
    flags = ("--bots", "tests.lab.python_bots:Hangs", "--jobs", jobs, "--csv", tmp_path / "old.csv")
    with started("-m", "bzzz", "arena", *STUDY, *flags) as arena:
        next(line for line in arena.stderr if "hanging" in line)
        arena.send_signal(signal.SIGINT)
        out, _ = arena.communicate(timeout=120)
    assert (arena.returncode, json.loads(out)["games"]) == (130, 0)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["kept"]


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_figures_though_a_worker_is_killed(tmp_path):
    distributed = pytest.importorskip("distributed")
    flags = ("compare", STANDARD, "--set", "comb.cells=5", *STUDY, "--bots", "random", "--games", 20_000)
    expected = bzzz(*flags, "--jobs", 1, "--csv", tmp_path / "alone.csv").stdout
    options = {"host": "127.0.0.1", "protocol": "tcp", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, **options) as cluster, distributed.Client(cluster) as client:
        address = cluster.scheduler_address
        worker = ("-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1", "--nthreads", 1)
        worker += ("--no-nanny", "--no-dashboard", "--local-directory", tmp_path / "dask")
        with (
            started(*worker) as doomed,
            started("-m", "bzzz", *flags, "--scheduler", address, "--csv", tmp_path / "cluster.csv") as study,
        ):
            until(lambda: has_rows(study, tmp_path) and any(client.processing().values()))
            doomed.kill()
            until(lambda: not client.nthreads())
            assert study.poll() is None
            with started(*worker), started(*worker):
                out, errors = study.communicate(timeout=300)
    assert study.returncode == 0, errors
    assert out == expected
    assert (tmp_path / "cluster.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()
