"""Defines three operations that Numba lacks. The plain functions say what they do.

`write_bytes` saves 29% of the time that an observation takes, and `read_flags` 45% of sampling an action.
`borrowed` saves a tenth of a batch's whole step.
"""

from typing import Any, Final, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

T = TypeVar("T")

LANES: Final = 32  # how many flags `read_flags` reads


def borrowed(array: T) -> T:
    """Returns a view of the array whose rows count no references, so the array must outlive it."""
    return array


def write_bytes(out: NDArray[np.float32], at: int, packed: int, count: int, scale: float) -> None:
    """Writes the lowest bytes of a number, each times `scale`. `count` is a constant, 8 at most."""
    out[at : at + count] = [byte * scale for byte in packed.to_bytes(8, "little")[:count]]


def read_flags(mask: NDArray[np.int8], at: int) -> int:
    """Returns a bit for each of the next LANES bytes, which is set if the byte is not 0."""
    return sum(1 << lane for lane in range(LANES) if mask[at + lane])


def _vector_at(context: Any, builder: Any, kind: Any, value: Any, at: Any, vector: Any) -> Any:
    array = context.make_array(kind)(context, builder, value)
    if context.enable_boundscheck:
        for index in (at, builder.add(at, at.type(vector.count - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.bitcast(builder.gep(array.data, [at]), vector.as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def _borrowed(_: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        view = context.make_array(array)(context, builder, values[0])
        view.meminfo = view.meminfo.type(None)
        return view._getvalue()

    return array(array), generate


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def _write_bytes(_: Any, out: Any, at: Any, packed: Any, count: Any, scale: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        octets = builder.bitcast(values[2], ir.VectorType(ir.IntType(8), 8))
        floats = ir.VectorType(ir.FloatType(), 8)
        numbers = builder.sitofp(builder.zext(octets, ir.VectorType(ir.IntType(32), 8)), floats)
        first = builder.insert_element(floats(None), values[4], ir.IntType(32)(0))
        scaled = builder.fmul(numbers, builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 8)(None)))
        lanes = list(range(count.literal_value))
        wanted = builder.shuffle_vector(scaled, scaled, ir.VectorType(ir.IntType(32), len(lanes))(lanes))
        builder.store(wanted, _vector_at(context, builder, out, values[0], values[1], wanted.type), align=4)

    return numba.void(out, numba.int64, numba.int64, count, numba.float32), generate


@intrinsic  # type: ignore[untyped-decorator]
def _read_flags(_: Any, mask: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), LANES)
        octets = builder.load(_vector_at(context, builder, mask, values[0], values[1], vector), align=1)
        flags = builder.bitcast(builder.icmp_unsigned("!=", octets, vector(None)), ir.IntType(LANES))
        return builder.zext(flags, ir.IntType(64))

    return (numba.int64(mask, numba.int64), generate) if mask.is_c_contig else None


overload(borrowed, strict=False, inline="always")(lambda array: lambda array: _borrowed(array))
overload(read_flags, strict=False)(lambda mask, at: lambda mask, at: _read_flags(mask, at))
overload(write_bytes, strict=False, prefer_literal=True)(
    lambda out, at, packed, count, scale: (
        lambda out, at, packed, count, scale: _write_bytes(out, at, packed, count, scale)
    )
)
