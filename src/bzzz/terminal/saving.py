"""Saves and loads a terminal game. The file is a record whose extra key `bots` says who plays each seat."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bzzz import Game
from bzzz.files import is_stream, rescue, write_file, write_new
from bzzz.game.formats.decoding import MAX_RECORD_MEGABYTES, decode, read_bytes
from bzzz.game.formats.parsing import parse_json
from bzzz.game.formats.spelling import REPEATED, canonical
from bzzz.game.record import bots_in, record_text
from bzzz.locales import Phrase, system_error

_DEFAULT_FILE = Path("bzzz-game.json")


class SavedGame(NamedTuple):
    game: Game
    bots: Sequence[str | None]
    extra_keys: dict[str, Any]  # a record's other keys, such as a date, which saving again must not lose


def load(path: Path, seed: int | None) -> SavedGame:
    """Reads a record, whose `bots` are empty if it does not say. Trust none: a file sent by mail can name any code."""
    data = read_bytes(path)
    game = Game.from_bytes(data, str(path), seed)
    record, ours = parse_json(decode(data, MAX_RECORD_MEGABYTES)), {*game.record(), "bots"}
    bots = bots_in(record, len(game.players))
    return SavedGame(
        game, bots, {key: value for key, value in record.items() if canonical(key.rstrip(REPEATED)) not in ours}
    )


class Saver:
    """Saves one game again and again, to a new file unless it is given a `path` that it may replace.

    If the file cannot be written, or another program changes it, the game goes on in the rescue folder.
    """

    def __init__(self, saved: SavedGame, path: Path | None) -> None:
        self._saved, self._path = saved, path
        self._own_contents = [_content_of(path)] if path else []
        self._already_said: set[str] = set()

    def autosave(self, game: Game) -> list[Phrase]:
        """Saves, and returns the messages that have not been shown yet."""
        if self._path and is_stream(self._path):
            return []  # a pipe can take only one record
        messages = [phrase for phrase in self._save(game, "play.saving") if str(phrase) not in self._already_said]
        self._already_said.update(map(str, messages))
        return messages

    def save(self, game: Game) -> list[Phrase]:
        """Saves, and returns messages that say where."""
        return list(self._save(game, "play.finished" if game.over else "play.saved"))

    def _save(self, game: Game, success: str) -> Iterator[Phrase]:
        record = game.record() | self._saved.extra_keys | {"bots": list(self._saved.bots)}
        content = record_text(record).encode(errors="backslashreplace")
        if problem := self._write(content):
            yield problem
            try:
                self._path = rescue(_DEFAULT_FILE.name, [content])
            except OSError as error:
                yield Phrase("play.not_saved", file=str(error.filename), cause=system_error(error))
                return
        self._own_contents = [content]
        yield Phrase(success, file=f'"{self._path}"' if " " in str(self._path) else str(self._path))

    def _write(self, content: bytes) -> Phrase | None:
        """Writes the game's own file, or returns why it could not."""
        try:
            if self._path is None:
                self._path = write_new(_DEFAULT_FILE, [content])
            elif (found := _content_of(self._path)) and found not in self._own_contents:
                return Phrase("play.changed", file=str(self._path))
            else:
                self._own_contents = [found, content]  # Ctrl-C may come in the middle of the write
                write_file(self._path, content)
        except OSError as error:
            return Phrase("play.not_saved", file=str(self._path or _DEFAULT_FILE), cause=system_error(error))
        return None


def _content_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
