"""What compiled bots need that Python cannot say: calls by address and copies of whole records.

docs/performance.md says what each saves.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, overload

from bzzz.bots.runtime.records import copy_into
from bzzz.rules import Move, Rng, RuleConfig, State
from bzzz.rules.jit.compile import compiled, compiled_callback, dtype_of

# Bots take the compiler from here, so that the compiled form of `copy_into` is always registered before it runs.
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


# `call(address, *arguments)` runs a compiled `choose_move`, with the address of its workspace in that argument's place.
call = intrinsic(_call)
_copy_record = intrinsic(_copy)


def _copy_into(target: Any, source: Any) -> Any:
    return lambda target, source: _copy_record(target, source)


overload(copy_into, strict=False)(_copy_into)
