"""Arrays as gpuimg_image views. All that does not depend on the address is worked out once for a layout."""

import ctypes
import functools
import math
import struct
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._arguments import integer
from ._call import Callback, Progress, Supervisor, call
from ._errors import ArgumentError
from ._frameworks import NUMPY, Framework, Shape, framework_of
from ._image import as_image
from ._library import Handle
from ._report import Report
from ._sources import is_file

_IMAGE_SIZE = ctypes.sizeof(_abi.Image)
_IMAGE_START = struct.Struct("NP")  # struct_size and data
_MOST_COLOUR_CHANNELS = 4
_TYPE_CODES = {np.dtype(name): code for name, code in _abi.SAMPLE_TYPES.items()}
_DTYPES = {code: dtype for dtype, code in _TYPE_CODES.items()}


class Layout(NamedTuple):
    # The gpuimg_image after its data pointer; empty if the library cannot take the array as it is.
    image_end: bytes
    axes: str
    shape: Shape
    dtype: np.dtype[Any]
    samples: int
    alpha: bool
    grey_axes: str  # the same without the channels
    grey_shape: Shape


def _default_axes(name: str, shape: Shape) -> str:
    if len(shape) == 2:
        return "yx"
    if len(shape) == 3:
        return "yxc" if shape[-1] <= _MOST_COLOUR_CHANNELS else "zyx"
    if len(shape) == 4 and shape[-1] <= _MOST_COLOUR_CHANNELS:
        return "zyxc"
    cure = 'name them, as in axes="zcyx"' if len(shape) == 4 else "it must have 2, 3 or 4"
    raise ArgumentError(f"{name} has shape {shape}, whose axes are not those of an image; {cure}")


def _check_axes(name: str, shape: Shape, axes: str) -> None:
    if len(set(axes)) != len(axes) or not set("yx") <= set(axes) <= set("zyxc"):
        raise ArgumentError(f'axes is {axes!r}; use y, x, z (slices) and c (channels), as in "zyx" or "yxc"')
    if len(axes) != len(shape):
        raise ArgumentError(f"{name} has shape {shape}, but its axes are {axes!r}")


def sample_type(name: str, dtype: Any) -> np.dtype[Any]:
    native = dtype.newbyteorder("=") if isinstance(dtype, np.dtype) else None
    if native is None or native not in _TYPE_CODES:
        raise ArgumentError(f"{name} has type {dtype}; convert it to one of {', '.join(_abi.SAMPLE_TYPES)}")
    return native


def _keeps_samples_apart(shape: Shape, strides: Shape, size: int) -> bool:
    """The library's rule: each stride is at least the extent of all the axes with smaller strides."""
    covered = size
    for stride, length in sorted((abs(s), n) for s, n in zip(strides, shape, strict=True) if n > 1):
        if stride < covered or stride % size:
            return False
        covered += (length - 1) * stride
    return True


@functools.lru_cache(maxsize=256)
def _layout(
    name: str,
    shape: Shape,
    strides: Shape | None,
    dtype: Any,
    offset: int,
    memory: int,
    axes: str | None,
    alpha: bool | None,
    dpi: tuple[float, float],
) -> Layout:
    native, shape = sample_type(name, dtype), tuple(shape)
    axes = _default_axes(name, shape) if axes is None else axes.lower()
    _check_axes(name, shape, axes)
    if 0 in shape:
        raise ArgumentError(f"{name} has shape {shape}, which holds no pixel")
    if strides is None:
        strides = tuple(native.itemsize * math.prod(shape[i + 1 :]) for i in range(len(shape)))
    length = dict.fromkeys("zc", 1) | dict(zip(axes, shape, strict=True))
    stride = dict.fromkeys("zc", 0) | dict(zip(axes, strides, strict=True))
    image = _abi.Image(
        offset=offset,
        width=length["x"],
        height=length["y"],
        depth=length["z"],
        channel_stride=stride["c"],
        x_stride=stride["x"],
        y_stride=stride["y"],
        z_stride=stride["z"],
        channels=integer(f"the number of channels of {name}", length["c"]),
        type=_TYPE_CODES[native],
        memory=memory,
        has_alpha=length["c"] in (2, 4) if alpha is None else bool(alpha),
        x_dpi=dpi[0],
        y_dpi=dpi[1],
    )
    usable = dtype == native and _keeps_samples_apart(shape, strides, native.itemsize)
    image_end = bytes(image)[_IMAGE_START.size :] if usable else b""
    grey_axes = axes.replace("c", "")
    grey_shape = tuple(length[axis] for axis in grey_axes)
    return Layout(
        image_end, axes, shape, native, math.prod(shape), bool(image.has_alpha), grey_axes, grey_shape
    )


