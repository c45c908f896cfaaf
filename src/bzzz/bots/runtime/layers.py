"""Holds the arithmetic of a network. `intrinsics` has the compiled forms, which give the same bits on every machine."""

from dataclasses import field
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]

LARGEST_INPUT: Final = 8.0  # so that no ruleset takes a network far from what it knows
RELU: Final = 0.0
LINEAR: Final = -1e30


def tensor(*shape: int) -> Floats:
    """Returns a field that is an array of fixed shape."""
    return field(default_factory=lambda: np.zeros(shape, np.float32))


def write(row: Floats, start: int, values: tuple[float, ...]) -> int:
    """Puts up to 30 inputs in a row, which is the longest tuple that Numba reads.

    It returns where the next would go.
    """
    row[start : start + len(values)] = np.array(values, np.float32).clip(-LARGEST_INPUT, LARGEST_INPUT)
    return start + len(values)


def dense(sums: Floats, start: Floats, inputs: Floats, weights: Floats, floor: float, rows: int) -> None:
    """The first `rows` of `sums` become `start + inputs @ weights`, and no less than `floor`.

    `start` is one row for all, or a row for each. Rows are worked in pairs, so each array needs an even number of them.
    """
    columns, units = weights.shape
    terms = inputs[:rows, :columns, None] * weights
    terms[:, 0] += start[:units] if start.ndim == 1 else start[:rows, :units]
    sums[:rows, :units] = np.maximum(np.add.accumulate(terms, 1)[:, -1], floor)  # `sum` would add in another order
