"""Replaces the last two stages of Triton's AMD pipeline, through its hook for inspecting stages.

Triton's own LLVM still links the device libraries and optimises. Other back ends are left alone.
"""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from triton import knobs

import wavelift
from wavelift._errors import error
from wavelift._jit import warn_of_fallback

Metadata = dict[str, Any]
Stage = Callable[[str, Metadata], str | bytes]

# The key in a kernel's metadata that says why LLVM compiled it. It is None if wavelift did.
REFUSAL = "wavelift_refusal"


class Pipeline:
    """The two stages of one compile. Both start from the LLVM IR."""

    def __init__(self, stages: dict[str, Stage], options: Any, fallback: bool) -> None:
        self.llvm = dict(stages)
        self.options = options
        self.fallback = fallback
        self.text: str | None = None
        self.assembly: str | None = None

    def amdgcn(self, text: str, metadata: Metadata) -> str | bytes:
        metadata[REFUSAL] = None
        try:
            compilation = wavelift.compile(text, emit="asm", name="Triton's LLVM IR", **self.wavelift_options())
        except wavelift.Error as refusal:
            return self.fall_back("amdgcn", text, metadata, refusal)
        (kernel,) = compilation.kernels
        metadata["name"] = kernel.name
        self.text = text
        self.assembly = compilation.bytes.decode()
        if knobs.amd.dump_amdgcn:
            print(self.assembly)
        return self.assembly

    def hsaco(self, assembly: str, metadata: Metadata) -> str | bytes:
        if metadata.get(REFUSAL):
            return self.llvm["hsaco"](assembly, metadata)
        if self.text is None or assembly != self.assembly:
            refusal = error("unsupported", "the kernel's assembly was replaced, and the plug-in compiles only LLVM IR")
            return self.fall_back("hsaco", assembly, metadata, refusal)
        return wavelift.compile(self.text, name="Triton's LLVM IR", **self.wavelift_options()).bytes

    def fall_back(self, stage: str, source: str, metadata: Metadata, refusal: wavelift.Error) -> str | bytes:
        if not self.fallback:
            refusal.add_note("wavelift.triton.install(fallback=True) lets LLVM compile what wavelift refuses.")
            raise refusal
        output = self.llvm[stage](source, metadata)
        metadata[REFUSAL] = str(refusal)
        warn_of_fallback(metadata["name"], str(refusal))
        return output

    def wavelift_options(self) -> wavelift.Options:
        """What Triton tells LLVM's code generator outside the IR."""
        disabled = os.environ.get("DISABLE_LLVM_OPT", "")
        disables_all = re.fullmatch("1|true|on", disabled, re.IGNORECASE)
        only_for_llvm = {
            "TRITON_ENABLE_ASAN": knobs.compilation.enable_asan,
            "TRITON_DUMP_MIR": knobs.amd.dump_mir,
            "TRITON_SWAP_MIR": knobs.amd.swap_mir,
            "DISABLE_LLVM_OPT with names of passes": not re.fullmatch("|0|false|off|1|true|on", disabled.lower()),
        }
        for setting, is_set in only_for_llvm.items():
            if is_set:
                raise error("unsupported", f"{setting} needs LLVM's code generator")
        return {
            "mcpu": self.options.arch,
            "fp_contract": "fast" if self.options.enable_fp_fusion else "on",
            "opt_level": 0 if disables_all else None,
        }


class Hook:
    """Triton calls it without arguments for a part of its cache keys, and with them to let it change the stages."""

    def __init__(self, fallback: bool) -> None:
        self.fallback = fallback
        self.earlier_hook = knobs.runtime.add_stages_inspection_hook
        self.earlier_listener = knobs.compilation.listener

    def __call__(self, *arguments: Any) -> tuple[str, str] | None:
        if not arguments:
            return self.cache_key()
        backend, stages, options, *_ = arguments
        if backend.target.backend == "hip":
            pipeline = Pipeline(stages, options, self.fallback)
            stages.update(amdgcn=pipeline.amdgcn, hsaco=pipeline.hsaco)
        if self.earlier_hook:
            self.earlier_hook(*arguments)
        return None

    def cache_key(self) -> tuple[str, str]:
        key = f"wavelift-{wavelift.__version__}-fallback={self.fallback}"
        if self.earlier_hook:
            key += "-{}-{}".format(*self.earlier_hook())
        return key, hashlib.sha256(key.encode()).hexdigest()

    def listen(self, *, metadata: Metadata, cache_hit: bool, **others: Any) -> None:
        """A kernel from the cache passes through no stage, so its fallback is told here."""
        if cache_hit and metadata.get(REFUSAL):
            warn_of_fallback(metadata["name"], metadata[REFUSAL])
        if self.earlier_listener:
            self.earlier_listener(metadata=metadata, cache_hit=cache_hit, **others)


def install(*, fallback: bool = False) -> None:
    """Makes Triton use wavelift in place of LLVM's code generator, assembler and linker for AMD GPUs.

    A kernel that wavelift refuses raises `wavelift.Error`. With `fallback`, LLVM compiles it, with a `FallbackWarning`.
    """
    uninstall()
    hook = Hook(fallback)
    knobs.runtime.add_stages_inspection_hook = hook
    if fallback:
        knobs.compilation.listener = hook.listen


def uninstall() -> None:
    """Gives the work back to LLVM."""
    hook = knobs.runtime.add_stages_inspection_hook
    if isinstance(hook, Hook):
        knobs.runtime.add_stages_inspection_hook = hook.earlier_hook
        if knobs.compilation.listener == hook.listen:
            knobs.compilation.listener = hook.earlier_listener


@contextmanager
def installed() -> Iterator[None]:
    """Installs wavelift for a while, unless the user has."""
    if isinstance(knobs.runtime.add_stages_inspection_hook, Hook):
        yield
        return
    install()
    try:
        yield
    finally:
        uninstall()
