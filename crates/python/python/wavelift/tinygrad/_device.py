"""A tinygrad device that runs the AMD LLVM renderer's kernels on the emulator. Its memory is the host's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from tinygrad.device import Compiled, Program
from tinygrad.renderer.llvmir import AMDLLVMRenderer
from tinygrad.runtime.ops_python import PythonAllocator

import wavelift
from wavelift._run import Argument

# tinygrad wants seconds. Only the ratios of these times mean anything.
SECONDS_PER_CYCLE = 1e-9


class EmulatedProgram(Program):
    def __init__(self, device: Any, binary: Any) -> None:
        self.code = wavelift.CodeObject(binary.lib)
        self.dtypes = [dtype for _, _, dtype, _ in binary.signature]

    def __call__(
        self,
        *buffers: memoryview,
        global_size: Sequence[int] = (1, 1, 1),
        local_size: Sequence[int] = (1, 1, 1),
        vals: Sequence[int] = (),
        wait: bool = False,
        timeout: int | None = None,
    ) -> float | None:
        args: list[Argument] = [np.frombuffer(buffer, np.uint8) for buffer in buffers]
        args += [np.dtype(dtype.fmt).type(value) for dtype, value in zip(self.dtypes[len(args) :], vals, strict=True)]
        grid = [groups * size for groups, size in zip(global_size, local_size, strict=True)]
        cycles = self.code.run(args=args, grid=grid, block=local_size, measure_elapsed=bool(wait)).elapsed_cycles
        return None if cycles is None else cycles * SECONDS_PER_CYCLE


class WaveliftDevice(Compiled):
    """tinygrad finds it by this name. `DEV` can name another processor."""

    def __init__(self, device: str) -> None:
        super().__init__(device, PythonAllocator(self), [AMDLLVMRenderer], EmulatedProgram, arch="gfx942")
