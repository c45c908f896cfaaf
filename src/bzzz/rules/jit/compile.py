"""Compiles functions, and packs dataclasses into structs for them.

Importing this module loads Numba, which importing `bzzz.rules` does not.
"""

import dataclasses
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload_attribute, register_jitable
from numpy.typing import NDArray

from bzzz.rules.jit import jitable
from bzzz.rules.jit.cache import Locator
from bzzz.rules.jit.linking import LinkedLater
from bzzz.rules.state import Move

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

CACHE_LINE = 64  # bytes
# No division here is by zero, and testing each one costs time.
_OPTIONS = {"error_model": "numpy"}
JITABLE_OPTIONS = {**_OPTIONS, "no_cfunc_wrapper": True, "pipeline_class": LinkedLater}


def _register_property(name: str, getter: Any) -> None:
    @overload_attribute(numba.types.NamedUniTuple, name, jit_options=JITABLE_OPTIONS, strict=False)  # type: ignore[untyped-decorator]
    def implementation(self: Any) -> Any:
        return getter if self.instance_class is Move else None


jitable.register_with(lambda function: register_jitable(**JITABLE_OPTIONS)(function))
for _name, _member in vars(Move).items():
    if isinstance(_member, property):
        _register_property(_name, _member.fget)


def compiled(function: F) -> F:
    """Makes a function that Python calls into machine code, which lets other threads run and is kept on disk."""
    locator = Locator(function)
    dispatcher = numba.njit(nogil=True, cache=locator.install(), **_OPTIONS)(function)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        try:
            return dispatcher(*arguments)
        except OSError:  # the code was compiled, but could not be saved
            return dispatcher(*arguments)
        finally:
            locator.write_checksum()

    return cast(F, call)


def compiled_callback(function: Callable[..., Any], signature: Any) -> Any:
    """Compiles a function now, and returns a `cfunc` that other compiled code can call without compiling it again."""
    locator = Locator(function)
    try:
        return numba.cfunc(signature, cache=locator.install(), **_OPTIONS)(function)
    except OSError:  # the code could not be saved
        return numba.cfunc(signature, **_OPTIONS)(function)
    finally:
        locator.write_checksum()


@cache
def dtype_of(cls: type) -> np.dtype[np.void]:
    """Returns the struct for a dataclass of numbers, fixed-length lists, arrays and other such dataclasses."""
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
    """Returns so many bytes, of which the one at `offset` begins a cache line.

    A network's weights load faster from there.
    """
    room = np.zeros(size + CACHE_LINE, np.uint8)
    return room[-(room.ctypes.data + offset) % CACHE_LINE :][:size]


def blank(cls: type) -> NDArray[np.void]:
    """Returns an array of one such struct, filled with zeros."""
    return aligned_zeros(dtype_of(cls).itemsize).view(dtype_of(cls))


def to_array(*objects: Any) -> NDArray[np.void]:
    """Packs dataclasses of one kind into an array.

    Hand over and pickle arrays: a lone struct can silently drop writes.
    """
    dtype = dtype_of(type(objects[0]))  # type: ignore[arg-type]
    return np.array([tuple(getattr(each, name) for name in dtype.names or ()) for each in objects], dtype)


def from_struct(cls: type[T], struct: np.void) -> T:
    """Returns a flat struct as its dataclass."""
    return cls(**{name: struct[name].tolist() for name in struct.dtype.names or ()})
