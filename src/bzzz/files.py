"""Writes users' files whole or not at all, and decides which of them a command may replace."""

import errno
import os
import re
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

_REPORT_SUFFIXES = (".csv", ".html", ".htm", ".pdf")
# The lab's CSV files, its pages and the kit begin like this.
_REPORT = re.compile(rb"game,(side,|ruleset,|players,ruleset,)|source,players,|<!doctype html>|%PDF")
# JSON and TOML after any comments, SQLite and NumPy's archives begin like this.
_DATA = re.compile(rb"""(?:\s++|(?:#|//|```)[^\r\n]*+)*+(?:[{[]|["']?[\w.-]+["']?[ \t]*=)|SQLite format|PK\x03""")
_SCORE_SHEET = re.compile(rb"player|jugador|points|puntos", re.IGNORECASE)
_BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xfe\xff"


class ProtectedFile(FileExistsError):
    """A command was asked to replace somebody's work without `--overwrite`."""


class _Abandoned(Exception):
    """Raising this inside `replacing` leaves the file as it was."""


def check_output(path: Path, overwrite: bool = False) -> None:
    """Raises an `OSError` unless a command may write to `path`, and can.

    This is the one rule for every command: a file is replaced only if it is empty or a report, which can be made again.
    Any other, such as a ruleset, record, pool, database, score sheet or set of weights, needs `overwrite`, which comes
    from `--overwrite` or from the run that resumes the file.
    """
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if not overwrite and path.is_file() and not _is_disposable(path):
        raise ProtectedFile(errno.EEXIST, os.strerror(errno.EEXIST), str(path))
    with suppress(_Abandoned), replacing(path):
        raise _Abandoned


def _is_disposable(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(2**16)
    text = start.replace(b"\0", b"").lstrip(_BYTE_ORDER_MARKS)  # UTF-16 is ASCII with zeros in between
    if not start or _REPORT.match(text):
        return True
    return path.resolve().suffix.lower() in _REPORT_SUFFIXES and not (_DATA.match(text) or _SCORE_SHEET.search(text))


def rescue_folder() -> Path:
    """Returns the one folder that keeps whatever could not be written where it was wanted, and creates it."""
    import platformdirs  # `import bzzz` has no other need of it

    folder = platformdirs.user_data_path("bzzz", appauthor=False) / "rescued"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def rescue(name: str, chunks: Iterable[bytes]) -> Path:
    """Writes a new file in the rescue folder, under `name` with a number added, and returns its path."""
    return write_new(rescue_folder() / name, chunks)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields a draft to write, which takes the place of `path` only if the block ends well."""
    target = Path(path)
    if is_stream(target):
        yield target  # a pipe or a device cannot be replaced, and keeps nothing half written
        return
    target = Path(os.path.realpath(target))
    draft = target.with_name(f".{secrets.token_hex(4)}{target.suffix[:16]}")
    try:
        if target.is_symlink():
            raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))
        if target.is_file() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        draft.touch()
        if target.is_file():
            shutil.copymode(target, draft)
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename is None or str(error.filename) == str(draft):
            error.filename, error.filename2 = os.fspath(path), None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replaces the file in one step, so that a failure leaves it as it was."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def is_stream(path: Path) -> bool:
    """Returns whether the path is a pipe or a device."""
    with suppress(OSError):
        return path.exists() and not path.is_file() and not path.is_dir()
    return False


def same_file(first: Path, second: Path) -> bool:
    """Returns whether two paths are one file, however they are spelt or linked, and even if it does not exist yet."""
    with suppress(OSError):
        return first.samefile(second)
    one, other = (os.path.normcase(os.path.realpath(path)) for path in (first, second))
    return one.casefold() == other.casefold() if sys.platform == "darwin" else one == other


def reserve(like: Path, create: Callable[[Path], object] = lambda path: path.touch(exist_ok=False)) -> Path:
    """Creates `name-1.ext`, or the next that is free, in a way that no other process can get the same."""
    numbers = count(1)
    while True:
        path = like.with_name(f"{like.stem[:60]}-{next(numbers)}{like.suffix[:16]}")
        if not os.path.lexists(path):
            with suppress(FileExistsError):
                create(path)
                return path


def write_new(like: Path, chunks: Iterable[bytes]) -> Path:
    """Writes under a name that `reserve` gives, and so replaces nothing."""
    path = reserve(like)
    try:
        with path.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return path
