"""Writing image files, whole or a page at a time."""

from __future__ import annotations

import ctypes
import io
import os
import threading
import weakref
from collections.abc import Callable
from typing import IO, Any

from . import _abi
from ._arguments import Path, c_string, integer, is_path
from ._call import Callback, Progress, Supervisor, call
from ._context import Context, handle_of
from ._errors import ArgumentError
from ._library import Handle, lib
from ._reader import OpenFile, Reader
from ._report import Report
from ._sources import name_of
from ._views import Input, page_input

Target = Path | IO[bytes]


def write_all(file: Any, address: int, count: int) -> None:
    """Writes memory of the library's to an open binary file."""
    rest = bytes((ctypes.c_char * count).from_address(address)) if count else b""
    while rest:
        taken = file.write(rest)
        rest = rest[taken:] if isinstance(file, io.RawIOBase) else b""  # only raw files write partially


def _format_for(file: object, format: str | None) -> bytes | None:
    if not hasattr(file, "write") or isinstance(file, io.TextIOBase):
        raise TypeError(f'the target is {file!r}; pass a path, or a file that is open with mode "wb"')
    name = name_of(file) or ""
    extension = format or os.path.splitext(name)[1]
    if not extension:
        raise ArgumentError('the target is a file object without an extension; pass one, as in format="png"')
    return c_string("format", extension.removeprefix(".").lower())


def _discard(writer: Handle, lock: threading.RLock) -> None:
    """Also runs at exit, to remove an unfinished file, unless a daemon thread is still writing it."""
    if lock.acquire(blocking=False):
        writer.close()
        lock.release()


class Writer(OpenFile):
    """A file in the format of its extension. It appears, whole, at `finish` or at the end of a `with` block.

    An error, or closing it before that, leaves the path as it was. A folder, or a string that ends with "/",
    gets a file for each page. Given `page_count`, a format that cannot hold so many is refused at once.

    `path` may be an open binary file, such as io.BytesIO. `format` is then an extension, such as "png".
    """

    def __init__(
        self,
        path: Target,
        *,
        format: str | None = None,
        jpeg_quality: int = 95,
        page_count: int = 0,
        context: Context | None = None,
    ) -> None:
        options = _abi.WriterOptions(
            ctypes.sizeof(_abi.WriterOptions),
            integer("jpeg_quality", jpeg_quality),
            integer("page_count", page_count, bits=64),
        )
        owner = handle_of(context)
        super().__init__(Handle(lib.writer_close, needs=owner))
        weakref.finalize(self, _discard, self._handle, self._lock)
        self._file = None if is_path(path) else path
        if not is_path(path):
            function, name = lib.writer_open_memory, _format_for(path, format)
        elif format is None:
            function, name = lib.writer_open, c_string("path", path)
        else:
            raise ArgumentError("format is for file objects; a path's extension gives the format")
        call(function, None, owner, name, ctypes.byref(options), self._handle.receiver)

    def copy_metadata(self, reader: Reader) -> None:
        """Before the first page: those to come are made from the reader's, and keep its axes and spacing."""
        with reader._lock, self._lock:
            call(lib.writer_copy_metadata, None, self._open_handle(), reader._open_handle())

    def write(
        self,
        image: Any,
        *,
        axes: str | None = None,
        alpha: bool | None = None,
        dpi: float | tuple[float, float] | None = None,
    ) -> None:
        """Adds each slice of a host array as a page. By default the last of 2 or 4 channels is alpha."""
        self._write(page_input("image", image, axes, alpha, dpi))

    def _write(self, pages: Input) -> None:
        with self._lock:
            call(lib.writer_write, None, self._open_handle(), pages.image)

    def finish(self) -> None:
        with self._lock:
            try:
                call(lib.writer_finish, None, self._open_handle())
                if self._file is not None:
                    count = ctypes.c_size_t()
                    address = lib.writer_bytes(self._handle, ctypes.byref(count))
                    write_all(self._file, address, count.value)
            finally:
                self.close()

    def __enter__(self) -> Writer:  # noqa: PYI034 - Self needs Python 3.11
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None and self._handle:
            self.finish()
        self.close()


def write(
    path: Target,
    image: Any,
    *,
    format: str | None = None,
    axes: str | None = None,
    alpha: bool | None = None,
    dpi: float | tuple[float, float] | None = None,
    jpeg_quality: int = 95,
    context: Context | None = None,
) -> None:
    """Writes a host array in the format of the path's extension, each slice as a page. See `Writer`."""
    pages = page_input("image", image, axes, alpha, dpi)
    count = dict(zip(pages.layout.axes, pages.layout.shape, strict=True)).get("z", 1)
    with Writer(path, format=format, jpeg_quality=jpeg_quality, page_count=count, context=context) as writer:
        writer._write(pages)


def convert_file(
    function: Callable[..., int],
    reader: Reader,
    writer: Writer,
    context: Context | None,
    options: ctypes.Structure,
    progress: Progress | None,
    report: Report | None,
    callback: Callback | None = None,
) -> None:
    """Calls gpuimg_canny_file or gpuimg_denoise_file, and finishes the writer unless that fails."""
    with writer, writer._lock:
        arguments = handle_of(context), reader._handle, writer._handle, ctypes.byref(options)
        Supervisor(options, progress, callback).call(function, report, *arguments)
