"""Where compiled code is kept. Numba sees only edits to a function's own file, so all of them name the folder."""

import ast
import hashlib
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[2]
_UNUSED_SECONDS = 30 * 24 * 3600
# BZZZ_CACHE can be any folder, so only what has these names is ever removed.
_FOLDER = re.compile(r"[0-9a-f]{16}")
_SUBFOLDER = re.compile(r"\w+_[0-9a-f]{40}")  # release 1 had one in each folder
_FILE = re.compile(r"[\w.]+-\d+\.py\d+[a-z]*\.(nbi|\d+\.nbc)(\.tmp\.[0-9a-f]{16})?")


@cache
def cache_folder(source: str, settings: str, *other_sources: str) -> Path | None:
    """None where there can be no folder: the code is then compiled on every run."""
    digest = hashlib.sha256(settings.encode())
    try:
        for path in (Path(source), *sorted(_with_imports({Path(each) for each in (source, *other_sources)}))):
            digest.update(hashlib.sha256(path.read_bytes()).digest())
        root = os.environ.get("BZZZ_CACHE") or platformdirs.user_cache_dir("bzzz", appauthor=False)
        folder = Path(root).absolute() / "compiled" / digest.hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, SyntaxError):
        return None
    with suppress(OSError):
        os.utime(folder)  # marks it as in use, for every installed version
        _remove_unused(folder.parent)
    return folder


def _remove_unused(root: Path) -> None:
    """A process that loses its files to this only compiles again."""
    for folder in root.iterdir():
        with suppress(OSError):
            if _FOLDER.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
                _remove(folder)


def _remove(folder: Path) -> None:
    if folder.resolve() != folder.parent.resolve() / folder.name:
        return  # a link, or a junction on Windows
    for path in folder.iterdir():
        with suppress(OSError):
            if _SUBFOLDER.fullmatch(path.name):
                _remove(path)
            elif _FILE.fullmatch(path.name):
                path.unlink()
    folder.rmdir()


def _with_imports(sources: set[Path]) -> set[Path]:
    """These files, and every module of the package that they import, however indirectly."""
    found, unread = set(sources), list(sources)
    while unread:
        source = unread.pop()
        new = _imports(source, source.read_bytes()) - found
        found |= new
        unread += new
    return found


@lru_cache(maxsize=512)
def _imports(source: Path, content: bytes) -> frozenset[Path]:
    modules = []
    for statement in _statements(ast.parse(content)):
        if isinstance(statement, ast.Import):
            for alias in statement.names:
                top, *parts = alias.name.split(".")
                if top == "bzzz":
                    # `import a.b` binds `a`, and so all that `a` holds.
                    modules += [_PACKAGE.joinpath(*parts[:end]) for end in range(len(parts) + 1)]
        elif isinstance(statement, ast.ImportFrom):
            parts = statement.module.split(".") if statement.module else []
            if statement.level:
                base = source.parents[statement.level - 1].joinpath(*parts)
            elif parts[0] == "bzzz":
                base = _PACKAGE.joinpath(*parts[1:])
            else:
                continue
            modules += [base, *(base / alias.name for alias in statement.names if base.is_dir())]
    paths = (path for module in modules for path in (module.with_suffix(".py"), module / "__init__.py"))
    return frozenset(path for path in paths if path.is_file())


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Unlike `ast.walk`, it skips expressions, which are most of a module and hold no import."""
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, field, ()):
            yield child
            yield from _statements(child)
