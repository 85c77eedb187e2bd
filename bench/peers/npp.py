"""NVIDIA's Canny, from NPP, loaded at run time."""

import ctypes
import os
from collections.abc import Callable
from ctypes import c_int, c_int16, c_size_t, c_uint, c_void_p
from typing import Any

from harness.memory import CudaMemory
from harness.run import MissingError

_SOBEL, _MASK_3_BY_3, _NORM_L1, _BORDER_REPLICATE = 0, 200, 1, 2


class _Pair(ctypes.Structure):
    """NppiSize or NppiPoint."""

    _fields_ = (("x", c_int), ("y", c_int))


class _StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", c_void_p),
        ("device", c_int),
        ("multiprocessors", c_int),
        ("threads_a_multiprocessor", c_int),
        ("threads_a_block", c_int),
        ("shared_memory_a_block", c_size_t),
        ("major", c_int),
        ("minor", c_int),
        ("stream_flags", c_uint),
        ("reserved", c_int),
    )


def _load(cuda_major: int) -> ctypes.CDLL:
    errors = []
    for folder in ("", os.path.join(os.environ.get("CUDA_PATH", "/usr/local/cuda"), "lib64")):
        for suffix in (f".so.{cuda_major}", ".so"):
            try:
                ctypes.CDLL(os.path.join(folder, f"libnppc{suffix}"))  # which the other needs
                return ctypes.CDLL(os.path.join(folder, f"libnppif{suffix}"))
            except OSError as error:
                errors.append(error)
    raise MissingError(str(errors[0]))


def _check(status: int) -> None:
    if status < 0:  # above 0 are warnings
        raise RuntimeError(f"NPP failed with status {status}")


class Canny:
    """For packed 8-bit frames of one size, on the null stream."""

    def __init__(self, memory: CudaMemory, width: int, height: int) -> None:
        runtime = memory.cupy.cuda.runtime
        library = _load(runtime.runtimeGetVersion() // 1000)
        card = runtime.getDeviceProperties(memory.index)
        limits = (
            "multiProcessorCount maxThreadsPerMultiProcessor maxThreadsPerBlock sharedMemPerBlock major minor"
        )
        self._context = _StreamContext(None, memory.index, *(card[name] for name in limits.split()))
        self._size, self._origin = _Pair(width, height), _Pair(0, 0)

        scratch_bytes = c_size_t()  # NPP writes an int, or in other versions a size_t
        library.nppiFilterCannyBorderGetBufferSize.argtypes = _Pair, c_void_p
        _check(library.nppiFilterCannyBorderGetBufferSize(self._size, ctypes.byref(scratch_bytes)))
        self._scratch = memory.cupy.cuda.alloc(scratch_bytes.value)

        self._function = library.nppiFilterCannyBorder_8u_C1R_Ctx

    def prepare(self, frame: Any, low: int, high: int, out: Any) -> Callable[[], None]:
        """Converts the arguments beforehand, so that the call costs little in Python."""
        size, function = self._size, self._function
        source = c_void_p(frame.data.ptr), size.x, size, self._origin
        target = c_void_p(out.data.ptr), size.x, size
        method = _SOBEL, _MASK_3_BY_3, c_int16(low), c_int16(high), _NORM_L1, _BORDER_REPLICATE
        arguments = *source, *target, *method, c_void_p(self._scratch.ptr), self._context
        return lambda: _check(function(*arguments))
