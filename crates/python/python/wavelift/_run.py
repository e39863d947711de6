"""Runs a code object on the emulator. The arrays change only if the whole run succeeds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, SupportsIndex, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from wavelift import _memory, _native
from wavelift._errors import error, unsigned


@dataclass(frozen=True)
class Local:
    """An argument that is `size` bytes of LDS, or a null pointer where the kernel takes a global one."""

    size: int


Argument = NDArray[Any] | np.generic | bytes | Local
Extent = SupportsIndex | Sequence[SupportsIndex]


class Launch(TypedDict, total=False):
    """The keywords of `run`. But for `measure_elapsed`, each is a flag of `wavelift run`.

    `grid` counts work-items, not work-groups.
    """

    kernel: str | None
    grid: Extent | None
    block: Extent | None
    global_offset: Extent | None
    dynamic_lds: int
    dynamic_stack: int
    perturb: bool
    max_steps: int
    measure_elapsed: bool


@dataclass(frozen=True, kw_only=True)
class Stats:
    """What a run cost. Cycles are modelled and predict no running time. `elapsed_cycles` needs `measure_elapsed`."""

    waves: int
    instructions: int
    cycles: int
    elapsed_cycles: int | None


class _Value(NamedTuple):
    value: bytes


class _Buffer(NamedTuple):
    contents: bytes


class Request(NamedTuple):
    kernel: str | None
    grid: list[int]
    block: list[int]
    global_offset: list[int]
    dynamic_lds: int
    dynamic_stack: int
    perturb: bool
    max_steps: int
    measure_elapsed: bool
    arguments: list[_Value | _Buffer | Local]
    aliases: list[tuple[int, int, int]]


class CodeObject:
    """A code object from any compiler, read once for many runs. Threads may share it."""

    def __init__(self, code: bytes) -> None:
        self._native = _native.CodeObject(code)

    @property
    def mcpu(self) -> str:
        """The processor that it was compiled for."""
        return self._native.processor

    @property
    def kernel_names(self) -> tuple[str, ...]:
        return tuple(name for name, *_ in self._native.kernels)

    def run(self, *, args: Sequence[Argument] = (), **launch: Unpack[Launch]) -> Stats:
        """Runs a kernel, and writes its results into the arrays of `args`. Raises `Error`."""
        if not isinstance(args, Sequence):
            raise TypeError(f"args must be a list or a tuple, not {type(args).__name__}")
        arguments = [_argument(index, argument) for index, argument in enumerate(args)]
        buffers = _memory.buffers({index: array for index, array in enumerate(args) if isinstance(array, np.ndarray)})
        aliases: list[tuple[int, int, int]] = []
        before = [buffer.read() for buffer in buffers]
        for buffer, contents in zip(buffers, before, strict=True):
            first, *others = buffer.views
            arguments[first.argument] = _Buffer(contents)
            aliases += [(view.argument, first.argument, view.offset) for view in others]

        stats, results = self._native.run(_request(launch, arguments, aliases))
        after = [results[buffer.views[0].argument] for buffer in buffers]
        for buffer, contents in zip(buffers, after, strict=True):
            buffer.check_writable(contents)
        for buffer, contents, old in zip(buffers, after, before, strict=True):
            buffer.write(contents, old)
        return Stats(**stats)


def run(code: bytes, *, args: Sequence[Argument] = (), **launch: Unpack[Launch]) -> Stats:
    """Loads a code object and runs one kernel, as `CodeObject.run` does."""
    return CodeObject(code).run(args=args, **launch)


def _argument(index: int, argument: object) -> _Value | _Buffer | Local:
    """An array becomes an empty buffer, to be filled once all are known."""
    if isinstance(argument, Local):
        return Local(unsigned("launch", f"the size of argument {index}", argument.size, 32))
    if not isinstance(argument, np.ndarray | np.generic):
        if isinstance(argument, bytes):
            return _Value(argument)
        raise TypeError(
            f"argument {index} must be a NumPy array, a NumPy scalar such as np.int32(8), bytes or wavelift.Local, "
            f"not {type(argument).__name__}"
        )
    dtype = argument.dtype
    if dtype.hasobject or dtype != dtype.newbyteorder("<"):
        raise TypeError(f"argument {index} has the dtype {dtype}, which a GPU cannot read")
    if isinstance(argument, np.generic):
        return _Value(argument.tobytes())
    if hasattr(argument, "mask"):
        raise TypeError(f"argument {index} is a masked array, and a kernel would not see the mask")
    if not argument.flags.c_contiguous:
        raise error("launch", f"argument {index} is not C-contiguous; pass a copy, or the array that it is a view of")
    return _Buffer(b"")


def _request(launch: Launch, arguments: list[_Value | _Buffer | Local], aliases: list[tuple[int, int, int]]) -> Request:
    for keyword in launch:
        if keyword not in Launch.__optional_keys__:
            raise TypeError(f"'{keyword}' is not part of a launch; these are: {', '.join(Launch.__annotations__)}")
    return Request(
        kernel=launch.get("kernel"),
        grid=_extent("grid", launch.get("grid"), 32),
        block=_extent("block", launch.get("block"), 32),
        global_offset=_extent("global_offset", launch.get("global_offset"), 64),
        dynamic_lds=unsigned("launch", "dynamic_lds", launch.get("dynamic_lds", 0), 32),
        dynamic_stack=unsigned("launch", "dynamic_stack", launch.get("dynamic_stack", _native.DYNAMIC_STACK), 32),
        perturb=launch.get("perturb", False),
        max_steps=unsigned("launch", "max_steps", launch.get("max_steps", _native.MAX_STEPS), 64),
        measure_elapsed=launch.get("measure_elapsed", False),
        arguments=arguments,
        aliases=aliases,
    )


def _extent(name: str, extent: Extent | None, bits: int) -> list[int]:
    if extent is None:
        return []
    return [unsigned("launch", name, size, bits) for size in (extent if isinstance(extent, Iterable) else [extent])]
