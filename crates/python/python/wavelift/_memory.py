"""Gives arrays that share memory one buffer of the emulator, so that a kernel sees them overlap as they do here.

Every array is contiguous. A buffer starts at an aligned address, with the array that has the lowest one here.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavelift._errors import error


@dataclass(frozen=True)
class View:
    """The bytes of the argument with this index, and where they lie in their buffer."""

    argument: int
    offset: int
    data: NDArray[np.uint8]

    def part_of(self, contents: bytes) -> NDArray[np.uint8]:
        return np.frombuffer(contents, np.uint8, self.data.size, self.offset)


@dataclass
class Buffer:
    """One or more views, in rising order, that leave no gap. The first one's argument stands for the buffer."""

    address: int
    size: int
    views: list[View]

    def read(self) -> bytes:
        contents = np.empty(self.size, np.uint8)
        for view in self.views:
            contents[view.offset : view.offset + view.data.size] = view.data
        return contents.tobytes()

    def check_writable(self, contents: bytes) -> None:
        """Refuses a change to a byte that only read-only arrays have."""
        writable = [view for view in self.views if view.data.flags.writeable]
        for view in self.views:
            if view.data.flags.writeable:
                continue
            changed = view.offset + np.flatnonzero(view.part_of(contents) != view.data)
            for other in writable:
                changed = changed[(changed < other.offset) | (changed >= other.offset + other.data.size)]
            if changed.size:
                raise error("fault", f"the kernel changed argument {view.argument}, which is a read-only array")

    def write(self, contents: bytes, before: bytes) -> None:
        """Stores only what the kernel changed, since another thread may be changing the rest."""
        for view in self.views:
            if view.data.flags.writeable:
                after = view.part_of(contents)
                np.copyto(view.data, after, where=after != view.part_of(before))


def buffers(arrays: Mapping[int, NDArray[Any]]) -> list[Buffer]:
    """Lays out the arguments that are arrays, by their indices."""
    groups: list[Buffer] = []
    empty: list[Buffer] = []
    for argument, array in sorted(arrays.items(), key=lambda item: item[1].ctypes.data):
        address = array.ctypes.data
        data = np.asarray(array).reshape(-1).view(np.uint8)
        if not data.size:
            empty.append(Buffer(address, 0, [View(argument, 0, data)]))
            continue
        if not groups or address >= groups[-1].address + groups[-1].size:
            groups.append(Buffer(address, 0, []))
        group = groups[-1]
        offset = address - group.address
        if offset % array.dtype.alignment:
            first = group.views[0].argument
            raise error("launch", f"argument {argument} starts {offset} bytes into argument {first}, so is misaligned")
        group.views.append(View(argument, offset, data))
        group.size = max(group.size, offset + data.size)
    return groups + empty
