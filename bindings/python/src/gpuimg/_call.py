"""Calls the library: statuses become exceptions, and long calls can be interrupted."""

from __future__ import annotations

import contextlib
import ctypes
import os
import sys
import threading
import warnings
from collections.abc import Callable
from types import FrameType
from typing import Any, NamedTuple

from . import _abi
from ._errors import CancelledError, GpuimgWarning, OutOfMemoryError, error_for
from ._library import lib
from ._report import Report

Progress = Callable[[int, int], object]

# C reports to reuse. A call takes one from here, and puts it back when it ends.
_idle_reports: list[int] = []

# As a progress callback, atoi reads the "0" or "1" at user_data and ignores the other arguments, as C calling
# conventions allow. A Python callback would make the library's threads queue for the GIL.
_READ_FLAG = ctypes.cast(ctypes.CDLL(None).atoi, ctypes.c_void_p).value

# The main thread polls, because a signal that is delivered to another thread does not wake it.
_SIGNAL_POLL_SECONDS = 0.1


def call(function: Callable[..., int], report: Report | None, *arguments: object) -> None:
    """Calls a function whose last parameter is a report."""
    try:
        handle = _idle_reports.pop()
    except IndexError:
        handle = lib.report_create()
        if not handle:
            raise OutOfMemoryError("there is no memory for a report") from None
    try:
        status = function(*arguments, handle)
        if report is not None:
            report._copy(handle)
        if status or lib.report_warning_count(handle):
            _warn_and_raise(status, handle)
    finally:
        _idle_reports.append(handle)


def _warn_and_raise(status: int, handle: int) -> None:
    report = Report()
    report._copy(handle)
    for warning in report.warnings:
        warnings.warn(warning, GpuimgWarning, stacklevel=_levels_to_user())
    if status:
        raise error_for(status, report)


def _levels_to_user() -> int:
    frame: FrameType | None = sys._getframe(1)
    levels = 1
    while frame is not None and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame = frame.f_back
        levels += 1
    return levels


class Callback(NamedTuple):
    """A function for a field of a call's options. It stops the call if it raises or returns True."""

    field: str
    prototype: Any
    function: Callable[..., object]


class Supervisor:
    """Makes one call that a callback or a signal may stop.

    Python handles signals only on the main thread, and not while that is in C. So the call moves to a thread
    of its own while the main one waits, and whatever a handler raises there cancels the call.
    """

    def __init__(
        self, options: ctypes.Structure, progress: Progress | None, callback: Callback | None = None
    ) -> None:
        self._stop = ctypes.create_string_buffer(b"0")
        self._raised: BaseException | None = None
        self._callbacks: list[object] = []
        options.user_data = ctypes.addressof(self._stop)
        options.progress = _READ_FLAG if progress is None else self.relay(_abi.ProgressCallback, progress)
        if callback is not None:
            setattr(options, callback.field, self.relay(callback.prototype, callback.function))

    def relay(self, prototype: Any, function: Callable[..., object]) -> int | None:
        """The address of a C callback that stops the call if `function` raises or returns True."""

        def relay(_user_data: int, *arguments: object) -> bool:
            try:
                if not self._stopping and function(*arguments) is True:
                    self._stop.value = b"1"
            except BaseException as error:  # noqa: BLE001 - raised again once the call has returned
                self._stop_for(error)
            return self._stopping

        pointer = prototype(relay)
        self._callbacks.append(pointer)
        return ctypes.c_void_p.from_buffer(pointer).value

    def call(
        self, function: Callable[..., int], report: Report | None, *arguments: object, in_place: bool = False
    ) -> None:
        """As `call`. `in_place` keeps it on this thread, which a per-thread CUDA stream needs."""
        stay = in_place or threading.current_thread() is not threading.main_thread()

        def supervised(*all_arguments: object) -> int:
            status = function(*all_arguments) if stay else self._run_aside(lambda: function(*all_arguments))
            if self._raised is not None:
                raise self._raised
            return status

        try:
            call(supervised, report, *arguments)
        finally:
            self._callbacks.clear()
            self._raised = None

    @property
    def _stopping(self) -> bool:
        return self._stop.value != b"0"

    def _stop_for(self, error: BaseException) -> None:
        self._stop.value = b"1"
        if self._raised is None:
            self._raised = error

    def _run_aside(self, work: Callable[[], int]) -> int:
        status = CancelledError.status
        in_library = threading.Lock()
        finished = threading.Lock()
        finished.acquire()

        def run() -> None:
            nonlocal status
            try:
                with in_library:
                    if not self._stopping:
                        status = work()
            except BaseException as error:  # noqa: BLE001 - raised again on the caller's thread
                self._stop_for(error)
            finally:
                finished.release()

        try:
            threading.Thread(target=run, name="gpuimg").start()
            while not finished.acquire(timeout=_SIGNAL_POLL_SECONDS):
                pass
        except BaseException as error:  # noqa: BLE001 - raised again once the call has returned
            self._stop_for(error)
            _wait_despite_signals(in_library)
        return status


def _wait_despite_signals(lock: threading.Lock) -> None:
    # The library must be done with the caller's arrays before anything may free them.
    while lock.locked():
        with contextlib.suppress(BaseException), lock:
            pass
