"""wavelift inside Triton: `install` for its AMD code generator, and `emulate` to run kernels without a GPU."""

import triton

from wavelift._jit import check_release

check_release("Triton", triton.__version__, ["3.7", "3.8", "3.9"])

# These would fail less clearly on another release.
from wavelift.triton._emulate import emulate  # noqa: E402
from wavelift.triton._stages import install, uninstall  # noqa: E402

__all__ = ["emulate", "install", "uninstall"]
