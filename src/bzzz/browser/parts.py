"""Gathers the engine's large files: Pyodide, Python's library, BZZZ with its libraries, the search and the lab."""

import gzip
import hashlib
import io
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatch
from functools import partial
from importlib.metadata import distribution, version
from pathlib import Path
from typing import NamedTuple, TypeAlias

from bzzz.files import write_file
from bzzz.locales import LANGUAGES
from bzzz.rules.jit.cache import key_of

Files: TypeAlias = dict[str, bytes]

_HERE, _PACKAGE = Path(__file__).parent, Path(__file__).parents[1]
_PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
# These are taken as they are installed, so that both editions run the same versions.
_LIBRARIES = (
    "pydantic",
    "annotated-types",
    "typing-extensions",
    "typing-inspection",
    "babel",
    "charset-normalizer",
    "tomlkit",
)
_LAB_LIBRARIES = ("jinja2", "markupsafe", "openpyxl", "et-xmlfile")
_UNUSED = (
    *("*__pycache__/*", "*.pyi", "*.typed", "*.dist-info/*", "../*", "*-linux-gnu.so", "*-darwin.so", "*.pyd"),
    *("pydantic/v1/*", "pydantic/mypy.py", "babel/messages/*"),
    *("numpy/*tests*", "numpy/f2py/*", "numpy/testing/*", "numpy/_pyinstaller/*", "numpy/*/include/*", "*.a", "*.pxd"),
    *(f"bzzz/{name}/*" for name in ("cli", "client", "envs", "server", "terminal", "kit/fonts", "browser/licences")),
    "bzzz/bots/hard/weights.json",
    "bzzz/bots/training/*",
    *(
        f"{name}/*"
        for name in ("_pyrepl", "dbm", "http", "multiprocessing", "sqlite3", "unittest", "wsgiref", "xmlrpc")
    ),
    *(f"{name}.py" for name in ("bdb", "doctest", "ftplib", "imaplib", "mailbox", "optparse", "pdb", "pickletools")),
    *(f"{name}.py" for name in ("poplib", "pydoc", "smtplib", "_pydatetime", "_pydecimal", "_pyio")),
)


class Engine(NamedTuple):
    """Holds each part by its name, compressed, and the licence of all that is in them, by a file's name."""

    parts: Files
    licences: Files


def gather(pyodide: Path, cache: Path) -> Engine:
    """Gathers them from Pyodide's folder and from PyPI. What is slow to make is kept in `cache`."""
    cache.mkdir(parents=True, exist_ok=True)
    core = _installed(_LIBRARIES) | _wheel(f"pydantic-core=={version('pydantic-core')}", cache)
    lab = _installed(_LAB_LIBRARIES) | _wheel("numpy", cache)
    paths = {f"bzzz/{path.relative_to(_PACKAGE).as_posix()}": path for path in _PACKAGE.rglob("*") if path.is_file()}
    own = {name: path.read_bytes() for name, path in paths.items() if _is_used(name)}
    own_lab = {name: own.pop(name) for name in list(own) if name.startswith("bzzz/lab/")}
    sources = {
        "python": _unzipped(pyodide / "python_stdlib.zip") | _in_site_packages(core),
        "bzzz": _in_site_packages(own),
        "lab": _in_site_packages(lab | own_lab),
    }
    plain = {"loader": "pyodide.mjs", "runtime": "pyodide.asm.mjs", "interpreter": "pyodide.asm.wasm"}
    parts = {name: _compressed((pyodide / file).read_bytes()) for name, file in plain.items()}
    parts |= _archives(sources, pyodide, cache)
    lowering = b"".join((_HERE / name).read_bytes() for name in ("wasm.py", "search.py", "../bots/hard/weights.json"))
    parts["search"] = _cached(cache, "search", key_of(_PACKAGE / "bots" / "hard").encode() + lowering, _search)
    licences = {path.name: path.read_bytes() for path in (_HERE / "licences").iterdir()}
    for name, content in (core | lab | _installed(["bzzz"])).items():
        if fnmatch(name.upper(), "*.DIST-INFO/*LICEN[CS]E*") or name.endswith(".cyclonedx.json"):
            licences[name.replace(".dist-info", "").replace("/licenses/", "/")] = content
    return Engine(parts, licences)


def _is_used(name: str) -> bool:
    if name.startswith("babel/locale-data/"):
        return Path(name).stem in ("root", *LANGUAGES)
    return not any(fnmatch(name, pattern) for pattern in _UNUSED)


def _in_site_packages(files: Files) -> Files:
    return {f"site-packages/{name}": content for name, content in files.items() if _is_used(name)}


def _installed(names: Iterable[str]) -> Files:
    files = (file for name in names for file in distribution(name).files or ())
    return {file.as_posix(): file.read_binary() for file in files if _is_used(str(file)) or ".dist-info" in str(file)}


def _unzipped(archive: Path) -> Files:
    with zipfile.ZipFile(archive) as opened:
        names = (name for name in opened.namelist() if not name.endswith("/"))
        return {name: opened.read(name) for name in names if _is_used(name) or ".dist-info" in name}


def _wheel(requirement: str, cache: Path) -> Files:
    """Returns the files of a library's wheel for Pyodide."""
    folder = cache / requirement
    if not any(folder.glob("*.whl")):
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:", *_PLATFORM]
        subprocess.run([*download, "--dest", folder, requirement], check=True)
    return _unzipped(max(folder.glob("*.whl")))


def _archives(sources: Mapping[str, Files], pyodide: Path, cache: Path) -> Files:
    """Returns each set of files as a tar archive of bytecode, which imports in half the time of source."""
    compiler = (pyodide / "package.json").read_bytes() + (_HERE / "bytecode.mjs").read_bytes()

    def archive(files: Files) -> bytes:
        with tempfile.TemporaryDirectory() as scratch:
            root, packed = Path(scratch, "files"), io.BytesIO()
            for name, content in files.items():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_bytes(content)
            subprocess.run(["node", _HERE / "bytecode.mjs", pyodide.resolve(), scratch], check=True)
            with tarfile.open(fileobj=packed, mode="w", format=tarfile.USTAR_FORMAT) as tar:
                for path in sorted(path for path in root.rglob("*") if path.is_file()):
                    entry = tarfile.TarInfo(path.relative_to(root).as_posix())
                    assert len(entry.name) <= tarfile.LENGTH_NAME, entry.name  # pyodide.js reads no longer ones
                    entry.size = path.stat().st_size
                    tar.addfile(entry, io.BytesIO(path.read_bytes()))
        return _compressed(packed.getvalue())

    return {
        name: _cached(cache, name, compiler + repr(sorted(files.items())).encode(), partial(archive, files))
        for name, files in sources.items()
    }


def _search() -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([sys.executable, "-m", "bzzz.browser.wasm", file := Path(scratch, "search.wasm")], check=True)
        return _compressed(file.read_bytes())


def _compressed(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)


def _cached(cache: Path, name: str, inputs: bytes, make: Callable[[], bytes]) -> bytes:
    file = cache / f"{name}-{hashlib.sha256(inputs).hexdigest()[:16]}"
    if not file.exists():
        write_file(file, make())
    return file.read_bytes()
