"""The compiled way of running the rules. Importing this module loads Numba; nothing else in `bzzz.rules` does."""

import dataclasses
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from bzzz.rules import marking
from bzzz.rules.caching import cache_folder

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

# No division here is by zero, and testing each one costs time.
_OPTIONS = {"error_model": "numpy"}

marking.register_with(lambda function: register_jitable(**_OPTIONS)(function))


def compiled(function: F) -> F:
    """Machine code that lets other threads run, and is kept on disk until a source that it imports changes."""
    with _preparing(function) as options:
        return cast(F, numba.njit(nogil=True, **options)(function))


def compiled_callback(function: Callable[..., Any], signature: Any) -> Any:
    """Compiles now, and gives a `cfunc` that other compiled code can call without compiling it again."""
    with _preparing(function) as options:
        return numba.cfunc(signature, **options)(function)


@contextmanager
def _preparing(function: Callable[..., Any]) -> Iterator[dict[str, Any]]:
    folder = cache_folder(function.__code__.co_filename, f"{numba.__version__} {numba.config.BOUNDSCHECK}")
    # Numba has one setting for the whole process, and reads it as a function is decorated.
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        yield {"cache": folder is not None, **_OPTIONS}
    finally:
        numba.config.CACHE_DIR = before


@cache
def dtype_of(cls: type) -> np.dtype[np.void]:
    """The record with the fields of a dataclass of ints, floats, fixed-length lists of them, and other such."""
    blank = cls()
    fields: list[Any] = []
    for field in dataclasses.fields(blank):
        value = getattr(blank, field.name)
        sample, shape = (value[0], (len(value),)) if isinstance(value, list) else (value, ())
        number = np.float64 if isinstance(sample, float) else np.int64
        fields.append((field.name, number if isinstance(sample, int | float) else dtype_of(sample.__class__), shape))
    return np.dtype(fields, align=True)


def to_array(*objects: Any) -> NDArray[np.void]:
    """Dataclasses of one kind as an array. Hand over and pickle arrays: a lone record can silently drop writes."""
    dtype = dtype_of(type(objects[0]))  # type: ignore[arg-type]
    return np.array([tuple(getattr(each, name) for name in dtype.names or ()) for each in objects], dtype)


def from_record(cls: type[T], record: np.void) -> T:
    return cls(**{name: record[name].tolist() for name in record.dtype.names or ()})
