"""Lowers Numba's own code for the search to WebAssembly, with the weights in it: `python -m bzzz.browser.wasm FILE`.

The search allocates nothing and calls no runtime, so the object file is a module that imports only its memory and its
stack pointer. It needs a process of its own, in which Numba leaves its code unoptimised and fit for any processor.
"""

import os
import re
import sys
from itertools import accumulate
from pathlib import Path

_TRIPLE = "wasm32-unknown-unknown"
_FEATURES = "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext,+mutable-globals"
_EXPORTS = """
@weights = constant [{weights_size} x i8] c"{weights}"
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)

define i32 @workspace_size() "wasm-export-name"="workspace_size" {{
  ret i32 {workspace_size}
}}

define void @start(ptr %workspace) "wasm-export-name"="start" {{
  %target = getelementptr i8, ptr %workspace, i32 {weights_at}
  call void @llvm.memcpy.p0.p0.i32(ptr %target, ptr @weights, i32 {weights_size}, i1 false)
  ret void
}}

define i32 @answer(ptr %block, ptr %workspace) "wasm-export-name"="answer" {{
  {pointers}
  %inner_query = getelementptr i8, ptr %workspace, i32 {query_at}
  %seat_value = load i64, ptr %seat
  %budget_value = load i64, ptr %budget
  %temperature_value = load double, ptr %temperature
  %error = alloca ptr
  call void @llvm.memcpy.p0.p0.i32(ptr %inner_query, ptr %Query, i32 {query_size}, i1 false)
  %status = call i32 @{inner}(ptr %move, ptr %error, ptr %RuleConfig, ptr %State, i64 %seat_value, ptr %Rng,
                              ptr %workspace, i64 %budget_value, double %temperature_value)
  call void @llvm.memcpy.p0.p0.i32(ptr %Query, ptr %inner_query, i32 {query_size}, i1 false)
  ret i32 %status
}}
"""


def _source() -> str:
    """Returns the search as LLVM's text, with the functions that the module exports."""
    import numba
    import numpy as np

    from bzzz.bots.hard.player import player
    from bzzz.bots.hard.query import Query
    from bzzz.bots.runtime.intrinsics import signature
    from bzzz.browser.search import PARTS, Head, layout_of
    from bzzz.rules.jit.compile import blank, dtype_of

    bot = player()
    source: str = numba.cfunc(signature(bot.Workspace), error_model="numpy")(bot.choose_move).inspect_llvm()
    workspace = blank(bot.Workspace)
    bot.initialise(workspace.view(np.recarray)[0])
    first, last = np.flatnonzero(workspace.view(np.uint8))[[0, -1]]
    sizes = [layout_of(part).size for part in PARTS]
    assert sizes == [dtype_of(part).itemsize for part in PARTS]
    offsets = dict(zip((part.__name__ for part in PARTS), accumulate(sizes, initial=0), strict=False))
    offsets |= {name: field[1] for name, field in (dtype_of(Head).fields or {}).items()}
    source += _EXPORTS.format(
        inner=re.findall(r"@cfunc\.(\w+)\(", source)[0],
        pointers="\n  ".join(f"%{name} = getelementptr i8, ptr %block, i32 {at}" for name, at in offsets.items()),
        weights="".join(f"\\{byte:02x}" for byte in workspace.tobytes()[first : last + 1]),
        weights_at=first,
        weights_size=last + 1 - first,
        workspace_size=workspace.nbytes,
        query_at=dict(dtype_of(bot.Workspace).fields or ())["query"][1],
        query_size=layout_of(Query).size,
    )
    # With nothing allocated, there are no references to count.
    counting = r"define [^\n]*@(NRT_..cref)\(.*?\n}\n"
    return re.sub(counting, r"define internal void @\1(ptr %p) {\n ret void\n}\n", source, flags=re.DOTALL)


def _lowered(source: str) -> bytes:
    import llvmlite.binding as llvm

    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(_TRIPLE)
    machine = target.create_target_machine(features=_FEATURES, opt=3, reloc="static", codemodel="default")
    module = llvm.parse_assembly(source)
    module.triple, module.data_layout = _TRIPLE, str(machine.target_data)
    for each in [*module.functions, *module.global_variables]:
        if not each.is_declaration and each.name not in ("workspace_size", "start", "answer"):
            each.linkage = "internal"
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = options.slp_vectorization = True
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    os.environ.update(NUMBA_OPT="0", NUMBA_CPU_NAME="generic")
    Path(sys.argv[1]).write_bytes(_lowered(_source()))
