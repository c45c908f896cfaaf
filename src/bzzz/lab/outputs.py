"""The files that a study leaves."""

import csv
import errno
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bzzz.files import replacing, write_file
from bzzz.lab.batch import Batch
from bzzz.lab.lines import header
from bzzz.lab.plan import Plan


class _NothingToWrite(Exception):
    """Leaves a file as it was."""


def check_writable(path: Path) -> None:
    """So that a slip in a path is told before the games are played, and not after."""
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    with suppress(_NothingToWrite), replacing(path):
        raise _NothingToWrite


@contextmanager
def keeping(plan: Plan, table: Path | None, folder: Path | None) -> Iterator[Callable[[Batch], None]]:
    """Gives what writes each batch's lines and records as they come."""
    lines = 0

    def keep(batch: Batch) -> None:
        nonlocal lines
        if table:
            writer.writerows(batch.lines)
            lines += len(batch.lines)
        if folder:
            for name, record in batch.records.items():
                write_file(folder / name, record)

    with suppress(_NothingToWrite), ExitStack() as stack:
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        if table:
            check_writable(table)
            draft = stack.enter_context(replacing(table))
            writer = csv.writer(stack.enter_context(draft.open("w", encoding="utf-8", newline="")))
            writer.writerow(header(plan))
        yield keep
        if not lines:
            raise _NothingToWrite
