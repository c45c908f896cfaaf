"""Where a run of training stands, in a file from which it can go on."""

from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from bzzz.bots.training.loop import first_optimizer
from bzzz.bots.training.optimizer import Optimizer
from bzzz.files import replacing
from bzzz.game.errors import BadFile, Fault
from bzzz.locales import Phrase


class Checkpoint(NamedTuple):
    optimizer: Optimizer
    generation: int  # how many are done
    seed: int

    def save(self, path: Path) -> None:
        arrays = self.optimizer.arrays | {"generation": np.array(self.generation), "seed": np.array(str(self.seed))}
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, **arrays)  # type: ignore[arg-type]


def resume(path: Path, seed: int) -> Checkpoint:
    """With no file, a new run. A file of another run is refused, so that hours of work are never written over."""
    fresh = first_optimizer(seed)
    if not path.exists():
        return Checkpoint(fresh, 0, seed)
    try:
        with np.load(path) as stored:
            for name, array in fresh.arrays.items():
                array[...] = stored[name].reshape(array.shape)
            generation, its_seed = int(stored["generation"]), int(str(stored["seed"]))
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError):
        raise BadFile([Fault(Phrase("cli.fit.bad_checkpoint"))], str(path)) from None
    if its_seed != seed:
        raise BadFile([Fault(Phrase("cli.fit.other_seed", seed=str(its_seed)))], str(path))
    return Checkpoint(fresh, generation, seed)
