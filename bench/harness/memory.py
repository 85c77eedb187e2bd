"""The places where arrays can be, and how fast each copies."""

import functools
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

import gpuimg
import numpy as np

from .checks import Array
from .hardware import cores
from .opencl import OpenCLMemory
from .run import MissingError, module
from .timing import median_ms

_COPY_BYTES = 256 << 20  # beyond the caches
_COPY_SECONDS = 0.03


class Memory(Protocol):
    name: str

    def upload(self, array: Array) -> Any: ...

    def download(self, array: Any) -> Array: ...

    def frames(self, stack: Any) -> list[Any]: ...

    def wait(self) -> None: ...


class HostMemory:
    """Ordinary, pageable memory."""

    name = "host"

    def upload(self, array: Array) -> Any:
        return array

    def download(self, array: Any) -> Array:
        return np.asarray(array)

    def frames(self, stack: Any) -> list[Any]:
        return list(stack)

    def copy(self, source: Any, target: Any) -> None:
        np.copyto(target, source)

    def wait(self) -> None:
        pass


class PinnedMemory(HostMemory):
    """Host memory that is pinned for a context's device."""

    name = "pinned"

    def __init__(self, context: gpuimg.Context) -> None:
        self._context = context

    def upload(self, array: Array) -> Any:
        pinned = gpuimg.pinned_empty(array.shape, array.dtype, context=self._context)
        np.copyto(pinned, array)
        return pinned


class CudaMemory:
    """CuPy's arrays. Making one selects its card."""

    name = "card"

    def __init__(self, device: str) -> None:
        self.cupy = module("cupy")
        self.index = int(device.partition(":")[2])
        self.cupy.cuda.Device(self.index).use()

    def upload(self, array: Array) -> Any:
        return self.cupy.asarray(array)

    def download(self, array: Any) -> Array:
        return np.asarray(array.get())

    def frames(self, stack: Any) -> list[Any]:
        return [stack[i] for i in range(len(stack))]

    def copy(self, source: Any, target: Any) -> None:
        target.data.copy_from_device(source.data, source.nbytes)

    def wait(self) -> None:
        self.cupy.cuda.runtime.deviceSynchronize()


def memory_names(device: str) -> list[str]:
    return ["host"] if device in ("cpu", "auto") else ["card", "host"]


def memory_of(device: str, name: str) -> HostMemory | CudaMemory | OpenCLMemory:
    if name == "host":
        return HostMemory()
    if device.startswith("cuda"):
        return CudaMemory(device)
    if device.startswith("opencl"):
        return OpenCLMemory(device)
    raise MissingError(f"the benchmark cannot allocate on {device}")


@functools.cache
def _own_bytes_per_ms(device: str, threads: int | None) -> float:
    """Bytes read plus bytes written by a large copy within the device's own memory."""
    memory = memory_of(device, memory_names(device)[0])
    source, target = (memory.upload(np.full(_COPY_BYTES, value, np.uint8)) for value in (1, 2))
    if device != "cpu":
        memory.copy(source, target)
        return (
            2 * _COPY_BYTES / median_ms(lambda _: memory.copy(source, target), _COPY_SECONDS, memory.wait, 4)
        )
    count = threads or cores()
    pieces = np.array_split(source, count), np.array_split(target, count)
    with ThreadPoolExecutor(count) as pool:
        return 2 * _COPY_BYTES / median_ms(lambda _: list(pool.map(memory.copy, *pieces)), _COPY_SECONDS)


@functools.cache
def _link_bytes_per_ms(device: str) -> float:
    """From pinned host memory to a CUDA card."""
    memory = CudaMemory(device)
    cuda, size = memory.cupy.cuda, _COPY_BYTES // 4
    source, target = cuda.alloc_pinned_memory(size), cuda.alloc(size)

    def send(_: int) -> None:
        cuda.runtime.memcpy(target.ptr, source.ptr, size, cuda.runtime.memcpyHostToDevice)

    send(0)
    return size / median_ms(send, _COPY_SECONDS, memory.wait)


def floor_ms(device: str, threads: int | None, memory: str, moved: int, sent: int) -> float | None:
    """The least time to read and write `moved` bytes on a device, and to send it `sent` from host memory.

    Copies in, work and copies out may all overlap, so the floor is the slowest of them and not their sum.
    """
    if device == "cpu" or memory == "card":
        return moved / _own_bytes_per_ms(device, threads)
    if device.startswith("cuda"):
        return max(moved / _own_bytes_per_ms(device, threads), sent / _link_bytes_per_ms(device))
    return None
