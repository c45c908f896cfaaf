"""The compile cache, with functions that take a moment to compile."""

import os
import resource
import subprocess
import sys

import numba
import pytest

from bzzz.rules.jit import cache_folder
from bzzz.rules.jit.compile import compiled, compiled_callback


def tripled(number):
    return 3 * number


def run(kind):
    """Whether the code came from the disk. A new dispatcher knows nothing but what is there."""
    if kind == "callback":
        callback = compiled_callback(tripled, numba.int64(numba.int64))
        assert callback.ctypes(5) == 15
        return bool(callback.cache_hits)
    function = compiled(tripled)
    assert function(5) == 15
    return bool(function.stats.cache_hits)


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("BZZZ_CACHE", str(tmp_path))
    cache_folder.cache_folder.cache_clear()
    yield tmp_path
    cache_folder.cache_folder.cache_clear()


DAMAGE = {
    "empty": lambda _: b"",
    "cut": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "zeroed inside": lambda data: data[:100] + bytes(len(data) // 3) + data[100 + len(data) // 3 :],
    "one bit": lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:],
}


@pytest.mark.parametrize("kind", ["function", "callback"])
@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_heals(root, kind, suffix, damage):
    run(kind)
    [file] = root.rglob(f"*.{suffix}")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [run(kind), run(kind)] == [False, True]


def test_code_for_other_types_is_never_run(root):
    function = compiled(tripled)
    function(5), function(0.5)
    first, second = sorted(root.rglob("*.nbc"))
    first.write_bytes(second.read_bytes())
    assert [run("function"), run("function")] == [False, True]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_file_that_cannot_be_read_or_replaced_is_done_without(root, suffix):
    run("function")
    [file] = root.rglob(f"*.{suffix}")
    file.unlink()
    file.mkdir()
    assert not run("function")


def test_a_full_cache_is_done_without(root):
    done = subprocess.run(
        [sys.executable, "-B", "-c", "from tests.rules.test_cache import run; run('function'); run('callback')"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_with_nowhere_to_write_nothing_is_cached(root):
    (root / "compiled").touch()
    assert [run("function"), run("function")] == [False, False]


@pytest.mark.parametrize(
    "statement",
    [
        "from bzzz.rules.comb import (\n    prize,\n)",
        "from bzzz import rules",
        "from bzzz import rules as r, other",
        "from bzzz.rules import *",
        "from bzzz.rules import \\\n    comb",
        "import bzzz.rules.comb",
        "import os, bzzz.rules as r",
        "from ..rules import comb",
        "from .. import rules",
        "from . import near",
        "from .near import prize",
        "def late():\n    from bzzz.rules import comb",
        "try:\n    pass\nexcept OSError:\n    from bzzz.rules import comb",
    ],
)
def test_an_edit_to_an_imported_module_gives_compiled_code_a_new_folder(root, monkeypatch, statement):
    monkeypatch.setattr(cache_folder, "_PACKAGE", root)
    sources = {
        "bots/loop.py": statement,
        "bots/near.py": "from ..rules.comb import prize",
        "rules/__init__.py": "from .comb import prize",
    }
    folders = []
    for prize, unrelated in ((8, 0), (8, 1), (10, 1)):
        for name, source in (sources | {"rules/comb.py": f"prize = {prize}", "web.py": f"x = {unrelated}"}).items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(source)
        folders.append(cache_folder.cache_folder.__wrapped__(str(root / "bots/loop.py"), ""))
    assert folders[0] == folders[1] != folders[2]


def test_caches_long_unused_are_removed_and_nothing_else(root):
    old = [
        "compiled/00000000000000aa/bot.answer-52.py311.nbi",
        "compiled/00000000000000aa/bot.answer-52.py311.1.nbc.tmp.0123456789abcdef",
        f"compiled/00000000000000bb/hard_{'0' * 40}/bot.answer-52.py313.1.nbc",  # as release 1 laid them out
    ]
    others = [
        "compiled/00000000000000cc/notes.txt",
        "compiled/00000000000000cc/mine/bot.answer-52.py311.nbi",
        "compiled/thesis/bot.answer-52.py311.nbi",
        "elsewhere/bot.answer-52.py311.nbi",
    ]
    recent = "compiled/00000000000000dd/bot.answer-52.py311.nbi"
    run("function")
    for name in (*old, *others, recent):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    (root / "compiled/00000000000000ee").symlink_to(root / "elsewhere")
    (root / f"compiled/00000000000000cc/hard_{'0' * 40}").symlink_to(root / "elsewhere")
    for path in set(root.rglob("*")) - {(root / recent).parent}:
        os.utime(path, (0, 0))
    cache_folder.cache_folder.cache_clear()
    assert run("function")
    assert [name for name in (*old, *others, recent) if (root / name).exists()] == [*others, recent]
    assert not any((root / "compiled" / name).exists() for name in ("00000000000000aa", "00000000000000bb"))
