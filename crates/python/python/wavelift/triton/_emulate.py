"""A Triton driver whose device is the emulator. It is active only during a launch.

So Triton itself binds and specialises the arguments, applies heuristics, tunes and caches, as it does for a GPU.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from triton import knobs
from triton.backends.amd.compiler import HIPBackend
from triton.backends.compiler import GPUTarget
from triton.runtime import KernelInterface, driver

import wavelift
from wavelift import _native
from wavelift._errors import error
from wavelift.triton._launcher import launch
from wavelift.triton._stages import installed
from wavelift.triton._tensor import Tensor, as_tensors

# Triton has one active driver for all threads.
_LOCK = threading.RLock()

_load = lru_cache(maxsize=64)(wavelift.CodeObject)


class Driver:
    """The methods that Triton calls on a driver and on its `utils`."""

    def __init__(self, mcpu: str) -> None:
        self.mcpu = mcpu
        self.lds_bytes = _native.lds_bytes(mcpu)
        self.utils = self
        # While the autotuner measures, the modelled cycles of each launch.
        self.times: list[int] | None = None

    def get_current_device(self) -> str:
        """Triton keeps kernels by device, so this must differ from a GPU's number and from other processors."""
        return f"wavelift:{self.mcpu}"

    def get_current_stream(self, device: str) -> None:
        return None

    def get_current_target(self) -> Any:
        return GPUTarget("hip", self.mcpu, _native.lanes(self.mcpu))

    def get_device_properties(self, device: str) -> dict[str, int]:
        return {"max_shared_mem": self.lds_bytes}

    def get_benchmarker(self) -> Callable[..., list[float]]:
        return _modelled_cycles

    def load_binary(self, name: str, code: bytes, shared: int, device: str) -> tuple[Any, ...]:
        """The module, the function, the registers, the dwords of scratch and the largest work-group.

        The module is None, or Triton would ask whichever driver is active later to unload it.
        """
        loaded = _load(code)
        ((_, vgprs, scratch_bytes, largest_group),) = loaded._native.kernels
        return None, loaded, vgprs, scratch_bytes // 4, largest_group

    def launcher_cls(self, source: Any, metadata: Any) -> Callable[..., None]:
        def run(x: int, y: int, z: int, stream: None, code: wavelift.CodeObject, packed: Any, *rest: Any) -> None:
            description, enter_hook, exit_hook, *values = rest
            times = driver.active.times
            if enter_hook is not None:
                enter_hook(description)
            stats = launch(code, source, metadata, (x, y, z), values, timed=times is not None)
            if stats and stats.elapsed_cycles:
                times.append(stats.elapsed_cycles)
            if exit_hook is not None:
                exit_hook(description)

        return run


def _modelled_cycles(call: Callable[[], None], *, quantiles: Sequence[float], **others: Any) -> Any:
    """One run is enough, since each gives the same count."""
    active = driver.active
    if not isinstance(active, Driver):
        # An autotuner keeps its first benchmarker, and has gone on to a GPU.
        return active.get_benchmarker()(call, quantiles=quantiles, **others)
    active.times = []
    try:
        call()
        return [float(sum(active.times))] * len(quantiles)
    finally:
        active.times = None


def _is_within_2gb(tensor: object) -> bool:
    return isinstance(tensor, Tensor) and tensor.span.nbytes < 2**31


@contextmanager
def _activated(emulator: Driver) -> Iterator[None]:
    with _LOCK, installed():
        # The public property would look for a GPU.
        earlier = driver._active
        driver.set_active(emulator)
        # Before 3.9, Triton's own imports PyTorch, whatever the argument.
        own_check = vars(HIPBackend)["is_within_2gb"]
        HIPBackend.is_within_2gb = staticmethod(_is_within_2gb)
        try:
            yield
        finally:
            HIPBackend.is_within_2gb = own_check
            driver.set_active(earlier)


class Emulated:
    """A kernel that runs on the emulator when it is launched as `kernel[grid](*args)`."""

    def __init__(self, kernel: Any, mcpu: str) -> None:
        self._kernel = kernel
        self._driver = Driver(mcpu)

    def __getitem__(self, grid: Sequence[int] | Callable[[dict[str, Any]], Sequence[int]]) -> Callable[..., Any]:
        def run(*args: Any, **keywords: Any) -> Any:
            args, keywords = as_tensors(args, keywords)
            with _activated(self._driver):
                return self._kernel[grid](*args, **keywords)

        return run


def emulate(kernel: Any, *, mcpu: str) -> Emulated:
    """Wraps a `@triton.jit` kernel, so that `[grid](*args)` compiles it with wavelift and runs it on the emulator.

    NumPy arrays stand for tensors, and get the results. The launch returns Triton's compiled kernel.
    """
    if not isinstance(kernel, KernelInterface):
        raise TypeError(f"the kernel must come from @triton.jit, not be a {type(kernel).__name__}")
    if knobs.runtime.interpret:
        raise error("options", "with TRITON_INTERPRET, Triton makes no machine code to run")
    return Emulated(kernel, mcpu)
