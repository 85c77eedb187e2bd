"""NumPy, CuPy, PyTorch and OpenCL arrays behind one interface. CuPy and PyTorch are never imported here."""

import ctypes
import sys
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import DTypeLike

from . import _abi
from ._errors import ArgumentError, UnsupportedError

Shape = tuple[int, ...]
# The address, then the shape, byte strides (None when packed), dtype and byte offset.
Facts = tuple[int, Shape, Shape | None, Any, int]


@dataclass(frozen=True)
class OpenCLArray:
    """Samples in a cl_mem buffer of the caller's. With a cl_command_queue, work is only enqueued on it."""

    buffer: int
    shape: Shape
    dtype: DTypeLike
    queue: int | None = None
    strides: Shape | None = None  # in bytes; None when packed
    offset: int = 0


class Framework(Protocol):
    memory: int

    def facts(self, array: Any) -> Facts: ...

    def stream(self, array: Any) -> int | None:
        """What work on the array is ordered on; None to wait for the result."""

    def empty(self, like: Any, shape: Shape, dtype: np.dtype[Any]) -> Any: ...

    def packed(self, array: Any) -> Any:
        """A copy that the library can read."""

    def booleans_as_bytes(self, array: Any) -> Any:
        """A uint8 view of booleans; any other array as it is."""

    def is_writable(self, array: Any) -> bool: ...


class _NumPy:
    memory = _abi.MEMORY_HOST

    def facts(self, array: Any) -> Facts:
        if array.flags.carray and array.size:
            # A third of the time of array.ctypes.data, but only for packed, writable arrays.
            try:
                return ctypes.addressof(ctypes.c_char.from_buffer(array)), array.shape, None, array.dtype, 0
            except (TypeError, ValueError):
                pass
        return array.ctypes.data, array.shape, array.strides, array.dtype, 0

    def stream(self, array: Any) -> int | None:
        return None

    def empty(self, like: Any, shape: Shape, dtype: np.dtype[Any]) -> Any:
        return np.empty(shape, dtype)

    def packed(self, array: Any) -> Any:
        return array.astype(array.dtype.newbyteorder("="), order="C")

    def booleans_as_bytes(self, array: Any) -> Any:
        return array.view(np.uint8) if array.dtype == np.bool_ else array

    def is_writable(self, array: Any) -> bool:
        return bool(array.flags.writeable)


class _CuPy:
    memory = _abi.MEMORY_CUDA

    def __init__(self, cupy: Any) -> None:
        self._cupy = cupy

    def facts(self, array: Any) -> Facts:
        return array.data.ptr, array.shape, array.strides, array.dtype, 0

    def stream(self, array: Any) -> int | None:
        return int(self._cupy.cuda.get_current_stream(array.data.device_id).ptr)

    def empty(self, like: Any, shape: Shape, dtype: np.dtype[Any]) -> Any:
        with like.device:
            return self._cupy.empty(shape, dtype)

    def packed(self, array: Any) -> Any:
        with array.device:
            return array.copy(order="C")

    def booleans_as_bytes(self, array: Any) -> Any:
        return array.view(np.uint8) if array.dtype == np.bool_ else array

    def is_writable(self, array: Any) -> bool:
        return True


class _PyTorch:
    def __init__(self, torch: Any, memory: int) -> None:
        self.memory = memory
        self._torch = torch
        self._dtypes = {getattr(torch, n): np.dtype(n) for n in _abi.SAMPLE_TYPES if hasattr(torch, n)}
        self._torch_dtypes = {dtype: theirs for theirs, dtype in self._dtypes.items()}
        # The public way builds a Stream object, which takes several microseconds.
        self._current_stream = getattr(
            torch._C, "_cuda_getCurrentRawStream", lambda index: torch.cuda.current_stream(index).cuda_stream
        )

    def facts(self, array: Any) -> Facts:
        if array.is_neg():
            raise ArgumentError("the tensor's samples are negated lazily; pass tensor.resolve_neg()")
        strides = None if array.is_contiguous() else tuple(n * array.element_size() for n in array.stride())
        return array.data_ptr(), array.shape, strides, self._dtypes.get(array.dtype, array.dtype), 0

    def stream(self, array: Any) -> int | None:
        return int(self._current_stream(array.get_device())) if self.memory == _abi.MEMORY_CUDA else None

    def empty(self, like: Any, shape: Shape, dtype: np.dtype[Any]) -> Any:
        if dtype not in self._torch_dtypes:
            raise UnsupportedError(f"this PyTorch has no {dtype}; choose another dtype")
        return like.new_empty(shape, dtype=self._torch_dtypes[dtype])

    def packed(self, array: Any) -> Any:
        return array.detach().clone(memory_format=self._torch.contiguous_format)

    def booleans_as_bytes(self, array: Any) -> Any:
        return array.view(self._torch.uint8) if array.dtype == self._torch.bool else array

    def is_writable(self, array: Any) -> bool:
        return not array.requires_grad


class _OpenCL:
    memory = _abi.MEMORY_OPENCL

    def facts(self, array: OpenCLArray) -> Facts:
        strides = None if array.strides is None else tuple(array.strides)
        return array.buffer, tuple(array.shape), strides, np.dtype(array.dtype), array.offset

    def stream(self, array: OpenCLArray) -> int | None:
        return array.queue

    def empty(self, like: Any, shape: Shape, dtype: np.dtype[Any]) -> Any:
        raise ArgumentError("gpuimg cannot allocate in your OpenCL context; pass an OpenCLArray as out")

    def packed(self, array: Any) -> Any:
        raise ArgumentError("the OpenCLArray overlaps itself, or is misaligned or byte-swapped; pass a copy")

    def booleans_as_bytes(self, array: Any) -> Any:
        return replace(array, dtype=np.uint8) if np.dtype(array.dtype) == np.bool_ else array

    def is_writable(self, array: Any) -> bool:
        return True


NUMPY: Framework = _NumPy()
_by_type: dict[type, Framework] = {np.ndarray: NUMPY, OpenCLArray: _OpenCL()}
_by_tensor_type: dict[type, tuple[Framework, Framework]] = {}


def framework_of(array: Any) -> Framework | None:
    """None for what is no array of these, though NumPy may make one of it."""
    kind = type(array)
    if kind in _by_type:
        return _by_type[kind]
    if kind in _by_tensor_type:
        on_host, on_card = _by_tensor_type[kind]
        if array.is_cuda and not sys.modules["torch"].version.hip:
            return on_card
        if array.is_cpu:
            return on_host
        raise UnsupportedError(f"the tensor is on {array.device}, which is not NVIDIA's; pass tensor.cpu()")
    cupy, torch = sys.modules.get("cupy"), sys.modules.get("torch")
    if isinstance(array, np.ndarray):
        _by_type[kind] = NUMPY
    elif cupy is not None and isinstance(array, cupy.ndarray):
        _by_type[kind] = _CuPy(cupy)
    elif torch is not None and isinstance(array, torch.Tensor):
        _by_tensor_type[kind] = _PyTorch(torch, _abi.MEMORY_HOST), _PyTorch(torch, _abi.MEMORY_CUDA)
    else:
        return None
    return framework_of(array)
