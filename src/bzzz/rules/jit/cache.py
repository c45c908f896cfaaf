"""Tells Numba where to keep compiled code, and keeps damaged code from it.

Numba notices only edits to a function's own file, so the folder is named by a hash of the packages that it may call.
It also trusts its files, and LLVM aborts the process on damaged code, so each function's files get a checksum.
"""

import hashlib
import os
import re
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import llvmlite.binding as llvm
import numba
import numpy as np
import platformdirs

_PACKAGE = Path(__file__).parents[2]
# Compiled code may use these packages, and the one that it is in. It must take nothing from any other.
_SHARED = ("rules", "bots/easy", "bots/hard", "bots/runtime")
_NUMBAS_LOCATORS = (
    "UserProvidedCacheLocator,InTreeCacheLocator,UserWideCacheLocator,IPythonCacheLocator,ZipCacheLocator"
)
_UNUSED_SECONDS = 30 * 24 * 3600
# BZZZ_CACHE can be any folder, so only what has these names is ever removed.
_FOLDER = re.compile(r"[0-9a-f]{16}")
_FILE = re.compile(r"[\w.]+-\d+\.(sha256|py\d+[a-z]*\.(nbi|\d+\.nbc)(\.tmp\.[0-9a-f]{16})?)")


class Locator:
    """Locates the files of one function, as a class for `NUMBA_CACHE_LOCATOR_CLASSES`."""

    _installed: ClassVar[dict[Callable[..., Any], "Locator"]] = {}

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._source = function, Path(function.__code__.co_filename)
        root = os.environ.get("BZZZ_CACHE") or platformdirs.user_cache_dir("bzzz", appauthor=False)
        self._folder = Path(root).absolute() / "compiled" / key_of(self._source)
        self._checksum = self._folder / f"{self._source.stem}.{function.__name__}-{self.get_disambiguator()}.sha256"
        self._saving_threads: set[int] = set()

    def install(self) -> bool:
        """Removes the function's files if they are damaged, and returns whether Numba may use the folder."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            if not self._checksum.exists() or self._checksum.read_bytes() != self._digest():
                for file in self._files():
                    file.unlink(missing_ok=True)
        except OSError:
            return False
        with suppress(OSError):  # a folder that is read-only can still be loaded from
            os.utime(self._folder)  # marks it as in use, for every installed version
            _remove_unused(self._folder.parent)
        self._installed[self._function] = self
        others = os.environ.get("NUMBA_CACHE_LOCATOR_CLASSES") or _NUMBAS_LOCATORS  # for the user's own functions
        numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator,{others}"
        return True

    def write_checksum(self) -> None:
        """Writes the files' checksum, if Numba has just saved any from this thread."""
        if threading.get_ident() in self._saving_threads:
            self._saving_threads.remove(threading.get_ident())
            with suppress(OSError):
                self._checksum.write_bytes(self._digest())

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob(f"{self._checksum.stem}.*.nb[ic]"))

    def _digest(self) -> bytes:
        return b"".join(hashlib.sha256(file.read_bytes()).digest() for file in self._files())

    # Numba calls the methods below.

    @classmethod
    def from_function(cls, function: Callable[..., Any], _file: str) -> "Locator | None":
        return cls._installed.get(function)

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._saving_threads.add(threading.get_ident())

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


def key_of(source: Path) -> str:
    """Returns a hash of all that decides the machine code of a function in this file."""
    parts = [_PACKAGE / name for name in _SHARED]
    if not any(map(source.is_relative_to, parts)):
        parts.append(next((each for each in source.parents if each.parent == _PACKAGE), source))
    tools = sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK, llvm.get_host_cpu_name()
    return hashlib.sha256(repr((tools, *map(_hash_of_sources, parts))).encode()).hexdigest()[:16]


@cache
def _hash_of_sources(path: Path) -> str:
    files = sorted(path.rglob("*.py")) if path.is_dir() else [path]
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()


def _remove_unused(root: Path) -> None:
    """Removes the code that nobody has loaded for long. A process that loses its files to this only compiles again."""
    for folder in root.iterdir():
        with suppress(OSError):
            unused = _FOLDER.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > _UNUSED_SECONDS
            if unused and folder.resolve() == root.resolve() / folder.name:  # no link, and no junction on Windows
                for file in folder.iterdir():
                    if _FILE.fullmatch(file.name):
                        file.unlink()
                folder.rmdir()
