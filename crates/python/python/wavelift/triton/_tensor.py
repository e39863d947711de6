"""NumPy arrays as the tensors that Triton's runtime expects.

As on a GPU, a kernel gets the address of an array's first element, and the strides only if the caller passes them.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from wavelift import _memory
from wavelift._errors import error


class Tensor:
    """An array, with the methods that Triton's specialiser, autotuner and users' heuristics call."""

    def __init__(self, array: NDArray[Any]) -> None:
        if hasattr(array, "mask"):
            raise TypeError("a kernel would not see the mask of a masked array")
        if not array.dtype.isnative:
            raise TypeError(f"a GPU cannot read an array with the dtype {array.dtype}")
        steps = [(size - 1, stride) for size, stride in zip(array.shape, array.strides, strict=True) if size > 1]
        if any(stride < 0 or stride % array.itemsize for _, stride in steps):
            raise error("launch", f"an array's strides must be whole elements, none negative, not {array.strides}")
        length = sum(count * stride for count, stride in steps) // array.itemsize + 1 if array.size else 0
        self.array = array
        self.dtype = array.dtype.name
        self.shape = array.shape
        # All from the first element to the last. Bytes, because NumPy cannot restride the dtypes of other packages.
        first = array[(slice(0, 1),) * array.ndim + (...,)].reshape(-1).view(np.uint8)
        self.span = as_strided(first, (length * array.itemsize,), (1,)).view(array.dtype)
        self.offset = 0

    def data_ptr(self) -> int:
        """Triton reads the alignment from it, which must be the one in the emulator's memory."""
        return self.offset

    def element_size(self) -> int:
        return self.array.itemsize

    def numel(self) -> int:
        return self.array.size

    def stride(self, axis: int | None = None) -> int | tuple[int, ...]:
        strides = tuple(stride // self.array.itemsize for stride in self.array.strides)
        return strides if axis is None else strides[axis]

    def zero_(self) -> None:
        self.array[...] = 0

    def clone(self) -> "Tensor":
        return Tensor(self.array.copy())

    def copy_(self, other: "Tensor") -> None:
        self.array[...] = other.array


def as_tensors(args: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The arguments of one launch, with each array as a tensor."""
    tensors: list[Tensor] = []

    def wrap(array: NDArray[Any]) -> Tensor:
        tensors.append(Tensor(array))
        return tensors[-1]

    args = _map_arrays(wrap, args)
    keywords = {name: _map_arrays(wrap, value) for name, value in keywords.items()}
    for buffer in _memory.buffers({index: tensor.span for index, tensor in enumerate(tensors)}):
        for view in buffer.views:
            tensors[view.argument].offset = view.offset
    return args, keywords


def _map_arrays(wrap: Callable[[NDArray[Any]], Tensor], value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return wrap(value)
    if isinstance(value, tuple):
        items = [_map_arrays(wrap, item) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    return value
