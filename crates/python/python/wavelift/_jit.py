"""What the plug-ins share: the check of a JIT's release, and the warning of a fallback."""

import warnings
from collections.abc import Sequence

from wavelift._errors import FallbackWarning
from wavelift._native import VERSION


def check_release(jit: str, version: str, supported: Sequence[str]) -> None:
    """The plug-ins rely on parts of each JIT that change between releases, so an untested one is refused."""
    if ".".join(version.split(".")[:2]) not in supported:
        raise ImportError(f"wavelift {VERSION} supports {jit} {', '.join(supported)}, but {version} is installed")


def warn_of_fallback(kernel: str, refusal: str) -> None:
    warnings.warn(f"LLVM compiles {kernel}, because wavelift refused it:\n{refusal}", FallbackWarning, stacklevel=2)
