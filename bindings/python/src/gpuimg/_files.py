"""Image files, whole or a page at a time."""

from __future__ import annotations

import ctypes
import operator
import os
import pathlib
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._arguments import Path, c_string, integer
from ._call import Callback, Progress, Supervisor, call
from ._context import Context, handle_of
from ._errors import ArgumentError, UnsupportedError
from ._library import Handle, lib
from ._report import Report
from ._views import Input, array_of


@dataclass(frozen=True, eq=False)
class Image:
    """A page of a file. `ocr`, `write` and `Writer.write` take it with its resolution and alpha."""

    pixels: NDArray[Any]  # (y, x) or (y, x, channels); colour is red, green, blue
    dpi: tuple[float, float] = (0.0, 0.0)  # 0 when unknown
    alpha: bool = False

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)


def page_input(
    name: str, image: Any, axes: str | None, alpha: bool | None, dpi: float | tuple[float, float] | None
) -> Input:
    """An array or an Image as pages; the arguments that are given override what an Image knows."""
    if isinstance(image, Image):
        axes = axes or "yxc"[: image.pixels.ndim]
        alpha = image.alpha if alpha is None else alpha
        dpi = image.dpi if dpi is None else dpi
        image = image.pixels
    x_dpi, y_dpi = np.broadcast_to(0 if dpi is None else dpi, 2)
    return Input(name, image, axes, alpha, (float(x_dpi), float(y_dpi)))


@dataclass(frozen=True)
class Stack:
    """How a reader's pages make up a stack, by ImageJ, OME or MRC metadata. Without any, each is a slice."""

    channels: int  # those that are pages of their own
    slices: int
    frames: int
    steps: tuple[int, int, int]  # in pages, from one channel, slice and frame to the next
    spacing: tuple[float, float, float]  # of voxels along x, y and z; 0 when unknown
    in_micrometres: bool  # else only the spacings' ratios mean something

    def page(self, channel: int = 0, slice: int = 0, frame: int = 0) -> int:
        return channel * self.steps[0] + slice * self.steps[1] + frame * self.steps[2]


def _open_files(
    function: Callable[..., int],
    source: Path | Sequence[Path],
    grey: bool,
    follow_lists: bool,
    context: Handle | None,
    result: Handle,
) -> None:
    """Calls gpuimg_reader_open or gpuimg_file_list_create."""
    paths = [source] if isinstance(source, (str, bytes, os.PathLike)) else list(source)
    names = (ctypes.c_char_p * len(paths))(*(c_string("path", path) for path in paths))
    options = _abi.ReaderOptions(ctypes.sizeof(_abi.ReaderOptions), bool(grey), bool(follow_lists))
    call(function, None, context, names, len(names), ctypes.byref(options), result.receiver)


def _as_path(name: bytes) -> pathlib.Path:
    return pathlib.Path(os.fsdecode(name))


def list_files(
    source: Path | Sequence[Path], *, follow_lists: bool = False, context: Context | None = None
) -> list[pathlib.Path]:
    """The files that a Reader would open, in its order."""
    files = Handle(lib.file_list_destroy)
    _open_files(lib.file_list_create, source, False, follow_lists, handle_of(context), files)
    return [_as_path(lib.file_list_path(files, index)) for index in range(lib.file_list_count(files))]


