"""numba's compiler, without the work that our code has no use for. It takes a fraction of the time.

numba would optimise each helper together with all that it calls, and turn the whole into machine code that never runs.
That work is repeated at every level of the calls. Here it is done once, for the function that Python calls.
"""

import gc
from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage
from numba.core import codegen, compiler, typed_passes, untyped_passes
from numba.core.compiler_machinery import register_pass
from numba.core.targetconfig import ConfigStack

_UNUSED_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteDynamicRaises,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
)
"""They serve `with`, inner functions, `raise`, numba's own inlining, literal arguments and sums of whole arrays."""


class _EntryCode(codegen.JITCodeLibrary):
    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        """numba has two more rounds, which only remove the counting of references."""
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
                # LLVM would optimise a `hot_call`, inline it after all, and optimise it again.
                if not any(b"alwaysinline" in attribute for attribute in function.attributes):
                    function.add_function_attribute("noinline")
        passes, builder = self._codegen._module_pass_manager(opt=2)
        passes.run(self._final_module, builder)


class _HelperCode(_EntryCode):
    @property
    def codegen(self) -> Any:
        """numba would store a pointer in the machine code through this."""
        return SimpleNamespace(set_env=lambda name, environment: None)

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """Its own code, with that of all the functions that it reaches."""
        module, reached = self._final_module.clone(), [self]
        for library in reached:
            if isinstance(library, _HelperCode):
                reached += [each for each in dict.fromkeys(library._linking_libraries) if each not in reached]
        # numba's own functions come last, because the linker keeps only those of them that are called by then.
        for library in sorted(reached[1:], key=lambda each: not isinstance(each, _HelperCode)):
            is_helper = isinstance(library, _HelperCode)
            module.link_in(library._final_module if is_helper else library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.linkage == Linkage.external:
                function.linkage = Linkage.linkonce_odr
        return module


@register_pass(mutates_CFG=True, analysis_only=False)
class _InferTypes(typed_passes.NopythonTypeInference):
    """numba compiles a helper anew for each caller with other options, so all callers show it the same."""

    _name = "neatarena_type_inference"

    def run_pass(self, state: Any) -> Any:
        options: Any = compiler.Flags()
        options.nrt, options.forceinline = False, True
        with ConfigStack().enter(options):
            return super().run_pass(state)


class EntryCompiler(compiler.Compiler):
    _code: type[_EntryCode] = _EntryCode

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (_InferTypes if step is typed_passes.NopythonTypeInference else step, description)
            for step, description in pipeline.passes
            if step not in _UNUSED_PASSES
        ]
        return [pipeline]

    def compile_extra(self, func: Any) -> Any:
        self.state.library = self._code(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        # The collector would search the compiler's millions of objects again and again.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(func)
        finally:
            if was_collecting:
                gc.freeze()  # with the next line, this makes them all old, and the old are seldom searched
                gc.unfreeze()
                gc.enable()


class HelperCompiler(EntryCompiler):
    _code = _HelperCode
