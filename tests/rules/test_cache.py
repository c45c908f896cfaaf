"""The compile cache, with functions that take a moment to compile."""

import os
import re
import resource
import subprocess
import sys

import numba
import pytest
from numba.core import event

from bzzz.rules.jit import cache
from bzzz.rules.jit.compile import compiled, compiled_callback


def tripled(number):
    return 3 * number


def run(kind):
    """Says whether the code came from the disk. A new dispatcher knows nothing but what is there."""
    with event.install_recorder("numba:run_pass") as passes:
        if kind == "callback":
            assert compiled_callback(tripled, numba.int64(numba.int64)).ctypes(5) == 15
        else:
            assert compiled(tripled)(5) == 15
    return not passes.buffer


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("BZZZ_CACHE", str(tmp_path))
    return tmp_path


DAMAGE = {
    "empty": lambda _: b"",
    "cut": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "zeroed inside": lambda data: data[:20] + bytes(len(data) // 3) + data[20 + len(data) // 3 :],
    "one bit": lambda data: data[:-30] + bytes([data[-30] ^ 1]) + data[-29:],
}


@pytest.mark.parametrize("kind", ["function", "callback"])
@pytest.mark.parametrize("suffix", ["nbi", "nbc", "sha256"])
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
    ("edited", "compiled_again"),
    [
        ("rules/comb.py", {"bots/hard/player.py", "lab/run/loop.py"}),
        ("bots/easy/prices.py", {"bots/hard/player.py", "lab/run/loop.py"}),
        ("lab/measure/counters.py", {"lab/run/loop.py"}),
        ("bots/pool.py", set()),
        ("server/server.py", set()),
    ],
)
def test_an_edit_compiles_again_only_what_it_could_change(root, monkeypatch, edited, compiled_again):
    monkeypatch.setattr(cache, "_PACKAGE", root)
    entry_points, keys = ("bots/hard/player.py", "lab/run/loop.py"), []
    for name in (*entry_points, edited, "rules/state.py", "bots/easy/bees.py", "bots/runtime/layers.py"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    for prize in (8, 10):
        (root / edited).write_text(f"prize = {prize}")
        cache._hash_of_sources.cache_clear()
        keys.append({name: cache.key_of(root / name) for name in entry_points})
    assert {name for name in entry_points if keys[0][name] != keys[1][name]} == compiled_again


def test_what_all_compiled_code_shares_takes_nothing_from_outside_the_key():
    """The weights are data, which are read in Python and copied into the workspace."""
    shared = tuple(f"bzzz.{name.replace('/', '.')}" for name in cache._SHARED)
    files = [file for name in cache._SHARED for file in (cache._PACKAGE / name).rglob("*.py")]
    imported = {
        (file.name, module) for file in files for module in re.findall(r"from (bzzz\S*) import", file.read_text())
    }
    assert {name for name, module in imported if not module.startswith(shared)} == {"weights.py"}


def test_a_users_own_function_is_cached_where_numba_would_put_it(root):
    run("function")
    assert not numba.njit(cache=True)(run).stats.cache_path.startswith(str(root))


def test_caches_long_unused_are_removed_and_nothing_else(root):
    old = [
        "compiled/00000000000000aa/bot.answer-52.py311.nbi",
        "compiled/00000000000000aa/bot.answer-52.py311.1.nbc.tmp.0123456789abcdef",
        "compiled/00000000000000bb/bot.answer-52.sha256",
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
    for path in set(root.rglob("*")) - {(root / recent).parent}:
        os.utime(path, (0, 0))
    assert run("function")
    assert [name for name in (*old, *others, recent) if (root / name).exists()] == [*others, recent]
    assert not any((root / "compiled" / name).exists() for name in ("00000000000000aa", "00000000000000bb"))
