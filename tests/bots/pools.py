"""Pool files for tests."""

import sys
from contextlib import suppress
from pathlib import Path

import psutil
import tomlkit

from tests.servers import eventually

EXAMPLES = Path(__file__).parents[2] / "examples"
PYTHON_BOTS = Path(__file__).parents[1] / "lab" / "python_bots.py"


def write_pool(folder, **bots):
    path = folder / "pool.toml"
    path.write_text(tomlkit.dumps({"format": 1, "bots": bots}), encoding="utf-8")
    return path


def python_bot(name, **more):
    return {"class": f"{PYTHON_BOTS}:{name}", **more}


def faulty(fault, **more):
    return {"command": [sys.executable, "-S", str(Path(__file__).with_name("faulty_command.py")), fault], **more}


def plain():
    return {"command": [sys.executable, "-S", str(Path(__file__).with_name("plain_command.py"))]}


def with_this_bzzz(script, *arguments):
    """Returns a command that can import this BZZZ, although it inherits no PYTHONPATH."""
    import bzzz

    environment = {"PYTHONPATH": str(Path(bzzz.__file__).parents[1])}
    return {"command": [sys.executable, str(script), *arguments], "environment": environment}


def assert_none_left(folder):
    def runs(pid):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE

    pids = [int(pid) for pid in (folder / "pids").read_text().split()]
    assert pids
    eventually(lambda: not any(map(runs, pids)))
