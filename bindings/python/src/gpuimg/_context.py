"""Contexts: a device, limits, and the plans, models and buffers kept between calls."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any

from . import _abi
from ._arguments import Path, c_string, integer
from ._call import call
from ._errors import ArgumentError
from ._library import Handle, decoded, lib


def _relay_probe(probe: Callable[[str], str | None]) -> Any:
    objections = []  # the library reads one after its callback has returned

    def relay(_user_data: int, backend: bytes) -> int | None:
        try:
            objection = probe(decoded(backend))
        except BaseException as error:  # noqa: BLE001 - the probe has no caller to raise it to
            objection = f"the probe raised {error!r}"
        if not objection:
            return None
        objections.append(ctypes.create_string_buffer(str(objection).encode(errors="replace")))
        return ctypes.addressof(objections[-1])

    return _abi.ProbeCallback(relay)


class Context:
    """Pass one as `context=`. It may be used from many threads at once.

    device: "auto", "cpu", "cuda:0", ...; None for GPUIMG_DEVICE, or else "auto".
    cache_dir: for device profiles and compiled kernels; None for GPUIMG_CACHE_DIR, or else the user's cache.
    threads: the most CPU threads to use; 0 for every core.
    memory_limit: bytes of working memory for one call; 0 for no limit.
    pixel_limit, page_limit, nesting_limit: the most pixels in a page, pages in a reader, and levels of
        nesting in a PDF; child_time_limit: the seconds that rendering a PDF's page may take.
        Each is 0 for the default.
    log: called, from any thread, with "warning" or "info" and a message.
    probe: asked once before the backend "cuda" or "opencl" is loaded; returns None, or else why not.
    """

    def __init__(
        self,
        *,
        device: str | None = None,
        cache_dir: Path | None = None,
        threads: int = 0,
        memory_limit: int = 0,
        pixel_limit: int = 0,
        page_limit: int = 0,
        nesting_limit: int = 0,
        child_time_limit: float = 0.0,
        log: Callable[[str, str], object] | None = None,
        probe: Callable[[str], str | None] | None = None,
    ) -> None:
        options = _abi.ContextOptions(
            struct_size=ctypes.sizeof(_abi.ContextOptions),
            device=c_string("device", device),
            cache_dir=c_string("cache_dir", cache_dir),
            threads=integer("threads", threads),
            memory_limit=integer("memory_limit", memory_limit, bits=64),
            pixel_limit=integer("pixel_limit", pixel_limit, bits=64),
            page_limit=integer("page_limit", page_limit, bits=64),
            nesting_limit=integer("nesting_limit", nesting_limit),
            child_time_limit=child_time_limit,
        )
        if log is not None:

            def relay(_user_data: int, level: int, message: bytes) -> None:
                log(_abi.LOG_LEVELS.get(level, "info"), decoded(message))

            options.log = _abi.LogCallback(relay)
        if probe is not None:
            options.probe = _relay_probe(probe)
        handle = Handle(lib.context_destroy, needs=options)
        call(lib.context_create, None, ctypes.byref(options), handle.receiver)
        self._handle: Handle | None = handle

    def close(self) -> None:
        """Frees the context, once the calls, readers and writers that use it have ended."""
        self._handle = None

    def __enter__(self) -> Context:  # noqa: PYI034 - Self needs Python 3.11
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def handle_of(context: Context | None) -> Handle | None:
    if context is None:
        return None
    handle = context._handle
    if handle is None:
        raise ArgumentError("the context is closed; make a new one")
    return handle
