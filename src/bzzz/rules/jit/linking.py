"""Implements link-time optimisation for jitable functions.

Numba optimises every function together with all that it calls, and makes machine code of it, so the rules would be
compiled again at each level of calls. Nothing calls a jitable function but compiled code, so all that can wait.
"""

import copy
import gc
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Unlinked(JITCodeLibrary):  # type: ignore[misc]
    def __init__(self, codegen: Any, name: str) -> None:
        # With no machine code there is no variable to hold its Python environment, which only object mode reads.
        codegen = copy.copy(codegen)
        codegen.set_env = lambda *_: None
        super().__init__(codegen, name)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, _name: str) -> int:
        return 0

    def _get_module_for_linking(self) -> Any:
        """Returns this function and all that it calls, each once."""
        module, libraries = self._final_module.clone(), [self]
        for library in libraries:
            for called in library._linking_libraries if isinstance(library, _Unlinked) else ():
                if called not in libraries:
                    libraries.append(called)
                    unlinked = isinstance(called, _Unlinked)
                    module.link_in(called._final_module if unlinked else called._get_module_for_linking(), True)
        for function in module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                function.linkage = "linkonce_odr"
        return module


class LinkedLater(Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _Unlinked(self.state.targetctx.codegen(), "jitable")

    def compile_extra(self, function: Any) -> Any:
        # The compiler makes millions of objects, and looking among them for garbage takes a fifth of its time.
        collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if collecting:
                gc.enable()
