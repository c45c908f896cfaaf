"""`hard` with its weights and its temperature. It takes the place of a bot's module in a lineup."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bzzz.bots.hard import search
from bzzz.bots.hard.weights import BUNDLED, Layers, install, read_weights


@dataclass(frozen=True, eq=False)
class Player:
    usual: Layers
    large: Layers
    temperature: float
    choose_move = staticmethod(search.choose_move)
    Workspace = search.Workspace

    def initialise(self, workspace: search.Workspace) -> None:
        install(self.usual, self.large, workspace.search.net)
        workspace.temperature = self.temperature


def player(weights: Path | None = None, temperature: float = 0.0) -> Player:
    """A file that has been written again is read again."""
    path = weights or BUNDLED
    return _player(path, path.stat().st_mtime_ns, temperature)


@cache
def _player(path: Path, written: int, temperature: float) -> Player:
    return Player(*_weights(path, written), temperature)


@cache
def _weights(path: Path, _written: int) -> tuple[Layers, Layers]:
    """The levels share them."""
    return read_weights(path)
