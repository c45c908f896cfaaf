"""What a bot's name can stand for. These are plain values, which can be sent to another process."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from bzzz.bots.levels import Level

SECONDS = 10.0  # for a move
START_SECONDS = 60.0


@dataclass(frozen=True)
class PythonClass:
    target: str  # module:Class, or file.py:Class
    folder: Path
    arguments: Mapping[str, Any] = field(default_factory=dict, hash=False)
    paths: tuple[tuple[str, Path], ...] = ()  # further arguments
    seconds: float = SECONDS
    start_seconds: float = START_SECONDS


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    folder: Path
    environment: tuple[tuple[str, str], ...] = ()
    seconds: float = SECONDS
    start_seconds: float = START_SECONDS


Entrant: TypeAlias = Level | PythonClass | Command


def data_files(entrant: Entrant) -> list[Path]:
    """The weights and checkpoints that it is said to read."""
    if isinstance(entrant, Level):
        return [entrant.weights] if entrant.weights else []
    return [path for _, path in entrant.paths] if isinstance(entrant, PythonClass) else []


def source_files(entrant: Entrant) -> list[Path]:
    """Where its code may be. Not all of these exist."""
    if isinstance(entrant, PythonClass):
        module = entrant.target.rpartition(":")[0]
        return [entrant.folder / (module if module.endswith(".py") else f"{module.replace('.', '/')}.py")]
    return [entrant.folder / word for word in entrant.words] if isinstance(entrant, Command) else []
