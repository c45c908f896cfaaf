"""A sitting as a record: the game, and under the key `bots` who plays each seat."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from bzzz import Game
from bzzz.bots import NAMES
from bzzz.files import write_file
from bzzz.game.reading.decoding import decode, read_bytes
from bzzz.game.reading.parsing import parse_json
from bzzz.game.reading.spelling import REPEATED, word
from bzzz.game.record import record_text
from bzzz.locales import Phrase, system_error


class Saved(NamedTuple):
    game: Game
    bots: Sequence[str | None]
    own_keys: dict[str, Any]  # a record's other keys, such as a date, which saving again must not lose


def load(path: Path, seed: int | None) -> Saved:
    """`bots` is empty if the record does not say."""
    data = read_bytes(path)
    game = Game.from_bytes(data, str(path), seed)
    record, ours = parse_json(decode(data)), {*game.record(), "bots"}
    bots = record.get("bots")
    # Only our own bots: a file that came by mail must not be able to name code to run.
    if not (isinstance(bots, list) and len(bots) == len(game.players) and all(bot in (None, *NAMES) for bot in bots)):
        bots = []
    return Saved(game, bots, {key: value for key, value in record.items() if word(key.rstrip(REPEATED)) not in ours})


def save(saved: Saved, path: Path | None) -> Iterator[Phrase]:
    """Writes it somewhere, if anywhere will take it, and says where."""
    content = record_text(saved.game.record() | saved.own_keys | {"bots": list(saved.bots)})
    for folder in (None, Path.home(), Path(tempfile.gettempdir())):
        target = path if path and folder is None else _unused(folder or Path())
        try:
            write_file(target, content.encode(errors="backslashreplace"))
        except OSError as error:
            yield Phrase("play.not_saved", file=str(target), cause=system_error(error))
        else:
            quoted = f'"{target}"' if " " in str(target) else str(target)
            yield Phrase("play.finished" if saved.game.over else "play.saved", file=quoted)
            return


def _unused(folder: Path) -> Path:
    return next(path for number in count(1) if not (path := folder / f"bzzz-game-{number}.json").exists())
