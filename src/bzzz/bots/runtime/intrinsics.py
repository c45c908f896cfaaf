"""What compiled bots need that Python cannot say: calls by address, copies of whole records, and layers.

docs/performance.md says what each saves.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.core.typing.templates import infer_global
from numba.extending import intrinsic

from bzzz.bots.runtime.layers import LARGEST_INPUT, dense, write
from bzzz.bots.runtime.records import copy_into
from bzzz.rules import Move, Rng, RuleConfig, State
from bzzz.rules.jit.compile import compiled, compiled_callback, dtype_of

# Bots take the compiler from here, so that the compiled forms below are always registered before it runs.
__all__ = ["call", "compiled", "compiled_callback", "signature"]

_MOVE = numba.typeof(Move(0, 0, 0, 0))
_FLOAT = ir.FloatType()
_AT_ONCE = 32  # sums of each of two rows, which is as many as stay in registers


def signature(workspace: type) -> Any:
    """Of every bot's `choose_move(config, state, seat, rng, workspace, budget)`."""
    config, state, rng, memory = (numba.from_dtype(dtype_of(kind)) for kind in (RuleConfig, State, Rng, workspace))
    return _MOVE(config, state, numba.int64, rng, memory, numba.int64)


def _call(_: Any, address: Any, config: Any, state: Any, seat: Any, rng: Any, workspace: Any, budget: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        arguments = list(values[1:])
        arguments[4] = builder.inttoptr(arguments[4], cgutils.voidptr_t)
        function = ir.FunctionType(context.get_value_type(_MOVE), [argument.type for argument in arguments])
        return builder.call(builder.inttoptr(values[0], function.as_pointer()), arguments)

    return _MOVE(numba.int64, config, state, numba.int64, rng, numba.int64, numba.int64), generate


def _copy(_: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        cgutils.raw_memcpy(builder, *values, context.get_constant(numba.intp, source.size), 1)

    return (numba.void(target, source), generate) if target == source else None


def _write(_: Any, row: Any, start: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = cgutils.gep(builder, context.make_array(row)(context, builder, arguments[0]).data, arguments[1])
        least, most = _FLOAT(-LARGEST_INPUT), _FLOAT(LARGEST_INPUT)
        for index, (value, kind) in enumerate(zip(cgutils.unpack_tuple(builder, arguments[2]), values, strict=True)):
            number = context.cast(builder, value, kind, numba.float32)
            number = builder.select(builder.fcmp_ordered("<", number, most), number, most)
            number = builder.select(builder.fcmp_ordered(">", number, least), number, least)
            builder.store(number, cgutils.gep(builder, first, index))
        return builder.add(arguments[1], cgutils.intp_t(len(values)))

    return numba.intp(row, numba.intp, values), generate


def _dense(_: Any, sums: Any, start: Any, inputs: Any, weights: Any, floor: Any, rows: Any) -> Any:
    kinds, (columns, units), number = (sums, start, inputs, weights), weights.shape, cgutils.intp_t
    vector = ir.VectorType(_FLOAT, min(units, _AT_ONCE))

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        arrays = [
            context.make_array(kind)(context, builder, each) for kind, each in zip(kinds, arguments[:4], strict=True)
        ]
        to, origin, told, factors = arrays

        def at(array: Any, row: Any, column: Any, kind: Any = vector) -> Any:
            shape = cgutils.unpack_tuple(builder, array.shape)
            index = builder.add(builder.mul(row, shape[1]), column) if shape[1:] else column
            return builder.bitcast(builder.gep(array.data, [index]), kind.as_pointer())

        def repeated(value: Any) -> Any:
            first = builder.insert_element(vector(None), value, cgutils.int32_t(0))
            return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, vector.count)(None))

        least = repeated(builder.fptrunc(arguments[4], _FLOAT))
        with (
            cgutils.for_range_slice(builder, number(0), arguments[5], number(2)) as (first, _),
            cgutils.for_range_slice(builder, number(0), number(units), number(vector.count)) as (unit, _),
        ):
            pair = [first, builder.add(first, number(1))]
            totals = [cgutils.alloca_once_value(builder, builder.load(at(origin, row, unit), align=4)) for row in pair]
            with cgutils.for_range(builder, number(columns)) as loop:
                factor = builder.load(at(factors, loop.index, unit), align=4)
                for row, total in zip(pair, totals, strict=True):
                    term = builder.fmul(factor, repeated(builder.load(at(told, row, loop.index, _FLOAT))))
                    builder.store(builder.fadd(builder.load(total), term), total)
            for row, total in zip(pair, map(builder.load, totals), strict=True):
                found = builder.select(builder.fcmp_ordered(">", total, least), total, least)
                builder.store(found, at(to, row, unit), align=4)

    return numba.void(*kinds, numba.float64, numba.intp), generate


# `call(address, *arguments)` runs a compiled `choose_move`, with the address of its workspace in that argument's place.
call = intrinsic(_call)
# Compiled code takes these for the plain functions, as it takes its own forms of NumPy's.
_COMPILED = {copy_into: intrinsic(_copy), write: intrinsic(_write), dense: intrinsic(_dense)}
cpu_target.typing_context.refresh()
for _plain, _compiled in _COMPILED.items():
    infer_global(_plain, cpu_target.typing_context.resolve_value_type(_compiled))
