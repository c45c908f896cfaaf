"""Writing users' files whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Gives a draft to write, which takes the place of `path` only if the block ends well."""
    target = Path(path)
    if target.exists() and not target.is_file() and not target.is_dir():
        yield target  # a pipe or a device cannot be replaced, and keeps nothing half written
        return
    target = target.resolve()
    draft = target.with_name(f".{secrets.token_hex(4)}{target.suffix[:16]}")
    try:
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
        if draft.exists():
            draft.unlink()


def write_file(path: str | os.PathLike[str], content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
