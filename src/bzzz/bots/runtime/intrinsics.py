"""What compiled bots need that Python cannot say: calls by address, copies and vectors."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, overload

from bzzz.bots.runtime.records import add_rows, copy_into
from bzzz.rules import Move, Rng, RuleConfig, State
from bzzz.rules.jit.compile import compiled, compiled_callback, dtype_of

# Bots take the compiler from here, so that the compiled forms of `records` are always registered before it runs.
__all__ = ["call", "compiled", "compiled_callback", "signature"]

_MOVE = numba.typeof(Move(0, 0, 0, 0))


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


def _add(_: Any, target: Any, source: Any, rows: Any, factors: Any, start: Any, stop: Any) -> Any:
    # Numba leaves a loop this short unvectorised. Each column is summed in Python's order, so the two agree exactly.
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), source.shape[0])
        arrays = zip(signature.args[:4], values, strict=False)
        target_at, source_at, rows_at, factor_at = (
            context.make_array(kind)(context, builder, value).data for kind, value in arrays
        )

        def load(at: Any) -> Any:
            return builder.load(builder.bitcast(at, vector.as_pointer()), align=8)

        total = cgutils.alloca_once_value(builder, load(source_at))
        with cgutils.for_range(builder, values[5], start=values[4]) as loop:
            factor = builder.load(builder.gep(factor_at, [loop.index]))
            first = builder.insert_element(vector(None), factor, ir.IntType(32)(0))
            everywhere = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))
            row = load(builder.gep(rows_at, [builder.mul(loop.index, loop.index.type(vector.count))]))
            builder.store(builder.fadd(builder.load(total), builder.fmul(row, everywhere)), total)
        builder.store(builder.load(total), builder.bitcast(target_at, vector.as_pointer()), align=8)

    return numba.void(target, source, rows, factors, numba.int64, numba.int64), generate


# `call(address, *arguments)` runs a compiled `choose_move`, with the address of its workspace in that argument's place.
call = intrinsic(_call)
_copy_record = intrinsic(_copy)
_add_vectors = intrinsic(_add)


def _copy_into(target: Any, source: Any) -> Any:
    return lambda target, source: _copy_record(target, source)


def _add_rows(target: Any, source: Any, rows: Any, factors: Any, start: Any, stop: Any) -> Any:
    return lambda target, source, rows, factors, start, stop: _add_vectors(target, source, rows, factors, start, stop)


overload(copy_into, strict=False)(_copy_into)
overload(add_rows, strict=False)(_add_rows)
