"""Keeps a tournament in JSON lines that are only ever added to, so that being stopped at any moment loses no deal.

The first line has the terms. Each of the others is an entrant or a deal. An entrant's last line counts.
"""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from bzzz import BadFile, BzzzError, Ruleset
from bzzz.game.errors import Fault
from bzzz.game.formats.decoding import MAX_BYTES
from bzzz.game.formats.validation import FieldError, StrictModel, read_format
from bzzz.lab.tournament.results import Deal, Results, SequentialTerms, Terms
from bzzz.locales import Phrase

FORMAT = 1
_KIND = "tournament"

_Share = Annotated[float, Field(gt=0, lt=0.5)]


class _Header(StrictModel):
    players: int
    seed: int
    sequential: tuple[_Share, _Share] | None
    ruleset: dict[str, Any]


class _Entry(StrictModel):
    entrant: str
    definition: str


class _Deal(StrictModel):
    deal: int
    table: tuple[str, ...]
    scores: tuple[tuple[Annotated[int, Field(ge=0, lt=10**9)], ...], ...]


_LINE: TypeAdapter[_Deal | _Entry] = TypeAdapter(_Deal | _Entry)


class Journal:
    """A tournament's file, and what this process knows it to hold."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._size = self._whole = 0  # These are the bytes in the file, and in its whole lines.
        self._entrants: dict[str, str] = {}
        self._deals = 0

    def read(self) -> Results | None:
        """Returns the results, or None if there is no such file yet. A last line that was cut short is left out."""
        if not self._path.exists():
            return None
        if not self._path.is_file():
            raise self._bad(Phrase("tournament.not_its_file"))
        results = None
        with self._path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_BYTES), b""), 1):
                self._size += len(line)
                if results is None:
                    results = Results(self._terms(line))
                elif line.strip() and not _add(results, line):
                    if line.endswith(b"\n") or file.peek():
                        raise self._bad(Phrase("tournament.damaged"), number)
                    break
                self._whole = self._size
        if results:
            self._entrants, self._deals = dict(results.entrants), len(results.deals)
        return results

    def write(self, results: Results) -> None:
        """Adds what is new."""
        lines = [] if self._whole else [_header(results.terms)]
        entrants = [entry for entry in results.entrants.items() if entry not in self._entrants.items()]
        lines += [{"entrant": name, "definition": definition} for name, definition in entrants]
        lines += [{"deal": n, **deal._asdict()} for n, deal in enumerate(results.deals[self._deals :], self._deals)]
        if lines:
            self._append(lines)
            self._entrants, self._deals = dict(results.entrants), len(results.deals)

    def _append(self, lines: Iterable[object]) -> None:
        with self._path.open("a+b") as file:
            if file.seek(0, os.SEEK_END) != self._size:
                raise BzzzError("file_changed", Phrase("tournament.file_changed", file=str(self._path)))
            file.truncate(self._whole)
            file.seek(max(0, self._whole - 1))
            gap = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.seek(0, os.SEEK_END)
            added = file.write(gap + "".join(f"{json.dumps(line)}\n" for line in lines).encode())
        self._size = self._whole = self._whole + added

    def _terms(self, line: bytes) -> Terms:
        try:
            data = json.loads(line)
            if not isinstance(data, dict) or data.pop("kind", None) != _KIND:
                raise ValueError
            read_format(data.pop("format", None), FORMAT)
            header = _Header.model_validate(data)
            ruleset = Ruleset.from_json(header.ruleset)
            if header.players not in ruleset.bees:
                raise ValueError
        except (FieldError, BadFile) as error:
            raise self._bad(error.phrase, 1) from None
        except (ValueError, RecursionError):
            raise self._bad(Phrase("tournament.not_its_file")) from None
        sequential = SequentialTerms(*header.sequential) if header.sequential else None
        return Terms(ruleset, header.players, header.seed, sequential)

    def _bad(self, phrase: Phrase, line: int | None = None) -> BadFile:
        return BadFile([Fault(phrase, line=line)], str(self._path))


def _header(terms: Terms) -> dict[str, Any]:
    about = {"players": terms.players, "seed": terms.seed, "sequential": terms.sequential}
    return {"kind": _KIND, "format": FORMAT, **about, "ruleset": terms.ruleset.to_json()}


def _add(results: Results, line: bytes) -> bool:
    """Adds a line to the results, and tells whether it was sound."""
    try:
        read = _LINE.validate_json(line)
    except ValueError:
        return False
    if isinstance(read, _Entry):
        results.entrants[read.entrant] = read.definition
        return True
    lengths = {len(read.table), len(read.scores), *map(len, read.scores)}
    known = len(set(read.table)) > 1 and all(name in results.entrants for name in read.table)
    if sound := read.deal == len(results.deals) and lengths == {results.terms.players} and known:
        results.deals.append(Deal(read.table, read.scores))
    return sound