class _File:
    """The library allows one thread at a time on a reader or writer."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._lock = threading.RLock()

    def _open_handle(self) -> Handle:
        if not self._handle:
            raise ArgumentError(f"the {type(self).__name__} is closed; open a new one")
        return self._handle

    def close(self) -> None:
        with self._lock:
            self._handle.close()


class Reader(_File):
    """The pages of files and folders as one sequence of `Image`. With `grey`, colour becomes luma.

    With `follow_lists` a text file stands for the files that it names, which may be any that you can read.
    """

    def __init__(
        self,
        source: Path | Sequence[Path],
        *,
        grey: bool = False,
        follow_lists: bool = False,
        context: Context | None = None,
    ) -> None:
        owner = handle_of(context)
        super().__init__(Handle(lib.reader_close, needs=owner))
        _open_files(lib.reader_open, source, grey, follow_lists, owner, self._handle)
        self._count: int = lib.reader_page_count(self._handle)

    def __len__(self) -> int:
        return self._count

    def _place(self, page: int) -> int:
        page = operator.index(page)
        if not -self._count <= page < self._count:
            raise IndexError(f"there is no page {page}; there are {self._count}, counted from 0")
        return page % self._count

    def __getitem__(self, page: int) -> Image:
        view = _abi.Image()
        with self._lock:
            handle = self._open_handle()
            call(lib.reader_read, None, handle, self._place(page), ctypes.byref(view), ctypes.sizeof(view))
            pixels = array_of(view, "yx" if view.channels == 1 else "yxc").copy(order="C")
            return Image(pixels, (view.x_dpi, view.y_dpi), bool(view.has_alpha))

    def __iter__(self) -> Iterator[Image]:
        return (self[page] for page in range(self._count))

    def path_of(self, page: int) -> pathlib.Path:
        """The file that holds a page."""
        with self._lock:
            return _as_path(lib.reader_page_path(self._open_handle(), self._place(page)))

    def source_of(self, page: int) -> int:
        """Which of the files, folders and lists that were opened holds a page."""
        with self._lock:
            return int(lib.reader_page_file(self._open_handle(), self._place(page)))

    @property
    def stack(self) -> Stack:
        info = _abi.StackInfo()
        with self._lock:
            lib.reader_stack_info(self._open_handle(), ctypes.byref(info), ctypes.sizeof(info))
        steps = info.channel_step, info.slice_step, info.frame_step
        spacing = info.x_spacing, info.y_spacing, info.z_spacing
        return Stack(info.channels, info.slices, info.frames, steps, spacing, bool(info.has_unit))

    def __enter__(self) -> Reader:  # noqa: PYI034 - Self needs Python 3.11
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _discard(writer: Handle, lock: threading.RLock) -> None:
    """Also runs at exit, to remove an unfinished file, unless a daemon thread is still writing it."""
    if lock.acquire(blocking=False):
        writer.close()
        lock.release()


class Writer(_File):
    """A file in the format of its extension. It appears, whole, at `finish` or when a `with` block ends well.

    Closing it before that leaves the path as it was. A folder, or a string that ends with "/", gets a file
    for each page. Given `page_count`, a format that cannot hold so many is refused at once.
    """

    def __init__(
        self, path: Path, *, jpeg_quality: int = 95, page_count: int = 0, context: Context | None = None
    ) -> None:
        options = _abi.WriterOptions(
            ctypes.sizeof(_abi.WriterOptions),
            integer("jpeg_quality", jpeg_quality),
            integer("page_count", page_count, bits=64),
        )
        owner = handle_of(context)
        super().__init__(Handle(lib.writer_close, needs=owner))
        weakref.finalize(self, _discard, self._handle, self._lock)
        name = c_string("path", path)
        call(lib.writer_open, None, owner, name, ctypes.byref(options), self._handle.receiver)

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
            finally:
                self.close()

    def __enter__(self) -> Writer:  # noqa: PYI034 - Self needs Python 3.11
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None and self._handle:
            self.finish()
        self.close()


def read(
    source: Path | Sequence[Path],
    *,
    grey: bool = False,
    follow_lists: bool = False,
    context: Context | None = None,
) -> NDArray[Any]:
    """The samples of a file, in their own type. Several pages are stacked along a new first axis."""
    with Reader(source, grey=grey, follow_lists=follow_lists, context=context) as reader:
        first = reader[0].pixels
        if len(reader) == 1:
            return first
        stack = np.empty((len(reader), *first.shape), first.dtype)
        stack[0] = first
        for page in range(1, len(reader)):
            pixels = reader[page].pixels
            if (pixels.shape, pixels.dtype) != (first.shape, first.dtype):
                raise UnsupportedError(
                    f"page {page + 1} is {pixels.dtype} {pixels.shape}, but page 1 is {first.dtype} "
                    f"{first.shape}; read such pages one by one with gpuimg.Reader"
                )
            stack[page] = pixels
        return stack


def write(
    path: Path,
    image: Any,
    *,
    axes: str | None = None,
    alpha: bool | None = None,
    dpi: float | tuple[float, float] | None = None,
    jpeg_quality: int = 95,
    context: Context | None = None,
) -> None:
    """Writes a host array in the format of the path's extension, each slice as a page."""
    pages = page_input("image", image, axes, alpha, dpi)
    count = dict(zip(pages.layout.axes, pages.layout.shape, strict=True)).get("z", 1)
    with Writer(path, jpeg_quality=jpeg_quality, page_count=count, context=context) as writer:
        writer._write(pages)


def convert_file(
    function: Callable[..., int],
    reader: Reader,
    target: Path,
    jpeg_quality: int,
    context: Context | None,
    options: ctypes.Structure,
    progress: Progress | None,
    report: Report | None,
    callback: Callback | None = None,
) -> None:
    """Calls gpuimg_canny_file or gpuimg_denoise_file. After any error the target is as it was."""
    with Writer(target, jpeg_quality=jpeg_quality, page_count=len(reader), context=context) as writer:
        arguments = handle_of(context), reader._handle, writer._handle, ctypes.byref(options)
        with writer._lock:
            Supervisor(options, progress, callback).call(function, report, *arguments)
