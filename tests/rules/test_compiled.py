import os
import subprocess
import sys

from bzzz.rules import caching, jitable
from bzzz.rules.compiling import compiled


def test_compiled_rules_agree_with_uncompiled_ones_and_never_index_out_of_bounds(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.rules.compiled_games"],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1", "BZZZ_CACHE": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stdout == "agreed\n", done.stderr


@compiled
def quadrupled(number):
    return doubled(doubled(number))


@jitable
def doubled(number):
    return 2 * number


def test_compiled_code_can_call_a_function_that_is_marked_below_it():
    assert quadrupled(3) == 12


def test_an_edit_to_an_imported_module_gives_compiled_code_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "_PACKAGE", tmp_path)
    monkeypatch.setenv("BZZZ_CACHE", str(tmp_path / "cache"))
    (tmp_path / "loop.py").write_text("from bzzz.bot import choose\n")
    (tmp_path / "bot.py").write_text("from bzzz.comb import (\n    prize,\n)\n")
    folders = set()
    for prize in (8, 10):
        (tmp_path / "comb.py").write_text(f"prize = {prize}\n")
        folders.add(caching.cache_folder.__wrapped__(str(tmp_path / "loop.py"), ""))
    assert len(folders - {None}) == 2


def test_with_nowhere_to_write_nothing_is_cached(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("BZZZ_CACHE", str(tmp_path / "file" / "cache"))
    assert caching.cache_folder.__wrapped__(caching.__file__, "") is None
