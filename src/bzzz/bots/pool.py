"""A pool: the bots that one file names."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bzzz.bots.entrants import Entrant, data_files, source_files
from bzzz.bots.pool_file import name_key, read_pool


@dataclass(frozen=True, repr=False)
class Pool:
    """Immutable. `Pool.load` reads one, and `Pool()` is empty."""

    _file: Path | None = None
    _entrants: Mapping[str, Entrant] = field(default_factory=dict, hash=False)

    @classmethod
    def load(cls, source: "Pool | str | os.PathLike[str]") -> "Pool":
        """Raises `BadFile` with every fault. It runs no bot's code. A pool is given back."""
        return source if isinstance(source, Pool) else cls(Path(source).absolute(), read_pool(source))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._entrants)

    def __repr__(self) -> str:
        return f"<Pool {', '.join(self.names)}>"


def entrants_of(pool: Pool) -> Mapping[str, Entrant]:
    return pool._entrants


def name_in(pool: Pool, typed: str) -> str | None:
    """The pool's own spelling of a name, if it has that bot."""
    if typed in pool._entrants:
        return typed
    wanted = name_key(typed)
    return next((name for name in pool._entrants if name_key(name) == wanted), None)


def files_of(pool: Pool) -> list[Path]:
    """The pool's file, and those that it names."""
    named = [file for entrant in pool._entrants.values() for file in (*data_files(entrant), *source_files(entrant))]
    return [file for file in (pool._file, *named) if file and os.path.isfile(file)]  # noqa: PTH113 - never raises
