"""The compiled way of running the rules. Importing this module loads Numba, which importing `bzzz.rules` does not."""

import dataclasses
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.ccallback import CFunc
from numba.extending import register_jitable
from numpy.typing import NDArray

from bzzz.rules.jit import jitable
from bzzz.rules.jit.cache_folder import cache_folder
from bzzz.rules.jit.checked_cache import CheckedCache
from bzzz.rules.jit.linking import LinkedLater

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

CACHE_LINE = 64  # bytes
# No division here is by zero, and testing each one costs time.
_OPTIONS = {"error_model": "numpy"}

_JITABLE = {"no_cfunc_wrapper": True, "pipeline_class": LinkedLater}

jitable.register_with(lambda function: register_jitable(**_OPTIONS, **_JITABLE)(function))


def compiled(function: F) -> F:
    """Machine code that lets other threads run, and is kept on disk until a source that it imports changes."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = _cache_for(function)
    return cast(F, dispatcher)


def compiled_callback(function: Callable[..., Any], signature: Any, *other_sources: str) -> Any:
    """Compiles now, and gives a `cfunc` that other compiled code can call without compiling it again.

    `other_sources` are files that shape its code although its module does not import them.
    """
    callback = CFunc(function, (signature.args, signature.return_type), locals={}, options=dict(_OPTIONS))
    callback._cache = _cache_for(function, *other_sources)
    callback.compile()
    return callback


def _cache_for(function: Callable[..., Any], *other_sources: str) -> Any:
    settings = f"{numba.__version__} {np.__version__} {numba.config.BOUNDSCHECK}"
    folder = cache_folder(function.__code__.co_filename, settings, __file__, *other_sources)
    return CheckedCache(function, folder) if folder else NullCache()


@cache
def dtype_of(cls: type) -> np.dtype[np.void]:
    """The record with the fields of a dataclass of ints, floats, fixed-length lists of them, arrays and other such."""
    example = cls()
    fields: list[Any] = []
    for field in dataclasses.fields(example):
        value = getattr(example, field.name)
        if isinstance(value, np.ndarray):
            fields.append((field.name, value.dtype, value.shape))
            continue
        length = len(value) if isinstance(value, list) else field.metadata.get("length")
        sample, shape = (value[0], (length,)) if length else (value, ())
        number = np.float64 if isinstance(sample, float) else np.int64
        fields.append((field.name, number if isinstance(sample, int | float) else dtype_of(sample.__class__), shape))
    return np.dtype(fields, align=True)


def aligned_zeros(size: int, offset: int = 0) -> NDArray[np.uint8]:
    """So many bytes, of which the one at `offset` begins a cache line. A network's weights load faster from there."""
    room = np.zeros(size + CACHE_LINE, np.uint8)
    return room[-(room.ctypes.data + offset) % CACHE_LINE :][:size]


def blank(cls: type) -> NDArray[np.void]:
    """An array of one such record."""
    return aligned_zeros(dtype_of(cls).itemsize).view(dtype_of(cls))


def to_array(*objects: Any) -> NDArray[np.void]:
    """Dataclasses of one kind as an array. Hand over and pickle arrays: a lone record can silently drop writes."""
    dtype = dtype_of(type(objects[0]))  # type: ignore[arg-type]
    return np.array([tuple(getattr(each, name) for name in dtype.names or ()) for each in objects], dtype)


def from_record(cls: type[T], record: np.void) -> T:
    return cls(**{name: record[name].tolist() for name in record.dtype.names or ()})
