"""Small functions that are compiled in milliseconds, and so need no cache on disk.

Compiled loops call them through a pointer. Each takes four arrays or records and a count, and
returns a bit for each lane, or 0.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic
from numpy.typing import NDArray

from game.engine.vector import INT64

_SIGNATURE = ir.FunctionType(INT64, [cgutils.voidptr_t] * 4 + [INT64])
_C_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 4, ctypes.c_int64)
_TRIPLE, _PROCESSOR, _FEATURES = cpu_target.target_context.codegen().magic_tuple()

# The float32 lanes in one register. ARM has room for 4, but enough registers to use them in pairs.
WIDTH = 16 if "+avx512f" in _FEATURES else 4 if "-avx" in _FEATURES.split(",") else 8


class MachineCode:
    """`write(builder, *arguments)` writes the body. `address` is good while this object lives.

    The rules are traced in the form that suits vectors. So LLVM's passes, which would undo that,
    are only for code that `is_scalar`.
    """

    def __init__(self, write: Callable[..., Any], is_scalar: bool = False) -> None:
        self._recipe = write, is_scalar
        function = ir.Function(ir.Module(), _SIGNATURE, "generated")
        for pointer in function.args[:4]:
            pointer.add_attribute("noalias")
        builder = ir.IRBuilder(function.append_basic_block())
        builder.ret(write(builder, *function.args) or INT64(0))

        target = binding.Target.from_triple(_TRIPLE)
        machine = target.create_target_machine(_PROCESSOR, _FEATURES, jit=True)
        module = binding.parse_assembly(str(function.module))
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        if is_scalar:
            passes = binding.create_pass_builder(machine, binding.PipelineTuningOptions(1))
            passes.getModulePassManager().run(module, passes)
        self._engine = binding.create_mcjit_compiler(module, machine)
        self._engine.finalize_object()
        self.address: int = self._engine.get_function_address(function.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return MachineCode, self._recipe  # an address means nothing in another process

    def __call__(self, *arrays: NDArray[Any], count: int) -> None:
        _C_SIGNATURE(self.address)(*(array.ctypes.data for array in arrays), count)


@intrinsic  # type: ignore[untyped-decorator]
def call(_typing: Any, address: Any, a: Any, b: Any, c: Any, d: Any, count: Any) -> Any:
    """In compiled code, `call(address, a, b, c, d, count)` runs a `MachineCode`."""

    def write(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        pointers = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip((a, b, c, d), values[1:5], strict=True)
        ]
        pointers = [builder.bitcast(pointer, cgutils.voidptr_t) for pointer in pointers]
        function = builder.inttoptr(values[0], _SIGNATURE.as_pointer())
        return builder.call(function, [*pointers, values[5]])

    return types.int64(types.int64, a, b, c, d, types.int64), write
