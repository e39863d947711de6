"""Passes the arguments of a compiled Triton kernel to the emulator, in the order that its AMD launcher does."""

import math
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

import wavelift
from wavelift._errors import error
from wavelift._run import Argument
from wavelift.triton._tensor import Tensor

NULL = wavelift.Local(0)

# The `struct` format of each of Triton's scalar types.
FORMATS = {
    "i1": "?",
    "u1": "?",
    "i8": "b",
    "u8": "B",
    "i16": "h",
    "u16": "H",
    "i32": "i",
    "u32": "I",
    "i64": "q",
    "u64": "Q",
    "fp16": "e",
    "fp32": "f",
    "fp64": "d",
}


def launch(
    code: wavelift.CodeObject, source: Any, metadata: Any, groups: Sequence[int], values: Sequence[Any], timed: bool
) -> wavelift.Stats | None:
    """An empty grid runs nothing, as on a GPU."""
    if metadata.launch_cooperative_grid:
        raise error("launch", "the emulator runs work-groups one after another, so a grid cannot be cooperative")
    if min(groups) < 0:
        raise error("launch", f"the grid cannot be {tuple(groups)}")
    if 0 in groups:
        return None
    args = list(_arguments(source.signature.values(), values))
    for size in (getattr(metadata, "global_scratch_size", 0), metadata.profile_scratch_size):
        args.append(np.zeros(size * math.prod(groups), np.uint8) if size else NULL)
    width = metadata.num_warps * metadata.warp_size
    grid = (groups[0] * width, groups[1], groups[2])
    return code.run(args=args, grid=grid, block=width, dynamic_lds=metadata.shared, measure_elapsed=timed)


def _arguments(types: Iterable[Any], values: Iterable[Any]) -> Iterator[Argument]:
    for kind, value in zip(types, values, strict=True):
        if isinstance(kind, tuple):
            yield from _arguments(kind, value)
        elif kind.startswith("*"):
            yield _pointer(kind, value)
        elif kind != "constexpr":
            yield _scalar(kind, value)


def _pointer(kind: str, value: object) -> Argument:
    if value is None:
        return NULL
    if not isinstance(value, Tensor):
        raise TypeError(f"the emulator takes a NumPy array for a {kind}, not {type(value).__name__}")
    return value.span


def _scalar(kind: str, value: Any) -> bytes:
    if kind == "bf16":
        # Triton's launcher truncates too.
        return _scalar("fp32", value)[2:]
    if kind not in FORMATS:
        raise error("launch", f"the emulator cannot pass a {kind}")
    try:
        return struct.pack("<" + FORMATS[kind], value)
    except (struct.error, OverflowError):
        raise error("launch", f"{value!r} does not fit an argument of the type {kind}") from None
