"""The reader, the writer and the command, as thinly as they can be had from Python."""

import ctypes
import os
import subprocess
from ctypes import byref, c_char_p, c_double, c_int32, c_int64, c_size_t, c_void_p, sizeof
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
TYPES = ["u1", "u2", "f4", "f8", "i1", "i2", "u4", "i4"]  # by GPUIMG_U8 and the others, less 1
UNSUPPORTED, FILE, FORMAT, LIMIT = 2, 6, 7, 9
COMMAND = os.environ["GPUIMG_TEST_COMMAND"]

library = ctypes.CDLL(os.environ["GPUIMG_TEST_LIBRARY"])
library.gpuimg_report_create.restype = c_void_p
library.gpuimg_report_message.restype = c_char_p
library.gpuimg_report_warning.restype = c_char_p
library.gpuimg_reader_page_count.restype = c_int64
library.gpuimg_reader_page_path.restype = c_char_p
report = c_void_p(library.gpuimg_report_create())


def fields(*groups: tuple[type, str]) -> list[tuple[str, type]]:
    return [(name, kind) for kind, names in groups for name in names.split()]


class Image(ctypes.Structure):
    _fields_ = fields(
        (c_size_t, "struct_size"),
        (c_void_p, "data"),
        (c_int64, "offset width height depth channel_stride x_stride y_stride z_stride"),
        (c_int32, "channels type memory has_alpha"),
        (c_double, "x_dpi y_dpi"),
    )


class Stack(ctypes.Structure):
    _fields_ = fields(
        (c_int32, "struct_size has_unit"),
        (c_int64, "channels slices frames channel_step slice_step frame_step"),
        (c_double, "x_spacing y_spacing z_spacing"),
    )


class Refusal(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(library.gpuimg_report_message(report).decode())
        self.status = status


def check(status: int) -> None:
    if status != 0:
        raise Refusal(status)


class Reader:
    def __init__(self, *paths: str | Path, follow_lists: bool = False, grey: bool = False) -> None:
        self.handle = c_void_p()
        names = (c_char_p * len(paths))(*map(os.fsencode, paths))
        options = (c_int32 * 4)(16, grey, follow_lists, 0)
        check(
            library.gpuimg_reader_open(None, names, c_size_t(len(paths)), options, byref(self.handle), report)
        )

    def __del__(self) -> None:
        library.gpuimg_reader_close(self.handle)

    def __len__(self) -> int:
        return int(library.gpuimg_reader_page_count(self.handle))

    def paths(self) -> list[str]:
        return [library.gpuimg_reader_page_path(self.handle, c_int64(i)).decode() for i in range(len(self))]

    def image(self, page: int = 0) -> Image:
        image = Image()
        check(
            library.gpuimg_reader_read(
                self.handle, c_int64(page), byref(image), c_size_t(sizeof(image)), report
            )
        )
        return image

    def page(self, page: int = 0) -> Array:
        image = self.image(page)
        samples = np.frombuffer(
            ctypes.string_at(image.data + image.offset, image.z_stride), TYPES[image.type - 1]
        )
        return samples.reshape(image.height, image.width, *[image.channels] * (image.channels > 1))

    def pages(self) -> Array:
        return np.stack([self.page(i) for i in range(len(self))])

    def stack(self) -> Stack:
        stack = Stack()
        check(library.gpuimg_reader_stack_info(self.handle, byref(stack), c_size_t(sizeof(stack))))
        return stack

    def axes(self) -> tuple[int, int, int]:
        stack = self.stack()
        return stack.frames, stack.slices, stack.channels

    def spacing(self) -> tuple[float, float, float]:
        stack = self.stack()
        return stack.x_spacing, stack.y_spacing, stack.z_spacing


def write(path: str, pages: Array, like: Reader | None = None) -> str:
    """Writes pages, with the axes ZYX or ZYXC, in one call. Returns the warnings."""
    pages = np.ascontiguousarray(pages)
    image = Image()
    library.gpuimg_image_init(
        byref(image),
        c_size_t(sizeof(image)),
        c_void_p(pages.ctypes.data),
        TYPES.index(pages.dtype.str[1:]) + 1,
        c_int64(pages.shape[2]),
        c_int64(pages.shape[1]),
        pages[0, 0, 0].size,
    )
    image.depth = len(pages)
    writer = c_void_p()
    try:
        check(library.gpuimg_writer_open(None, os.fsencode(path), None, byref(writer), report))
        if like is not None:
            check(library.gpuimg_writer_copy_metadata(writer, like.handle, report))
        check(library.gpuimg_writer_write(writer, byref(image), report))
        count = library.gpuimg_report_warning_count(report)
        warnings = [library.gpuimg_report_warning(report, c_int64(i)).decode() for i in range(count)]
        check(library.gpuimg_writer_finish(writer, report))
    finally:
        library.gpuimg_writer_close(writer)
    return "\n".join(warnings)


def copy(source: str, target: str) -> str:
    reader = Reader(source)
    return write(target, reader.pages(), reader)


def run(*arguments: str, status: int = 0, says: str = "", stdin: bytes = b"") -> str:
    """Returns what the command said."""
    result = subprocess.run(
        [COMMAND, arguments[0], "--device", "cpu", *arguments[1:]],
        input=stdin,
        capture_output=True,
        check=False,
    )
    assert result.returncode == status and says in result.stderr.decode(), result.stderr
    return result.stderr.decode()


def denoise(source: str, target: str, *flags: str) -> str:
    """With a filter that changes any image. Returns the warnings."""
    return run("denoise", source, target, "--dirac", "2", "--iterations", "3", "--quiet", *flags)


def denoised(pages: Array) -> Array:
    """What denoise() makes of these samples when nothing else is in the file."""
    np.save("plain.npy", pages)
    denoise("plain.npy", "plain.npy")
    result: Array = np.load("plain.npy")
    assert not np.array_equal(result, pages)
    return result


def expect_refusal_in_place(name: str, loss: str) -> None:
    """And a warning with the same words, to another file."""
    before = Path(name).read_bytes()
    assert loss in run("denoise", name, name, "--dirac", "2", status=1, says="replacing it would lose")
    assert Path(name).read_bytes() == before
    assert loss in denoise(name, "other-" + name)


def noise(*shape: int, dtype: DTypeLike = "u1") -> Array:
    random = np.random.default_rng(sum(shape))
    if np.dtype(dtype).kind == "f":
        return random.normal(0, 100, shape).astype(dtype)
    limits = np.iinfo(np.dtype(dtype))
    return random.integers(max(limits.min, -(2**52)), min(limits.max, 2**52), shape).astype(dtype)


def same(found: Array, wanted: Array) -> bool:
    """In shape, values and type, but for the byte order."""
    return found.dtype.str[1:] == wanted.dtype.str[1:] and np.array_equal(found, wanted)
