"""numba's compiler, without the work that our code has no use for. It takes a fraction of the time.

numba would optimise each helper together with all that it calls, and turn the whole into machine code that never runs.
That work is repeated at every level of the calls. Here it is done once, for the function that Python calls.
"""

import copy
import gc
import operator
from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage
from numba.core import codegen, compiler, lowering, typed_passes, types, untyped_passes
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
    typed_passes.IRLegalization,
)
"""They serve `with`, inner functions, `raise`, numba's own inlining, literal arguments, sums of whole arrays, and
the counting of references.
"""
_signatures: dict[Any, Any] = {}


class _EntryCode(codegen.JITCodeLibrary):
    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        """The helpers are linked as one, or those that several of them call would be copied as often."""
        helpers, called = _HelperCode(self._codegen, self.name), self._linking_libraries
        helpers._linking_libraries = [each for each in called if isinstance(each, _HelperCode)]
        self._linking_libraries = [helpers, *(each for each in called if not isinstance(each, _HelperCode))]
        super().finalize()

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
        context, state.typingctx = state.typingctx, _remembering(state.typingctx)
        try:
            with ConfigStack().enter(options):
                return super().run_pass(state)
        finally:
            state.typingctx = context


def _remembering(context: Any) -> Any:
    """numba tries every definition of an operator or a function anew, at each call and in each round of inference."""

    def resolve(function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or not isinstance(function, types.Function):
            return context.resolve_function_type(function, arguments, keywords)
        if not _signatures.get(key := (function, *arguments)):
            _signatures[key] = context.resolve_function_type(function, arguments, keywords)
        return _signatures[key]

    remembering = copy.copy(context)
    remembering.resolve_function_type = resolve
    return remembering


class _Lower(lowering.Lower):
    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        """numba would infer the types up to four more times, in search of special code that only powers have."""
        if op is operator.pow or op is not expr.fn:  # the second is a `+=` that stands for a `+`
            return super().lower_binop(resty, expr, op)
        context, signature = self.context, self.fndesc.calltypes[expr]
        operands = [
            context.cast(self.builder, self.loadvar(operand.name), self.typeof(operand.name), kind)
            for operand, kind in zip((expr.lhs, expr.rhs), signature.args, strict=True)
        ]
        result = context.get_function(context.typing_context.resolve_value_type(op), signature)(self.builder, operands)
        return context.cast(self.builder, result, signature.return_type, resty)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "neatarena_lowering"
    lowering_class: Any = _Lower


_OWN_PASSES = {typed_passes.NopythonTypeInference: _InferTypes, typed_passes.NativeLowering: _Lowering}


class EntryCompiler(compiler.Compiler):
    _code: type[_EntryCode] = _EntryCode

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (_OWN_PASSES.get(step, step), description)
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
