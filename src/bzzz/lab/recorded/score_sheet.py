"""Reads the kit's score sheet once it has been typed into a spreadsheet, with a row for each player of each game."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import time, timedelta
from typing import NamedTuple, NoReturn

from bzzz import BadFile, Ruleset
from bzzz.extras import require_extra
from bzzz.game.convert import SOURCES
from bzzz.game.errors import Fault
from bzzz.game.formats.decoding import MAX_RECORD_MEGABYTES, decode
from bzzz.game.formats.spelling import quoted, unaccented
from bzzz.game.formats.validation import FieldError
from bzzz.game.record import check_players
from bzzz.locales import LANGUAGES, Phrase, text
from bzzz.rules.constants import MAX_PLAYERS, MAX_ROUNDS

SUFFIXES = (".csv", ".tsv", ".xlsx")
_REQUIRED = ("game", "player", "order", "points")
_COLUMNS = (*_REQUIRED, *SOURCES, "rounds", "minutes")
_OF_THE_GAME = {"game", "order", "rounds", "minutes"}
_LIMITS = {"order": (1, MAX_PLAYERS), "rounds": (1, MAX_ROUNDS), "minutes": (1, 1440)}
_MOST_POINTS, _MOST_ROWS, _MOST_COLUMNS, _HEADER_WITHIN = 9999, 200_000, 100, 30
_MOST_UNPACKED = 100 * 2**20
# A whole number may have decimals that are zero, or the ending of an ordinal. Three decimals could be thousands.
_NUMBER = re.compile(r"'?\+?(\d{1,6})(?:[.,](\d{1,2}|\d{4,20}))?\s*(?:\.?[ºª°]|\.|st|nd|rd|th|min\.?|pts?\.?)?")
_BLANKS = ("", "-", "–", "—", "n/a", "na")

Row = tuple[int, Sequence[object]]  # with its line


class SheetPlayer(NamedTuple):
    name: str
    points: int
    sources: tuple[int | None, ...]  # None where it is not known


class SheetGame(NamedTuple):
    name: str
    line: int
    players: tuple[SheetPlayer, ...]  # in turn order
    rounds: int | None
    minutes: float | None


class _Entry(NamedTuple):
    line: int
    cells: dict[str, str]


def is_sheet(name: str, content: bytes) -> bool:
    return name.lower().removesuffix(".txt").endswith(SUFFIXES) or content.startswith(b"PK\x03\x04")


def read_sheet(content: bytes, ruleset: Ruleset) -> Iterator[SheetGame | Fault]:
    """Yields each game, or its first fault with the line. Raises `BadFile` if the file is no score sheet."""
    tables = _workbook(content) if content.startswith(b"PK") else _csv(content)
    found = [(title, entries) for title, rows in tables if (entries := _entries(rows)) is not None]
    if not found:
        raise BadFile([Fault(Phrase("sheet.no_header", columns=[_title(column) for column in _REQUIRED]))])
    if not any(entries for _, entries in found):
        raise BadFile([Fault(Phrase("sheet.no_rows"))])
    for title, entries in found:
        for name, own in _by_game(entries).items():
            try:
                yield _game(name, own, ruleset)
            except BadFile as error:
                fault = error.faults[0]
                in_tab = Phrase("sheet.in_tab", tab=quoted(title), fault=fault.phrase) if found[1:] else fault.phrase
                yield Fault(in_tab, line=fault.line)


def _csv(content: bytes) -> Iterator[tuple[str, list[Row]]]:
    """Yields the rows as split by whichever separator gives a header."""
    written = decode(content, MAX_RECORD_MEGABYTES)
    for separator in ",;\t|":
        reader, rows, line = csv.reader(io.StringIO(written), delimiter=separator, skipinitialspace=True), [], 1
        try:
            for cells in reader:
                rows.append((line, cells))
                line = reader.line_num + 1
                if len(rows) == _HEADER_WITHIN and not _header(rows):
                    break
        except csv.Error:
            _refuse(line, Phrase("sheet.bad_quotes"))
        if _header(rows):
            yield "", list(rows)
            return


def _workbook(content: bytes) -> Iterator[tuple[str, list[Row]]]:
    require_extra("lab", "openpyxl")
    import openpyxl

    too_big = BadFile([Fault(Phrase("fault.too_big", megabytes=MAX_RECORD_MEGABYTES))])
    if len(content) > MAX_RECORD_MEGABYTES * 2**20:
        raise too_big
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
                raise too_big
        for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            rows = sheet.iter_rows(max_col=_MOST_COLUMNS, values_only=True)
            yield sheet.title, list(zip(range(1, _MOST_ROWS + 2), rows, strict=False))
    except (zipfile.BadZipFile, LookupError, OSError, SyntaxError, TypeError, ValueError):
        raise BadFile([Fault(Phrase("sheet.bad_workbook"))]) from None


def _title(column: str) -> Phrase:
    return Phrase(f"sheet.column.{column}")


def _words(heading: object) -> str:
    """Returns a heading without its case, accents, punctuation or anything in brackets."""
    return "".join(re.findall(r"[a-z]", unaccented(re.sub(r"\(.*\)", "", str(heading or "")[:100]))))


def _header(rows: Sequence[Row]) -> tuple[int, dict[str, int]] | None:
    """Finds the row that names the columns, in any language, and returns its index and each column's."""
    meanings = {
        _words(name): column
        for column in _COLUMNS
        for language in LANGUAGES
        for name in (text(language, f"sheet.column.{column}"), *text(language, f"sheet.also.{column}").split(","))
    }
    for index, (line, cells) in enumerate(rows[:_HEADER_WITHIN]):
        named = [(meanings.get(_words(cell)), place) for place, cell in enumerate(cells[:_MOST_COLUMNS])]
        columns = {column: place for column, place in named if column}
        if columns.keys() >= set(_REQUIRED):
            for column, place in named:
                if column and columns[column] != place:
                    _refuse(line, Phrase("sheet.column_twice", column=_title(column)))
            return index, columns
    return None


