"""`hard` with other weights than the bundled ones."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from bzzz.bots.hard import search
from bzzz.bots.hard.weights import Weights, bundled, install
from bzzz.game.errors import BadFile, Fault
from bzzz.game.formats.decoding import decode, read_bytes
from bzzz.game.formats.parsing import parse_json
from bzzz.locales import Phrase


@dataclass(frozen=True, eq=False)
class Retrained:
    """It takes the place of the module `search` in a lineup."""

    weights: Weights
    choose_move = staticmethod(search.choose_move)
    Workspace = search.Workspace

    def initialise(self, workspace: search.Workspace) -> None:
        install(self.weights, workspace.playout)


def retrained(path: Path) -> Retrained:
    """A file that has been written again is read again."""
    return _read(path, path.stat().st_mtime_ns)


@cache
def _read(path: Path, _written: int) -> Retrained:
    content = read_bytes(path)
    try:
        weights = parse_json(decode(content))
    except BadFile as error:
        raise BadFile(error.faults, str(path)) from None
    if not (isinstance(weights, dict) and all(_fits(weights.get(net), len(own)) for net, own in bundled().items())):
        raise BadFile([Fault(Phrase("pool.bad_weights"))], str(path))
    return Retrained(weights)


def _fits(values: Any, length: int) -> bool:
    whole = isinstance(values, list) and len(values) == length
    return whole and all(type(value) in (int, float) and math.isfinite(value) for value in values)
