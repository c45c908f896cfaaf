"""Defines the compiled forms of calls by address, of struct copies and of the network's layers.

docs/performance.md says what each saves.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, overload, type_callable

from bzzz.bots.runtime.layers import LARGEST_INPUT, dense, write
from bzzz.bots.runtime.structs import copy_into
from bzzz.rules import Move, Rng, RuleConfig, State
from bzzz.rules.jit.compile import JITABLE_OPTIONS, compiled, compiled_callback, dtype_of

# Bots take the compiler from here, so that the compiled forms below are always registered before it runs.
__all__ = ["call", "compiled", "compiled_callback", "signature"]

_MOVE = numba.typeof(Move(0, 0, 0, 0))
_FLOAT = ir.FloatType()
_AT_ONCE = 32  # sums of each of two rows, which is as many as stay in registers


def signature(workspace: type) -> Any:
    """Returns the signature of a bot's `choose_move(config, state, seat, rng, workspace, budget, temperature)`."""
    config, state, rng, memory = (numba.from_dtype(dtype_of(kind)) for kind in (RuleConfig, State, Rng, workspace))
    return _MOVE(config, state, numba.int64, rng, memory, numba.int64, numba.float64)


def _call(
    _: Any, address: Any, config: Any, state: Any, seat: Any, rng: Any, workspace: Any, budget: Any, temperature: Any
) -> Any:
    """Runs the compiled `choose_move` at an address. The workspace is given by its address too."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        arguments = list(values[1:])
        arguments[4] = builder.inttoptr(arguments[4], cgutils.voidptr_t)
        function = ir.FunctionType(context.get_value_type(_MOVE), [argument.type for argument in arguments])
        return builder.call(builder.inttoptr(values[0], function.as_pointer()), arguments)

    return _MOVE(numba.int64, config, state, numba.int64, rng, numba.int64, numba.int64, numba.float64), generate


def _copy(target: Any, source: Any) -> Any:
    """Returns a function that copies a struct of this type field by field, since Numba cannot assign a whole one."""
    lines = [
        f"for index in range({kind.shape[0]}): target.{name}[index] = source.{name}[index]"
        if isinstance(kind, numba.types.NestedArray)
        else f"target.{name} = source.{name}"
        for name, kind in source.members
    ]
    made: dict[str, Any] = {}
    exec("\n    ".join(["def copy(target, source):", *lines]), made)
    return made["copy"] if target == source else None


def _write(context: Any, builder: Any, types: Any, arguments: Any) -> Any:
    row, _, values = types.args
    first = cgutils.gep(builder, context.make_array(row)(context, builder, arguments[0]).data, arguments[1])
    least, most = _FLOAT(-LARGEST_INPUT), _FLOAT(LARGEST_INPUT)
    for index, (value, kind) in enumerate(zip(cgutils.unpack_tuple(builder, arguments[2]), values, strict=True)):
        number = context.cast(builder, value, kind, numba.float32)
        number = builder.select(builder.fcmp_ordered("<", number, most), number, most)
        number = builder.select(builder.fcmp_ordered(">", number, least), number, least)
        builder.store(number, cgutils.gep(builder, first, index))
    return builder.add(arguments[1], cgutils.intp_t(len(values)))


def _dense(context: Any, builder: Any, types: Any, arguments: Any) -> Any:
    (columns, units), number = types.args[3].shape, cgutils.intp_t
    vector = ir.VectorType(_FLOAT, min(units, _AT_ONCE))
    sums, start, inputs, weights = (
        context.make_array(kind)(context, builder, each)
        for kind, each in zip(types.args[:4], arguments[:4], strict=True)
    )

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
        totals = [cgutils.alloca_once_value(builder, builder.load(at(start, row, unit), align=4)) for row in pair]
        with cgutils.for_range(builder, number(columns)) as loop:
            factor = builder.load(at(weights, loop.index, unit), align=4)
            for row, total in zip(pair, totals, strict=True):
                term = builder.fmul(factor, repeated(builder.load(at(inputs, row, loop.index, _FLOAT))))
                builder.store(builder.fadd(builder.load(total), term), total)
        for row, total in zip(pair, map(builder.load, totals), strict=True):
            found = builder.select(builder.fcmp_ordered(">", total, least), total, least)
            builder.store(found, at(sums, row, unit), align=4)
    return context.get_dummy_value()


call = intrinsic(_call)
overload(copy_into, jit_options=JITABLE_OPTIONS, strict=False)(_copy)
type_callable(write)(lambda _: lambda row, start, values: numba.intp)
type_callable(dense)(lambda _: lambda sums, start, inputs, weights, floor, rows: numba.void)
lower_builtin(write, numba.types.VarArg(numba.types.Any))(_write)
lower_builtin(dense, numba.types.VarArg(numba.types.Any))(_dense)
