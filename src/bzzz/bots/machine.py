"""What compiled bots need that Python cannot say: the layout of their memory, copying, and calling by address."""

import dataclasses
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, overload

from bzzz.bots.memory import overwrite
from bzzz.rules import Move, Numbers, State, Stream

_MOVE = numba.typeof(Move(0, 0, 0, 0))


@cache
def layout(kind: type) -> np.dtype[np.void]:
    """The record for a dataclass of ints, floats, lists of them, and other such dataclasses."""
    blank = kind()
    fields: list[Any] = []
    for field in dataclasses.fields(blank):
        value = getattr(blank, field.name)
        sample, shape = (value[0], (len(value),)) if isinstance(value, list) else (value, ())
        item = np.dtype(f"{type(sample).__name__}64") if isinstance(sample, int | float) else layout(type(sample))
        fields.append((field.name, item, shape))
    return np.dtype(fields, align=True)


def signature(mind: type) -> Any:
    """Of every bot's `answer(numbers, state, seat, stream, mind, budget)`."""
    numbers, state, stream, memory = (numba.from_dtype(layout(kind)) for kind in (Numbers, State, Stream, mind))
    return _MOVE(numbers, state, numba.int64, stream, memory, numba.int64)


def _call(_: Any, address: Any, numbers: Any, state: Any, seat: Any, stream: Any, mind: Any, budget: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        arguments = list(values[1:])
        arguments[4] = builder.inttoptr(arguments[4], cgutils.voidptr_t)
        function = ir.FunctionType(context.get_value_type(_MOVE), [argument.type for argument in arguments])
        return builder.call(builder.inttoptr(values[0], function.as_pointer()), arguments)

    return _MOVE(numba.int64, numbers, state, numba.int64, stream, numba.int64, numba.int64), generate


def _copy(_: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        cgutils.raw_memcpy(builder, *values, context.get_constant(numba.intp, source.size), 1)

    return (numba.void(target, source), generate) if target == source else None


# `call(address, *arguments)` runs a compiled `answer`, with the address of its mind in the mind's place.
call = intrinsic(_call)
_copy_record = intrinsic(_copy)


def _overwrite(target: Any, source: Any) -> Any:
    def copy(target: Any, source: Any) -> None:
        _copy_record(target, source)

    return copy


overload(overwrite)(_overwrite)
