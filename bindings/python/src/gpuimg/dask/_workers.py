"""Gives each worker process one context, on a device that the host's other workers do not use."""

import fcntl
import functools
import itertools
import os
import sys
import tempfile
import threading
import zlib
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from .._context import Context
from .._devices import devices
from .._errors import UnsupportedError

_Result = TypeVar("_Result")
_MOST_WORKERS = 1 << 12
_creating = threading.Lock()


@functools.cache
def _worker_number() -> int:
    """The lowest number that no other worker holds among those of this host that see the same GPUs.

    The number is held as a lock on one byte of an empty file. That ends with its process, so a worker that
    replaces a dead one takes over that one's GPU.
    """
    path = os.path.join(tempfile.gettempdir(), f"gpuimg-workers-{os.getuid()}")
    group = zlib.crc32(os.environ.get("CUDA_VISIBLE_DEVICES", "").encode()) >> 16
    try:
        file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        return next(number for number in itertools.count() if _try_lock(file, group * _MOST_WORKERS + number))
    except OSError:  # without locks, workers may share a GPU: that costs only time
        return os.getpid()


def _try_lock(file: int, byte: int) -> bool:
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, byte)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _gpus() -> list[str]:
    """Only CUDA's if there are any, because OpenCL lists the same cards again."""
    gpus = [device for device in devices() if device.is_gpu]
    return [gpu.id for gpu in [gpu for gpu in gpus if gpu.backend == "cuda"] or gpus]


def _worker_threads() -> int | None:
    """None outside a worker of dask.distributed."""
    try:
        return int(sys.modules["distributed"].get_worker().state.nthreads)
    except (KeyError, ValueError):
        return None


@functools.cache
def _context(device: str, threads: int | None, options: tuple[tuple[str, Any], ...]) -> Context:
    if threads is None:
        return Context(device=device, **dict(options))
    choices = (_gpus() or ["cpu"]) if device == "auto" else device.split(",")
    return Context(device=choices[_worker_number() % len(choices)], **{"threads": threads, **dict(options)})


class Placement:
    """Where calls run. It is sent to the workers, where `call` uses each one's own context."""

    def __init__(self, device: str | None, context_options: Mapping[str, Any] | None) -> None:
        self._device = device
        self._options = tuple(sorted((context_options or {}).items()))

    def call(self, function: Callable[..., _Result], *arguments: Any, **keywords: Any) -> _Result:
        device = self._device or os.environ.get("GPUIMG_DEVICE") or "auto"
        with _creating:
            context = _context(device, _worker_threads(), self._options)
        try:
            return function(*arguments, context=context, **keywords)
        except UnsupportedError:
            if device != "auto":
                raise
        return function(*arguments, context=context, device="cpu", **keywords)  # as "auto" would
