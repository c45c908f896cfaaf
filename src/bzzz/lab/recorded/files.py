"""Finds the records among the files and folders that a user names."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from bzzz import BadFile
from bzzz.files import is_stream
from bzzz.game.errors import Fault
from bzzz.game.formats.decoding import read_bytes
from bzzz.lab.recorded.survey import Counted, Survey, Unused
from bzzz.locales import Phrase, system_error


def files_in(paths: Iterable[str]) -> Iterator[str | Unused]:
    """A file that is named is always read. In a folder, at any depth, hidden things are passed over."""
    for path in paths:
        if Path(path).is_dir():
            yield from _walk(path, set())
        else:
            yield path


def _walk(folder: str, seen: set[str]) -> Iterator[str | Unused]:
    """`seen` keeps links from leading round in a circle."""
    if (real := os.path.realpath(folder)) in seen:
        return
    seen.add(real)
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (a `Path` for each would take several times the memory)
    except OSError as error:
        yield Unused(folder, Fault(system_error(error)))
        return
    for name in names:
        path = os.path.join(folder, name)  # noqa: PTH118
        if name.startswith((".", "__MACOSX")):
            continue
        if os.path.isdir(path):  # noqa: PTH112 (`Path.is_dir` raises where the folder may not be searched)
            yield from _walk(path, seen)
        elif name.lower().endswith((".json", ".json.txt")) and not is_stream(Path(path)):
            yield path
        else:
            yield Unused(path, Fault(Phrase("study.unused.other_file")))


def add_file(survey: Survey, file: str) -> Counted | None:
    try:
        content = read_bytes(file)
    except BadFile as error:
        survey.unused.append(Unused(file, error.faults[0]))
        return None
    return survey.add(file, content)
