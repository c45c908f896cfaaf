"""Where compiled code is kept. Numba sees only edits to a function's own file, so all of them name the folder."""

import hashlib
import os
import re
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"^from bzzz((?:\.\w+)+) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def cache_folder(source: str, settings: str) -> Path | None:
    """None where nothing can be written: the code is then compiled on every run."""
    digest = hashlib.sha256(settings.encode())
    try:
        for path in sorted(_with_imports(Path(source))):
            digest.update(path.read_bytes())
        root = os.environ.get("BZZZ_CACHE") or platformdirs.user_cache_dir("bzzz", appauthor=False)
        folder = Path(root) / "compiled" / digest.hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"room")
    except OSError:
        return None
    return folder


def _with_imports(source: Path) -> set[Path]:
    """A file, and every module of the package that it imports, however indirectly."""
    found, unread = {source}, [source]
    while unread:
        new = _imports(unread.pop()) - found
        found |= new
        unread += new
    return found


@cache
def _imports(source: Path) -> frozenset[Path]:
    paths = set()
    for module, names in _IMPORT.findall(source.read_bytes()):
        base = _PACKAGE.joinpath(*module.decode().split("."))
        paths |= {base.with_suffix(".py"), base / "__init__.py"}
        paths |= {base / f"{name.decode()}.py" for name in re.findall(rb"\w+", names)}
    return frozenset(path for path in paths if path.is_file())
