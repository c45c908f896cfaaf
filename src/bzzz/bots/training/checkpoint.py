"""Keeps a run of training in a file from which it can go on."""

import hashlib
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile

from bzzz.bots.hard.weights import as_text
from bzzz.bots.training.loop import first_optimizer, train_generation, train_large
from bzzz.bots.training.optimizer import Optimizer
from bzzz.files import replacing
from bzzz.game.errors import BadFile, Fault
from bzzz.locales import Phrase

_LARGE_AFTER = 100  # generations. Then the weights for large games begin, as a copy
_LARGE = "large."


class Checkpoint(NamedTuple):
    optimizer: Optimizer
    large: Optimizer | None
    generation: int  # how many are done
    seed: int
    written: str = ""  # the digest of the weights file that an earlier part of this run wrote

    def advance(self, games: int) -> tuple["Checkpoint", dict[str, float]]:
        """Trains for one generation, and returns the new checkpoint and the losses."""
        generation, large = self.generation + 1, self.large
        losses = train_generation(self.optimizer, generation, games, self.seed)
        if generation > _LARGE_AFTER:
            large = large or Optimizer.of(self.optimizer.layers("average"))
            train_large(large, generation, games, self.seed)
        return self._replace(large=large, generation=generation), losses

    def weights_file(self) -> str:
        return as_text(self.optimizer.layers("average"), self.large.layers("average") if self.large else None)

    def owning(self, out: Path) -> "Checkpoint":
        """Returns this run, with `written` set only if the file holds weights that the run itself wrote."""
        found = hashlib.sha256(out.read_bytes()).hexdigest() if out.is_file() else ""
        own = self.generation > 0 and found in (self.written, hashlib.sha256(self.weights_file().encode()).hexdigest())
        return self._replace(written=found if own else "")

    def save(self, path: Path) -> None:
        arrays = self.optimizer.arrays | {"generation": np.array(self.generation), "seed": np.array(str(self.seed))}
        arrays["written"] = np.array(self.written)
        if self.large:
            arrays |= {_LARGE + name: array for name, array in self.large.arrays.items()}
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, **arrays)  # type: ignore[arg-type]


def resume(path: Path, seed: int) -> Checkpoint:
    """Reads a run from its file, or begins one if there is no file.

    A file of another run is refused, so that hours of work are never written over.
    """
    if not path.exists():
        return Checkpoint(first_optimizer(seed), None, 0, seed)
    try:
        with np.load(path) as stored:
            generation, its_seed = int(stored["generation"]), int(str(stored["seed"]))
            optimizer, written = _optimizer(stored, ""), str(stored.get("written", ""))
            large = _optimizer(stored, _LARGE) if generation > _LARGE_AFTER else None
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError):
        raise BadFile([Fault(Phrase("cli.fit.bad_checkpoint"))], str(path)) from None
    if its_seed != seed:
        raise BadFile([Fault(Phrase("cli.fit.other_seed", seed=str(its_seed)))], str(path))
    return Checkpoint(optimizer, large, generation, seed, written)


def _optimizer(stored: NpzFile, prefix: str) -> Optimizer:
    optimizer = first_optimizer(0)
    for name, array in optimizer.arrays.items():
        array[...] = stored[prefix + name].reshape(array.shape)
    return optimizer
