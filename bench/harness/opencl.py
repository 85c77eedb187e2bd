"""Buffers on an OpenCL device, through the ICD loader."""

import ctypes
import dataclasses
import functools
import sys
from ctypes import byref, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

import gpuimg
import numpy as np

from .checks import Array

_LOADER = (
    "/System/Library/Frameworks/OpenCL.framework/OpenCL" if sys.platform == "darwin" else "libOpenCL.so.1"
)
_DEVICE_TYPE_ALL = 0xFFFFFFFF
_MEM_READ_WRITE = 1
_NO_EVENTS = 0, None, None
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "clGetPlatformIDs": (c_int32, c_uint32, c_void_p, c_void_p),
    "clGetDeviceIDs": (c_int32, c_void_p, c_uint64, c_uint32, c_void_p, c_void_p),
    "clCreateContext": (c_void_p, c_void_p, c_uint32, c_void_p, c_void_p, c_void_p, c_void_p),
    "clCreateCommandQueue": (c_void_p, c_void_p, c_void_p, c_uint64, c_void_p),
    "clCreateBuffer": (c_void_p, c_void_p, c_uint64, c_size_t, c_void_p, c_void_p),
    "clEnqueueWriteBuffer": (c_int32, c_void_p, c_void_p, c_uint32, c_size_t, c_size_t, c_void_p),
    "clEnqueueReadBuffer": (c_int32, c_void_p, c_void_p, c_uint32, c_size_t, c_size_t, c_void_p),
    "clEnqueueCopyBuffer": (c_int32, c_void_p, c_void_p, c_void_p, c_size_t, c_size_t, c_size_t),
    "clFinish": (c_int32, c_void_p),
    "clReleaseMemObject": (c_int32, c_void_p),
}


@functools.cache
def _function(name: str) -> Any:
    function = ctypes.CDLL(_LOADER)[name]
    function.restype, *parameters = _SIGNATURES[name]
    function.argtypes = parameters + ([c_uint32, c_void_p, c_void_p] if "Enqueue" in name else [])
    return function


def _check(name: str, status: int) -> None:
    if status != 0:
        raise RuntimeError(f"{name} failed with OpenCL error {status}")


def _call(name: str, *arguments: object) -> None:
    _check(name, _function(name)(*arguments))


def _create(name: str, *arguments: object) -> int:
    status = c_int32()
    handle: int = _function(name)(*arguments, byref(status))
    _check(name, status.value)
    return handle


def _listed(name: str, *arguments: object) -> list[int]:
    count = c_uint32()
    if _function(name)(*arguments, 0, None, byref(count)) != 0:  # as for a platform without devices
        return []
    items = (c_void_p * count.value)()
    _call(name, *arguments, count, items, None)
    return list(items)


@functools.cache
def _context_and_queue(index: int) -> tuple[int, int]:
    """Kept for the life of the process. Devices are counted over all platforms, in the loader's order."""
    platforms = _listed("clGetPlatformIDs")
    device = [d for platform in platforms for d in _listed("clGetDeviceIDs", platform, _DEVICE_TYPE_ALL)][
        index
    ]
    context = _create("clCreateContext", None, 1, byref(c_void_p(device)), None, None)
    return context, _create("clCreateCommandQueue", context, device, 0)


def _bytes_of(array: gpuimg.OpenCLArray) -> int:
    return int(np.prod(array.shape)) * np.dtype(array.dtype).itemsize


class OpenCLMemory:
    """Its buffers last as long as it does."""

    name = "card"

    def __init__(self, device: str) -> None:
        self._buffers: list[int] = []
        self._release = _function("clReleaseMemObject")
        self._context, self._queue = _context_and_queue(int(device.partition(":")[2]))

    def __del__(self) -> None:
        for buffer in self._buffers:
            self._release(buffer)

    def upload(self, array: Array) -> Any:
        packed = np.ascontiguousarray(array)
        buffer = _create("clCreateBuffer", self._context, _MEM_READ_WRITE, packed.nbytes, None)
        self._buffers.append(buffer)
        _call(
            "clEnqueueWriteBuffer", self._queue, buffer, 1, 0, packed.nbytes, packed.ctypes.data, *_NO_EVENTS
        )
        return gpuimg.OpenCLArray(buffer, packed.shape, packed.dtype, self._queue)

    def download(self, array: Any) -> Array:
        host = np.empty(array.shape, array.dtype)
        place = array.offset, host.nbytes, host.ctypes.data
        _call("clEnqueueReadBuffer", self._queue, array.buffer, 1, *place, *_NO_EVENTS)
        return host

    def frames(self, stack: Any) -> list[Any]:
        first = dataclasses.replace(stack, shape=stack.shape[1:])
        return [dataclasses.replace(first, offset=i * _bytes_of(first)) for i in range(stack.shape[0])]

    def copy(self, source: Any, target: Any) -> None:
        place = source.offset, target.offset, _bytes_of(source)
        _call("clEnqueueCopyBuffer", self._queue, source.buffer, target.buffer, *place, *_NO_EVENTS)

    def wait(self) -> None:
        _call("clFinish", self._queue)
