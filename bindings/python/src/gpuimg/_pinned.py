"""NumPy arrays in pinned host memory."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._arguments import c_string, integer
from ._call import call
from ._context import Context, handle_of
from ._errors import ArgumentError
from ._library import Handle, lib
from ._report import Report


class _Buffer:
    """A gpuimg_buffer as the base of NumPy arrays, which keep it alive."""

    def __init__(self, size: int, device: str | None, context: Context | None, report: Report | None) -> None:
        self._handle = handle = Handle(lib.buffer_destroy)
        call(lib.buffer_create, report, handle_of(context), c_string("device", device), size, handle.receiver)
        data = lib.buffer_data(handle), False
        self.__array_interface__ = {"version": 3, "typestr": "|u1", "shape": (size,), "data": data}


def pinned_empty(
    shape: int | Iterable[int],
    dtype: DTypeLike = np.uint8,
    device: str | None = None,
    context: Context | None = None,
    *,
    report: Report | None = None,
) -> NDArray[Any]:
    """As numpy.empty, in memory that `device` copies at the bus's speed. For "auto" that is the first GPU.

    The memory lasts as long as the array or any view of it, and may outlive the context. Pinning is slow, so
    make an array once and reuse it.
    """
    lengths = tuple(integer("a length", n, 64) for n in (shape if isinstance(shape, Iterable) else [shape]))
    kind = np.dtype(dtype)
    if any(length < 0 for length in lengths):
        raise ArgumentError(f"shape is {lengths}; no length may be negative")
    if kind.hasobject:
        raise ArgumentError(f"dtype is {kind}, which holds Python objects; use a type of numbers")
    size = integer(f"the number of bytes in shape {lengths}", math.prod(lengths) * kind.itemsize, 64)
    return np.ndarray(lengths, kind, np.asarray(_Buffer(max(size, 1), device, context, report)))
