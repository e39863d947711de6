"""Puts wavelift in the place of the compiler that tinygrad's AMD LLVM renderer makes.

tinygrad has no hook for that, so this replaces a class and a method. LLVM is loaded only for a fallback.
"""

import re
from functools import cached_property
from typing import Any, ClassVar

from tinygrad.device import CompileError, Compiler, Device
from tinygrad.helpers import amdgpu_disassemble, getenv
from tinygrad.renderer.llvmir import AMDLLVMRenderer
from tinygrad.runtime.support import compiler_llvm

import wavelift
from wavelift._jit import warn_of_fallback

LLVM_COMPILER = compiler_llvm.AMDLLVMCompiler
# What tinygrad tells LLVM outside the IR.
MATTR = "+cumode"


class WaveliftCompiler(Compiler):
    """It has no key for tinygrad's disk cache, so that neither an older release's code nor a fallback hides there."""

    fallback: ClassVar[bool] = False

    def __init__(self, arch: str) -> None:
        super().__init__()
        self.arch = arch

    @cached_property
    def llvm(self) -> Any:
        return LLVM_COMPILER(self.arch)

    def compile(self, src: str) -> bytes:
        level = None if getenv("LLVMOPT", 1) else 0
        try:
            return wavelift.compile(src, name="tinygrad's LLVM IR", mcpu=self.arch, mattr=MATTR, opt_level=level).bytes
        except wavelift.Error as refusal:
            if not self.fallback:
                advice = "wavelift.tinygrad.install(fallback=True) lets LLVM compile what wavelift refuses."
                raise CompileError(f"{refusal}\n{advice}") from refusal
            warn_of_fallback(", ".join(re.findall(r"amdgpu_kernel void @(\w+)", src)), str(refusal))
            code: bytes = self.llvm.compile(src)
            return code

    def disassemble(self, lib: bytes) -> None:
        amdgpu_disassemble(lib)


def install(fallback: bool) -> None:
    for name in Device._opened_devices:
        for renderer in Device[name].cached_renderer.values():
            if isinstance(renderer.compiler, LLVM_COMPILER):
                raise RuntimeError(f"{name} already compiles with LLVM; install wavelift before the device is used")
    WaveliftCompiler.fallback = fallback
    compiler_llvm.AMDLLVMCompiler = WaveliftCompiler
    AMDLLVMRenderer.__reduce__ = _reduce


def _reduce(renderer: Any) -> tuple[Any, ...]:
    """tinygrad sends renderers to fresh worker processes, which would otherwise make them again with LLVM."""
    return _renderer_in_worker, (type(renderer), renderer.target, WaveliftCompiler.fallback)


def _renderer_in_worker(renderer_class: Any, target: Any, fallback: bool) -> Any:
    install(fallback)
    return renderer_class(target)
