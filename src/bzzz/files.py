"""Writing users' files whole or not at all."""

import errno
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Gives a draft to write, which takes the place of `path` only if the block ends well."""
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
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def is_stream(path: Path) -> bool:
    """Whether it is a pipe or a device."""
    with suppress(OSError):
        return path.exists() and not path.is_file() and not path.is_dir()
    return False


def same_file(first: Path, second: Path) -> bool:
    """However they are spelt or linked, and whether or not they exist yet."""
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


def spare_folders(path: Path) -> list[Path]:
    """Where to keep what cannot be written to `path`, the best first."""
    folders = [Path()] if is_stream(path) else [path.parent, Path()]
    for find in (Path.home, tempfile.gettempdir):
        with suppress(OSError, RuntimeError):
            folders.append(Path(find()))
    return list(dict.fromkeys(folders))
