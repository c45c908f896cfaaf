"""Saves and loads a terminal game. The file is a record whose extra key `bots` says who plays each seat."""

from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bzzz import Game
from bzzz.files import is_stream, spare_folders, write_file, write_new
from bzzz.game.formats.decoding import MAX_RECORD_MEGABYTES, decode, read_bytes
from bzzz.game.formats.parsing import parse_json
from bzzz.game.formats.spelling import REPEATED, canonical
from bzzz.game.record import record_text
from bzzz.locales import Phrase, system_error

_DEFAULT_FILE = Path("bzzz-game.json")


class SavedGame(NamedTuple):
    game: Game
    bots: Sequence[str | None]
    extra_keys: dict[str, Any]  # a record's other keys, such as a date, which saving again must not lose


def load(path: Path, seed: int | None) -> SavedGame:
    """`bots` is empty if the record does not say. Trust none of them: a file that came by mail can name any code."""
    data = read_bytes(path)
    game = Game.from_bytes(data, str(path), seed)
    record, ours = parse_json(decode(data, MAX_RECORD_MEGABYTES)), {*game.record(), "bots"}
    bots = record.get("bots")
    if not (isinstance(bots, list) and len(bots) == len(game.players) and all(map(_is_bot, bots))):
        bots = []
    return SavedGame(
        game, bots, {key: value for key, value in record.items() if canonical(key.rstrip(REPEATED)) not in ours}
    )


def _is_bot(value: object) -> bool:
    return value is None or (isinstance(value, str) and value != "")


class Saver:
    """Saves one game repeatedly. It never loses a file's contents, except those of its own last save."""

    def __init__(self, saved: SavedGame, path: Path | None, resumed: bool) -> None:
        """`resumed` says that the game was read from `path`."""
        self._saved, self._path = saved, path
        self._own_contents: tuple[bytes | None, ...] = (_content_of(path),) if path and resumed else ()
        self._already_said: set[str] = set()
        self._kept: list[Phrase] = []

    def autosave(self, game: Game) -> list[Phrase]:
        """Saves, and returns the messages that have not been shown yet."""
        if self._path and is_stream(self._path):
            return []  # a pipe can take only one record
        messages = [phrase for phrase in self._save(game, "play.saving") if str(phrase) not in self._already_said]
        self._already_said.update(map(str, messages))
        return messages

    def save(self, game: Game) -> list[Phrase]:
        """Saves in the first place that can be written, and returns messages that say where."""
        messages = list(self._save(game, "play.finished" if game.over else "play.saved"))
        return [*(phrase for phrase in self._kept if phrase not in messages), *messages]

    def _save(self, game: Game, success: str) -> Iterator[Phrase]:
        record = game.record() | self._saved.extra_keys | {"bots": list(self._saved.bots)}
        content = record_text(record).encode(errors="backslashreplace")
        written = self._path is not None and (yield from self._replace(self._path, content))
        for folder in () if written else self._spare_folders():
            try:
                self._path, written = write_new(folder / _DEFAULT_FILE, [content]), True
                break
            except OSError as error:
                yield Phrase("play.not_saved", file=str(folder / _DEFAULT_FILE), cause=system_error(error))
        if written:
            self._own_contents = (content,)
            yield Phrase(success, file=f'"{self._path}"' if " " in str(self._path) else str(self._path))

    def _spare_folders(self) -> list[Path]:
        """The file's own folder first. The home folder is preferred to the current one, as it is easier to find."""
        folders = spare_folders(self._path or _DEFAULT_FILE)
        return [folder for folder in folders if folder != Path() or folder == (self._path or _DEFAULT_FILE).parent]

    def _replace(self, path: Path, content: bytes) -> Generator[Phrase, None, bool]:
        try:
            if (found := _content_of(path)) and found not in self._own_contents:
                if self._own_contents:
                    yield Phrase("play.changed", file=str(path))
                    return False
                kept = write_new(path.with_name(f"{path.stem}-old{path.suffix}"), [found])
                self._kept = [Phrase("play.kept", file=str(path), to=str(kept))]  # said again at the end
                yield from self._kept
            # Both count as this game's, in case Ctrl-C comes in the middle of the write.
            self._own_contents = (found, content)
            write_file(path, content)
        except OSError as error:
            yield Phrase("play.not_saved", file=str(path), cause=system_error(error))
            return False
        return True


def _content_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
