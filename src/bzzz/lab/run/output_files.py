"""Writes a study's CSV, report and records. If a write fails after games are played, it uses another name."""

import csv
import errno
import io
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from bzzz.files import is_stream, replacing, reserve, spare_folders, write_file, write_new
from bzzz.lab.run.csv_rows import CsvRow
from bzzz.lab.run.plan import Plan
from bzzz.locales import Phrase, system_error

_CHUNK = 1 << 20


class _NothingToWrite(Exception):
    """Leaves a file as it was."""


def check_writable(path: Path) -> None:
    """Raises now, so that a wrong path is reported before the games are played."""
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    with suppress(_NothingToWrite), replacing(path):
        raise _NothingToWrite


def make_folder(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    check_writable(folder / ".record")


def records_at_risk(plan: Plan, folder: Path, others: Iterable[Path]) -> Iterator[Path]:
    """The record files that might overwrite one of `others`, because they have its name or are links."""
    pattern = re.compile(rf"(?:{'|'.join(name or 'game' for name in plan.side_names)})-(\d{{7,}})\.json", re.IGNORECASE)
    names = {Path(os.path.realpath(other)).name for other in others}
    with suppress(OSError), os.scandir(folder) as entries:
        names |= {entry.name for entry in entries if entry.is_symlink()}
    for name in sorted(names):
        if (found := pattern.fullmatch(name)) and 1 <= int(found[1]) <= plan.deals * plan.games_per_deal:
            yield folder / name.lower()


class OutputFiles:
    """`problems` says what could not be written as asked, and where it is instead."""

    def __init__(self) -> None:
        self.problems: list[Phrase] = []
        self._spare_folders: dict[Path, Path] = {}
        self._records_lost = False

    def write(self, path: Path, content: str) -> Path | None:
        """Returns the path that was written, or None."""
        return self._write(path, lambda: [content.encode()])

    def write_records(self, folder: Path, records: Mapping[str, str]) -> None:
        for name, record in records.items():
            self._write_record(folder, name, record)

    @contextmanager
    def csv_writer(self, header: CsvRow, path: Path | None) -> Iterator[Callable[[Sequence[CsvRow]], None]]:
        """Yields a function that adds rows."""
        if path is None:
            yield lambda _: None
            return
        check_writable(path)
        if is_stream(path):
            with path.open("wb") as stream:
                stream.write(_as_csv([header]))
                yield lambda rows: stream.writelines([_as_csv(rows)])
            return
        spool = _Spool(path)
        try:
            yield lambda rows: spool.add(_as_csv(rows))
        finally:
            if spool.size:
                self._write(path, lambda: spool.chunks(_as_csv([header])))
            spool.close()

    def _write(self, path: Path, chunks: Callable[[], Iterable[bytes]]) -> Path | None:
        try:
            with replacing(path) as draft, draft.open("wb") as file:
                file.writelines(chunks())
        except OSError as error:
            for folder in spare_folders(path):
                with suppress(OSError):
                    spare = write_new(folder / path.name, chunks())
                    self._add_problem(path, error, spare)
                    return spare
            self._add_problem(path, error, None)
            return None
        return path

    def _write_record(self, folder: Path, name: str, record: str) -> None:
        try:
            write_file(folder / name, record)
        except OSError as error:
            if folder in self._spare_folders:
                with suppress(OSError):
                    write_file(self._spare_folders[folder] / name, record)
                    return
            for parent in spare_folders(folder):
                with suppress(OSError):
                    spare = reserve(parent / (folder.name or "records"), Path.mkdir)
                    try:
                        write_file(spare / name, record)
                    except OSError:
                        spare.rmdir()
                        raise
                    self._spare_folders[folder] = spare
                    cause = system_error(error)
                    self.problems.append(
                        Phrase("lab.records_moved", file=str(folder / name), cause=cause, to=str(spare))
                    )
                    return
            if not self._records_lost:
                self._records_lost = True
                self._add_problem(folder / name, error, None)

    def _add_problem(self, path: Path, error: OSError, spare: Path | None) -> None:
        key = "lab.output_moved" if spare else "lab.output_lost"
        self.problems.append(Phrase(key, file=str(path), cause=system_error(error), to=str(spare)))


def _as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


class _Spool:
    """Buffers rows in hidden files, kept open in case their folder is removed. If a disk fills, it uses another."""

    def __init__(self, path: Path) -> None:
        self.size = 0
        self._folders = spare_folders(path)
        self._parts: list[IO[bytes]] = []

    def add(self, data: bytes) -> None:
        self.size += len(data)
        while data:
            try:
                data = data[self._parts[-1].write(data) :]
            except (IndexError, OSError):
                self._parts.append(self._new_part())

    def _new_part(self) -> IO[bytes]:
        while self._folders:
            with suppress(OSError):
                return tempfile.NamedTemporaryFile(dir=self._folders.pop(0), prefix=".", suffix=".csv", buffering=0)
        return io.BytesIO()

    def chunks(self, first: bytes) -> Iterator[bytes]:
        yield first
        for part in self._parts:
            part.seek(0)
            while chunk := part.read(_CHUNK):
                yield chunk

    def close(self) -> None:
        for part in self._parts:
            with suppress(OSError):
                part.close()