def _entries(rows: Sequence[Row]) -> list[_Entry] | None:
    """Returns the rows below the header that say anything, or None if there is no header."""
    if not (header := _header(rows)):
        return None
    if len(rows) > _MOST_ROWS:
        raise BadFile([Fault(Phrase("sheet.too_many_rows", most=_MOST_ROWS))])
    (index, columns), entries = header, []
    titles = [_text(cell) for cell in rows[index][1]]
    for line, cells in rows[index + 1 :]:
        texts = [_text(cell) for cell in cells]
        known = {column: texts[place] if place < len(texts) else "" for column, place in columns.items()}
        if any(texts[len(titles) :]):  # a decimal comma, say, has pushed the cells along
            known["overflow"] = "yes"
        # The printed sheet has a numbered row for a player who may not have been there.
        if any(known[column] for column in known.keys() - _OF_THE_GAME) and texts != titles:
            entries.append(_Entry(line, known))
    return entries


def _text(cell: object) -> str:
    """Returns a cell as text. A spreadsheet takes 0:45 for a time, which is given in minutes."""
    if isinstance(cell, time):
        cell = timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second)
    if isinstance(cell, timedelta):
        cell = cell.total_seconds() / 60
    if isinstance(cell, float):
        cell = f"{cell:.2f}".removesuffix(".00")
    written = " ".join(str("" if cell is None else cell).split())
    return "" if written.lower() in _BLANKS else written


def _by_game(entries: Sequence[_Entry]) -> dict[str, list[_Entry]]:
    """Groups the rows. One that leaves the game out, as merged cells do, belongs to the game above it.

    So does the only row of a game if it goes on with the turn order above, or that game would count a player short.
    """
    games: dict[str, list[_Entry]] = {}
    sizes, name, next_order = Counter(entry.cells["game"].casefold() for entry in entries), "", ""
    for entry in entries:
        own = entry.cells["game"].casefold()
        if own and sizes[own] == 1 and entry.cells["order"] == next_order and sizes[name] > 1:
            entry.cells["stray"] = own
        else:
            name = own or name
        games.setdefault(name, []).append(entry)
        next_order = str(len(games[name]) + 1)
    return games


def _game(name: str, entries: Sequence[_Entry], ruleset: Ruleset) -> SheetGame:
    by_order: dict[int, SheetPlayer] = {}
    shared: dict[str, float] = {}
    for entry in entries:
        if "overflow" in entry.cells:
            _refuse(entry.line, Phrase("sheet.overflow"))
        if "stray" in entry.cells:
            _refuse(entry.line, Phrase("sheet.disagrees", column=_title("game"), game=quoted(name)))
        for column in _REQUIRED:
            if not (name if column == "game" else entry.cells[column]):
                _refuse(entry.line, Phrase("sheet.missing", column=_title(column)))
        if (order := int(_number(entry, "order"))) in by_order:
            _refuse(entry.line, Phrase("sheet.order_twice", game=quoted(name), order=order))
        by_order[order] = _player(entry)
        for column in ("rounds", "minutes"):
            if entry.cells.get(column) and shared.setdefault(column, _number(entry, column)) != _number(entry, column):
                _refuse(entry.line, Phrase("sheet.disagrees", column=_title(column), game=quoted(name)))
    line = entries[0].line
    if gaps := set(range(1, max(by_order))) - by_order.keys():
        _refuse(line, Phrase("sheet.order_gap", game=quoted(name), order=min(gaps)))
    try:
        check_players(ruleset, len(by_order))
    except FieldError as error:
        _refuse(line, Phrase("sheet.players", game=quoted(name), fault=error.phrase))
    players = tuple(by_order[order] for order in sorted(by_order))
    return SheetGame(name, line, players, int(shared.get("rounds", 0)) or None, shared.get("minutes"))


def _player(entry: _Entry) -> SheetPlayer:
    """Reads a row. If it gives any points by source, an empty source is 0, and they must agree with the total."""
    points, listed = int(_number(entry, "points")), [source for source in SOURCES if source in entry.cells]
    if points and not any(entry.cells[source] for source in listed):
        listed = []
    known = {source: int(_number(entry, source)) if entry.cells[source] else 0 for source in listed}
    if (total := sum(known.values())) > points or (total < points and len(known) == len(SOURCES)):
        _refuse(entry.line, Phrase("sheet.sum", total=total, points=points))
    return SheetPlayer(entry.cells["player"], points, tuple(map(known.get, SOURCES)))


def _number(entry: _Entry, column: str) -> float:
    written, (low, high) = entry.cells[column], _LIMITS.get(column, (0, _MOST_POINTS))
    found = _NUMBER.fullmatch(written.lower())
    value = float(f"{found[1]}.{found[2] or 0}") if found else -1.0
    if not (low <= value <= high and (column == "minutes" or value.is_integer())):
        key = "sheet.minutes" if column == "minutes" else "sheet.whole"
        _refuse(entry.line, Phrase(key, column=_title(column), low=low, high=high, found=quoted(written)))
    return value


def _refuse(line: int, phrase: Phrase) -> NoReturn:
    raise BadFile([Fault(phrase, line=line)])
