"""Measures how quickly a file past the limits is refused, and how replaying grows with a record's length."""

import json
import random
import time
import tracemalloc
from collections.abc import Callable
from contextlib import suppress

from bench.report import figure
from bzzz import BadFile, Game, Ruleset
from bzzz.game.formats.decoding import MAX_BYTES

ROOM = MAX_BYTES - 2_000
HOSTILE: dict[str, tuple[Callable[[bytes], object], bytes]] = {
    "over 5 MB": (Ruleset.from_bytes, b" " * (MAX_BYTES + 1)),
    "JSON nested 5 million deep": (Game.from_bytes, b"[" * ROOM),
    "JSON with a number of 5 million digits": (Game.from_bytes, b'{"format": ' + b"9" * ROOM + b"}"),
    "JSON with as many tables as are allowed": (Game.from_bytes, b'{"moves": [' + b"{}," * 249_000 + b"0]}"),
    "JSON of quotation marks": (Game.from_bytes, b"{" + b'"' * ROOM),
    "TOML nested 2 million deep": (Ruleset.from_bytes, b"a." * (ROOM // 2) + b"a = 1"),
    "TOML with a number of 5 million digits": (Ruleset.from_bytes, b"format = " + b"9" * ROOM),
    "TOML with 2 million numbers": (Ruleset.from_bytes, b"dice = [" + b"1," * (ROOM // 2) + b"]"),
    "TOML with a name of 5 MB": (Ruleset.from_bytes, b'name = "' + b"a" * ROOM + b'"'),
    "TOML of empty comments": (Ruleset.from_bytes, b"#\n" * (ROOM // 2) + b"format = 99"),
}


def seconds(read: Callable[[bytes], object], content: bytes) -> float:
    start = time.process_time()
    with suppress(BadFile):
        read(content)
    return time.process_time() - start


def megabytes(read: Callable[[bytes], object], content: bytes) -> float:
    tracemalloc.start()
    seconds(read, content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def endless_record() -> dict[str, object]:
    """Returns a record of a hundred rounds, in which no card can pay."""
    dead = {"id": "dead", "kind": "range", "colours": ["white"], "min": 60, "max": 60, "points": 1}
    changes = {"cards": [dead], "season": {"in_play": 1, "face_up": 1}, "game": {"max_rounds": 100}}
    game, rng = Game.new(5, Ruleset.from_json(Ruleset.load().to_json() | changes), 1), random.Random(1)
    while not game.over:
        game = game.play(game.sample_move(rng))
    return game.record()


def main() -> None:
    Ruleset.load()
    for name, (read, content) in HOSTILE.items():
        took, memory = seconds(read, content), megabytes(read, content)
        figure(f"refusing {name}", f"{took:.2f} s, {memory:.0f} MB", "under 1 s", took < 1)
    record = endless_record()
    moves = Game.from_record(record).moves
    short, long = (
        json.dumps(record | {"moves": [move.to_json() for move in moves[:length]]}).encode()
        for length in (len(moves) // 10, len(moves))
    )
    ratio = min(seconds(Game.from_bytes, long) for _ in range(9)) / min(
        seconds(Game.from_bytes, short) for _ in range(9)
    )
    figure(f"replaying {len(moves):,} moves / a tenth of them", f"{ratio:.1f}", "about 10", ratio < 12)


if __name__ == "__main__":
    main()
