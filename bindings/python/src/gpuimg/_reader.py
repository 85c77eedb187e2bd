"""Reading image files, whole or a page at a time."""

from __future__ import annotations

import ctypes
import operator
import os
import pathlib
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._arguments import c_string
from ._call import call
from ._context import Context, handle_of
from ._errors import ArgumentError, UnsupportedError
from ._image import Image
from ._library import Handle, lib
from ._sources import Name, Sources, TemporaryFiles, content_of, each_source, is_content, name_of
from ._views import array_of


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


def _options(grey: bool, follow_lists: bool) -> Any:
    return ctypes.byref(_abi.ReaderOptions(ctypes.sizeof(_abi.ReaderOptions), bool(grey), bool(follow_lists)))


def _c_paths(paths: Sequence[Name]) -> tuple[Any, int]:
    return (ctypes.c_char_p * len(paths))(*(c_string("path", path) for path in paths)), len(paths)


def _open_reader(sources: list[Any], grey: bool, follow_lists: bool, context: Handle | None) -> Handle:
    options, copies = _options(grey, follow_lists), None
    if len(sources) == 1 and is_content(sources[0]):
        content, name = content_of(sources[0]), c_string("the file's name", name_of(sources[0]))
        reader = Handle(lib.reader_close, needs=context)
        call(lib.reader_open_memory, None, context, content, len(content), name, options, reader.receiver)
        return reader
    if any(map(is_content, sources)):
        if follow_lists:
            raise ArgumentError("follow_lists is for paths; bytes and file objects are never read as lists")
        copies = TemporaryFiles(sources)
        sources = copies.paths
    reader = Handle(lib.reader_close, needs=(context, copies))
    call(lib.reader_open, None, context, *_c_paths(sources), options, reader.receiver)
    return reader


def _as_path(name: bytes) -> pathlib.Path:
    return pathlib.Path(os.fsdecode(name))


def list_files(
    source: Name | Sequence[Name], *, follow_lists: bool = False, context: Context | None = None
) -> list[pathlib.Path]:
    """The files that a Reader would open, in its order."""
    paths = each_source(source)
    if any(map(is_content, paths)):
        raise TypeError("bytes and file objects are content, which names no files; pass paths as str or Path")
    files, options = Handle(lib.file_list_destroy), _options(False, follow_lists)
    call(lib.file_list_create, None, handle_of(context), *_c_paths(paths), options, files.receiver)
    return [_as_path(lib.file_list_path(files, index)) for index in range(lib.file_list_count(files))]


class OpenFile:
    """A reader or a writer. The lock is there because the library allows one thread at a time on each."""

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


class Reader(OpenFile):
    """The pages of files and folders as one sequence of `Image`. With `grey`, colour becomes luma.

    Bytes and open binary files are a file's content. With `follow_lists` the path of a text file stands for
    the files that it names, which may be any that you can read.
    """

    def __init__(
        self,
        source: Sources,
        *,
        grey: bool = False,
        follow_lists: bool = False,
        context: Context | None = None,
    ) -> None:
        sources = each_source(source)
        super().__init__(_open_reader(sources, grey, follow_lists, handle_of(context)))
        self._has_paths = not all(map(is_content, sources))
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

    def _paths(self) -> set[pathlib.Path]:
        return set(map(self.path_of, range(self._count))) if self._has_paths else set()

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


def read(
    source: Sources,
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