def shape_only(name: str, array: Any, axes: str | None, alpha: bool) -> tuple[bytes, str]:
    """A gpuimg_image without data for anything with a shape and a dtype, and the names of its axes."""
    dtype = sample_type(name, np.dtype(array.dtype))
    layout = _layout(name, tuple(array.shape), None, dtype, 0, _abi.MEMORY_HOST, axes, alpha, (0.0, 0.0))
    return _IMAGE_START.pack(_IMAGE_SIZE, 0) + layout.image_end, layout.axes


def array_of(view: _abi.Image, axes: str) -> NDArray[Any]:
    """An array on the library's own host memory, not a copy."""
    steps = {
        "z": (view.depth, view.z_stride),
        "y": (view.height, view.y_stride),
        "x": (view.width, view.x_stride),
        "c": (view.channels, view.channel_stride),
    }
    shape, strides = zip(*(steps[axis] for axis in axes), strict=True)
    interface = {
        "version": 3,
        "data": (view.data + view.offset, False),
        "typestr": _DTYPES[view.type].str,
        "shape": shape,
        "strides": strides,
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface))


def as_numpy(name: str, thing: Any) -> Any:
    if (page := as_image(thing)) is not None:
        return page.pixels
    if is_file(thing):
        raise TypeError(
            f"{name} is a path or a file's content, not an array; use gpuimg.read or a _file call"
        )
    if hasattr(thing, "__cuda_array_interface__"):
        raise TypeError(f"{name} is a {type(thing).__name__}; pass cupy.asarray({name}), which does not copy")
    return np.asarray(thing)


class Input:
    """An array that the library reads: the caller's own, or a copy where the library would refuse that."""

    __slots__ = ("array", "framework", "image", "layout")

    def __init__(
        self,
        name: str,
        array: Any,
        axes: str | None,
        alpha: bool | None,
        dpi: tuple[float, float] = (0.0, 0.0),
    ) -> None:
        framework = framework_of(array)
        if framework is None:
            if (page := as_image(array)) is not None:
                array, axes, alpha = page.pixels, axes or "yxc"[: page.pixels.ndim], alpha or page.alpha
            framework, array = NUMPY, as_numpy(name, array)
        while True:
            address, shape, strides, dtype, offset = framework.facts(array)
            layout = _layout(name, shape, strides, dtype, offset, framework.memory, axes, alpha, dpi)
            if layout.image_end and address % layout.dtype.itemsize == 0:
                break
            array = framework.packed(array)
        self.array = array
        self.framework: Framework = framework
        self.layout = layout
        self.image = _IMAGE_START.pack(_IMAGE_SIZE, address) + layout.image_end

    def output(self, out: Any, axes: str, shape: Shape, alpha: bool) -> bytes:
        """The gpuimg_image of an array that takes this one's result."""
        framework = framework_of(out)
        if framework is None or framework.memory != self.framework.memory:
            raise ArgumentError("out must be an array in the same kind of memory as the image")
        address, given_shape, strides, dtype, offset = framework.facts(out)
        if given_shape != shape:
            raise ArgumentError(f"out has shape {tuple(given_shape)}, but the result has {shape}")
        if not framework.is_writable(out):
            raise ArgumentError("out is read-only, or requires a gradient; pass a plain array, or none")
        layout = _layout("out", shape, strides, dtype, offset, framework.memory, axes, alpha, (0.0, 0.0))
        if not layout.image_end:
            raise ArgumentError("out overlaps itself, or is misaligned or byte-swapped; pass a plain array")
        return _IMAGE_START.pack(_IMAGE_SIZE, address) + layout.image_end

    def run(
        self,
        function: Callable[..., int],
        context: Handle | None,
        output: bytes,
        options: ctypes.Structure,
        progress: Progress | None,
        report: Report | None,
        is_long: bool,
        callback: Callback | None = None,
    ) -> None:
        """Calls gpuimg_canny or gpuimg_denoise on this array, in order with its framework's other work."""
        stream = self.framework.stream(self.array)
        enqueues = stream is not None
        if enqueues:
            options.stream = stream
            options.use_stream = 1
        if progress is None and callback is None and (enqueues or not is_long):
            call(function, report, context, self.image, output, ctypes.byref(options))
        else:
            arguments = context, self.image, output, ctypes.byref(options)
            Supervisor(options, progress, callback).call(function, report, *arguments, in_place=enqueues)


def page_input(
    name: str, image: Any, axes: str | None, alpha: bool | None, dpi: float | tuple[float, float] | None
) -> Input:
    """An array or an image as pages. The arguments that are given override the image's own."""
    if (page := as_image(image)) is not None:
        axes = axes or "yxc"[: page.pixels.ndim]
        alpha = page.alpha if alpha is None else alpha
        dpi = page.dpi if dpi is None else dpi
        image = page.pixels
    x_dpi, y_dpi = np.broadcast_to(0 if dpi is None else dpi, 2)
    return Input(name, image, axes, alpha, (float(x_dpi), float(y_dpi)))
