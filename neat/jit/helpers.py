"""Compiling a function that only other compiled functions call.

numba would optimise each such function together with all that it calls, and turn the whole into machine code that never
runs. That work is repeated at every level of the calls. Here it is left to the function that Python calls.
"""

from types import SimpleNamespace
from typing import Any

from numba.core import codegen, compiler


class _UnfinishedCode(codegen.JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        """numba would store a pointer in the machine code through this."""
        return SimpleNamespace(set_env=lambda name, environment: None)

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class HelperCompiler(compiler.Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _UnfinishedCode(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)
