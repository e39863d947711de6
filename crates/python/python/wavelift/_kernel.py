"""What a host must know to launch a compiled kernel."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """A place in a kernel's argument segment.

    `kind` is "value", "buffer" or "local", or else the metadata's name, such as "hidden_block_count_x". A local one
    holds an offset in LDS, which must be a multiple of `local_align`.
    """

    name: str | None
    kind: str
    offset: int
    size: int
    local_align: int | None


@dataclass(frozen=True, kw_only=True)
class Kernel:
    """A compiled kernel: how to pass its arguments, hidden ones last, and what it takes from the GPU."""

    name: str
    parameters: tuple[Parameter, ...]
    kernarg_bytes: int
    kernarg_align: int
    max_work_group_size: int
    required_work_group_size: tuple[int, int, int] | None
    sgprs: int
    vgprs: int
    spilled_sgprs: int
    spilled_vgprs: int
    lds_bytes: int
    scratch_bytes: int
    has_dynamic_stack: bool
    waves_per_simd: int
