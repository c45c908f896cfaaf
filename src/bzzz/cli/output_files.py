"""Checks a command's output files before the work begins, and writes them whole when it ends."""

import codecs
import csv
import io
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import combinations
from pathlib import Path
from typing import IO, TypeAlias

from bzzz.bots.pool import Pool, files_of
from bzzz.cli.output import explain
from bzzz.files import check_output, is_stream, replacing, rescue, rescue_folder, reserve, same_file, write_file
from bzzz.game.errors import BzzzError
from bzzz.game.ruleset.model import file_of
from bzzz.locales import Phrase

AddRows: TypeAlias = Callable[[Iterable[Sequence[object]]], None]

_RECORD = re.compile(r"(game|a|b|v\d+)-\d{7,}\.json", re.IGNORECASE)
_CHUNK = 2**20


def inputs_of(rulesets: Iterable[str | None], bots: Iterable[str | None] = (), pool: Pool | None = None) -> list[Path]:
    """Returns the files behind these names. Call it once the bots are made, so that their modules are loaded."""
    modules = {bot.strip().partition(":")[0] for bot in bots if bot and ":" in bot}
    sources = (getattr(sys.modules.get(module), "__file__", None) for module in modules)
    own = [*(Path(file) for file in sources if file), *(files_of(pool) if pool else ())]
    return [*(file_of(name) for name in rulesets if name), *own]


class OutputFiles:
    """Writes the files that a command's flags name. `problems` says which of them failed, and where they are now."""

    def __init__(
        self,
        paths: Mapping[str, Path | None],
        inputs: Iterable[Path] = (),
        overwrite: bool = False,
        resumed: Path | None = None,
    ) -> None:
        """Raises unless each flag's path may be written. `resumed` is a file that this run continues."""
        self.problems: list[Phrase] = []
        self._paths = {flag: path for flag, path in paths.items() if path}
        self._overwrite, self._resumed = overwrite, resumed
        _check_distinct(self._paths, inputs)
        for path in self._paths.values():
            check_output(path, self._may_replace(path))

    def write(self, path: Path, content: str | bytes) -> Path | None:
        """Writes to `path`, or else to the rescue folder. Returns where the content is, or None if both failed."""
        return self._write(path, lambda: [content.encode() if isinstance(content, str) else content])

    def preview(self, path: Path, content: str) -> None:
        """Writes a result that a later one will replace. A failure is ignored, and a pipe waits for the last one."""
        if not is_stream(path):
            with suppress(OSError):
                check_output(path, self._may_replace(path))
                write_file(path, content)

    @contextmanager
    def csv_writer(self, header: Sequence[object], path: Path | None) -> Iterator[AddRows]:
        """Yields a function that adds rows. The file is replaced at the end, and only if there was a row."""
        if path is None:
            yield lambda _: None
        elif is_stream(path):
            with path.open("wb") as stream:
                stream.write(_as_csv([header]))
                yield lambda rows: stream.writelines([_as_csv(rows)])
        else:
            # The rows wait in a file without a name, which outlives the removal of its folder.
            with tempfile.TemporaryFile(dir=path.resolve().parent, buffering=0) as spool:
                try:
                    yield lambda rows: self._add_rows(path, spool, _as_csv(rows))
                finally:
                    if not spool.closed and spool.tell():
                        self._write(path, lambda: _csv_chunks(_as_csv([header]), spool))

    def record_writer(self, folder: Path, inputs: Sequence[Path]) -> Callable[[str, str], None]:
        """Returns a function that writes a record under a name. The folder never mixes the records of two runs."""
        earlier = self._earlier_records(folder, inputs)
        folder.mkdir(parents=True, exist_ok=True)
        check_output(folder / ".record")
        target: Path | None = folder

        def write(name: str, record: str) -> None:
            nonlocal target
            try:
                # The earlier records stay until this run has something to put in their place.
                while earlier:
                    earlier.pop().unlink(missing_ok=True)
                if target:
                    _write_record(target, name, record)
            except OSError as error:
                failed, target = target, None
                earlier.clear()
                if failed == folder:
                    with suppress(OSError):
                        target = reserve(rescue_folder() / (folder.name or "records"), Path.mkdir)
                key = "cli.records_moved" if target else "cli.records_lost"
                self.problems.append(Phrase(key, folder=str(failed), cause=explain(error), to=str(target)))
                write(name, record)

        return write

    def _earlier_records(self, folder: Path, inputs: Sequence[Path]) -> list[Path]:
        """Returns the records that an earlier run left in the folder, and raises if they may not be removed."""
        found = (path for pattern in ("*", "[0-9]-players/*") for path in folder.glob(pattern))
        earlier = [path for path in found if _RECORD.fullmatch(path.name)]
        if earlier and not self._overwrite:
            raise BzzzError("exists", Phrase("cli.records_exist", folder=str(folder), count=len(earlier)))
        named = [Path(os.path.realpath(path)).name for path in self._paths.values()]
        for path in (folder, *earlier, *(folder / name for name in named if _RECORD.fullmatch(name))):
            _check_distinct(self._paths | {"--records": path}, inputs)
        return earlier

    def _may_replace(self, path: Path) -> bool:
        return self._overwrite or (self._resumed is not None and same_file(path, self._resumed))

    def _add_rows(self, path: Path, spool: IO[bytes], rows: bytes) -> None:
        try:
            while rows and not spool.closed:
                rows = rows[spool.write(rows) :]
        except OSError as error:
            spool.close()
            self.problems.append(Phrase("cli.output_lost", file=str(path), cause=explain(error)))

    def _write(self, path: Path, chunks: Callable[[], Iterable[bytes]]) -> Path | None:
        try:
            check_output(path, self._may_replace(path))  # another program may have written it meanwhile
            with replacing(path) as draft, draft.open("wb") as file:
                file.writelines(chunks())
        except OSError as error:
            try:
                rescued = rescue(path.name, chunks())
            except OSError:
                self.problems.append(Phrase("cli.output_lost", file=str(path), cause=explain(error)))
                return None
            self.problems.append(Phrase("cli.output_moved", file=str(path), cause=explain(error), to=str(rescued)))
            return rescued
        return path


def _check_distinct(paths: Mapping[str, Path], inputs: Iterable[Path]) -> None:
    """Raises if an output is one of the command's inputs, or if two outputs are one file."""
    for source in inputs:
        for flag, path in paths.items():
            # A terminal or a pipe can be both read and written.
            if same_file(path, source) and source.is_file():
                raise BzzzError("same_file", Phrase("cli.overwrites_input", flag=flag, file=str(source)))
    for (first, path), (second, other) in combinations(paths.items(), 2):
        if same_file(path, other):
            raise BzzzError("same_file", Phrase("cli.same_output", first=first, second=second, file=str(path)))


def _write_record(folder: Path, name: str, record: str) -> None:
    path = folder / name
    if path.parent != folder:
        path.parent.mkdir(exist_ok=True)
    if path.exists():  # another run is writing to this folder
        check_output(path)
    write_file(path, record)


def _as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def _csv_chunks(header: bytes, rows: IO[bytes]) -> Iterator[bytes]:
    """Yields a CSV file. Excel reads accents rightly only after a byte order mark, which ASCII does without."""

    def chunks() -> Iterator[bytes]:
        rows.seek(0)
        return iter(lambda: rows.read(_CHUNK), b"")

    yield header if all(chunk.isascii() for chunk in chunks()) else codecs.BOM_UTF8 + header
    yield from chunks()
