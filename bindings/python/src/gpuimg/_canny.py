"""Canny edges."""

import ctypes
from typing import Annotated, Any, Literal, TypedDict

import numpy as np

from . import _abi
from ._call import Progress
from ._context import Context, handle_of
from ._errors import ArgumentError
from ._frameworks import NUMPY, framework_of
from ._library import lib
from ._overwrites import check_outputs
from ._points import OnPoints, PointReceiver, Points
from ._reader import Reader, read
from ._report import Report
from ._settings import FLAG, NUMBER, TEXT, Unpack, fill, one_of
from ._sources import Sources, is_file
from ._views import Input, as_numpy
from ._writer import Target, Writer, convert_file

_EDGE_TYPE = np.dtype(np.uint8)
_OPTIONS_SIZE = ctypes.sizeof(_abi.CannyOptions)
# A call on fewer samples takes under a second on one core, so it need not be interruptible.
_LONG_CALL_SAMPLES = 1 << 27


class CannySettings(TypedDict, total=False):
    """The keywords that `canny` and `canny_file` share."""

    sigma: Annotated[float, NUMBER]  # of a Gaussian blur
    aperture: Annotated[Literal[3, 5, 7, "scharr"], one_of(_abi.APERTURES)]
    l2: Annotated[bool, FLAG]
    quantiles: Annotated[bool, FLAG]  # the thresholds are shares of each frame's gradient lengths
    gradients: Annotated[bool, FLAG]  # the two channels are gx and gy
    mask: Any  # edges lie only where this plane of booleans or uint8, or this file, is not 0
    device: Annotated[str | None, TEXT]


def canny_options(low: float | None, high: float | None, settings: CannySettings) -> _abi.CannyOptions:
    """All but the mask."""
    options = _abi.CannyOptions(_OPTIONS_SIZE)
    options.aperture = 3
    if low is not None and high is not None:
        options.has_thresholds = 1
        options.low = low
        options.high = high
    elif low is not None or high is not None:
        raise ArgumentError("only one threshold is given; pass both low and high, or neither")
    if settings:
        fill(options, CannySettings, settings)
    return options


def _set_mask(options: _abi.CannyOptions, mask: Any, memory: int, context: Context | None) -> None:
    if is_file(mask):
        mask = read(mask, grey=True, context=context)
    framework = framework_of(mask)
    if framework is None:
        framework, mask = NUMPY, as_numpy("mask", mask)
    if framework.memory != memory:
        raise ArgumentError("mask must be an array in the same kind of memory as the image")
    mask = framework.booleans_as_bytes(mask)
    _, shape, _, dtype, _ = framework.facts(mask)
    if len(shape) != 2:
        raise ArgumentError(f"mask has shape {tuple(shape)}; pass one plane, of a frame's height and width")
    if dtype != _EDGE_TYPE:
        raise ArgumentError(f"mask has type {dtype}; pass booleans or uint8, as in mask != 0")
    options.plane = Input("mask", mask, "yx", False)  # kept alive with the options
    options.mask = options.plane.image


def canny(
    image: Any,
    low: float | None = None,
    high: float | None = None,
    *,
    points: bool = False,
    on_points: OnPoints | None = None,
    axes: str | None = None,
    alpha: bool = False,
    out: Any = None,
    context: Context | None = None,
    progress: Progress | None = None,
    report: Report | None = None,
    **settings: Unpack[CannySettings],
) -> Any:
    """Finds edges in each frame of an array; for uint8 without `sigma`, exactly as cv2.Canny does.

    The result is a uint8 array of the same kind, without the channel axis: 255 on an edge, 0 elsewhere.
    Thresholds are in the samples' units, or from 0 to 1 with `quantiles`. Without them each frame gets its
    own, and the report has the first frame's. `CannySettings` lists the `settings`.

    With `points` the result is (edges, points): a structured array of each edge pixel's frame, sub-pixel x
    and y, degrees and strength. `on_points(frame, points)` gets them frame by frame. Both need a host array.

    `axes` names the array's axes, such as "zyx" for a stack or "yxc" for colour; by default a third or fourth
    axis of at most 4 holds channels. With `alpha` the last channel is ignored.
    """
    options = canny_options(low, high, settings)
    source = Input("image", image, axes, alpha)
    layout = source.layout
    if (mask := settings.get("mask")) is not None:
        _set_mask(options, mask, source.framework.memory, context)
    if out is None:
        out = source.framework.empty(source.array, layout.grey_shape, _EDGE_TYPE)
    target = source.output(out, layout.grey_axes, layout.grey_shape, False)
    is_long = layout.samples * (1 + options.sigma) >= _LONG_CALL_SAMPLES
    if not points and on_points is None:
        source.run(lib.canny, handle_of(context), target, options, progress, report, is_long)
        return out
    receiver = PointReceiver(points, on_points)
    source.run(lib.canny, handle_of(context), target, options, progress, report, is_long, receiver.callback)
    return (out, receiver.kept()) if points else out


def canny_file(
    source: Sources,
    target: Target,
    low: float | None = None,
    high: float | None = None,
    *,
    points: bool = False,
    on_points: OnPoints | None = None,
    color: bool = False,
    follow_lists: bool = False,
    format: str | None = None,
    jpeg_quality: int = 95,
    context: Context | None = None,
    progress: Progress | None = None,
    report: Report | None = None,
    **settings: Unpack[CannySettings],
) -> Points | None:
    """As `canny`, over all pages of files or folders. Returns the points if they are asked for.

    Colour is read as grey unless `color` or `gradients` is set. `target` and `format` are as for `Writer`.
    """
    options = canny_options(low, high, settings)
    if (mask := settings.get("mask")) is not None:
        _set_mask(options, mask, _abi.MEMORY_HOST, context)
    receiver = PointReceiver(points, on_points)
    callback = receiver.callback if points or on_points is not None else None
    grey = not (color or options.gradients)
    with Reader(source, grey=grey, follow_lists=follow_lists, context=context) as reader:
        check_outputs({"target": target}, result="target", reader=reader, others=[settings.get("mask")])
        writer = Writer(
            target, format=format, jpeg_quality=jpeg_quality, page_count=len(reader), context=context
        )
        convert_file(lib.canny_file, reader, writer, context, options, progress, report, callback)
    return receiver.kept() if points else None
