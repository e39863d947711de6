"""wavelift inside tinygrad: the compiler of its AMD LLVM renderer, and a device that is the emulator."""

import importlib.metadata
import sys

from wavelift._jit import check_release

check_release("tinygrad", importlib.metadata.version("tinygrad"), ["0.14"])

# These would fail less clearly on another release.
from wavelift.tinygrad import _compiler, _device  # noqa: E402

__all__ = ["install"]


def install(*, fallback: bool = False) -> None:
    """Makes tinygrad's AMD LLVM renderer compile with wavelift, and adds the device `WAVELIFT`.

    `DEV=AMD:LLVM` chooses that renderer on a GPU, and `DEV=WAVELIFT::gfx942` on the emulator. A kernel that wavelift
    refuses raises tinygrad's `CompileError`. With `fallback`, LLVM compiles it, with a `FallbackWarning`.
    """
    _compiler.install(fallback)
    # tinygrad finds a device by importing a module of this name.
    sys.modules["tinygrad.runtime.ops_wavelift"] = _device
