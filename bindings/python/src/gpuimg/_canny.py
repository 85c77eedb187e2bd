"""Canny edges."""

import ctypes
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from . import _abi
from ._arguments import Path, c_string, choice, is_path
from ._call import Progress
from ._context import Context, handle_of
from ._errors import ArgumentError
from ._files import Reader, convert_file, read
from ._frameworks import NUMPY, framework_of
from ._library import lib
from ._points import OnPoints, PointReceiver, Points
from ._report import Report
from ._views import Input, as_numpy

Aperture = Literal[3, 5, 7, "scharr"]

_EDGE_TYPE = np.dtype(np.uint8)
_OPTIONS_SIZE = ctypes.sizeof(_abi.CannyOptions)
# Fewer samples take a fraction of a second on one core, and Ctrl-C can wait for that.
_LONG_CALL_SAMPLES = 1 << 27


def _options(
    low: float | None,
    high: float | None,
    sigma: float,
    aperture: Aperture,
    l2: bool,
    quantiles: bool,
    gradients: bool,
    device: str | None,
) -> _abi.CannyOptions:
    options = _abi.CannyOptions(_OPTIONS_SIZE)
    options.aperture = choice("aperture", aperture, _abi.APERTURES)
    if low is not None and high is not None:
        options.has_thresholds = 1
        options.low = low
        options.high = high
    elif low is not None or high is not None:
        raise ArgumentError("only one threshold is given; pass both low and high, or neither")
    if sigma:  # testing a value is quicker than setting a field
        options.sigma = sigma
    if l2:
        options.l2 = 1
    if quantiles:
        options.quantiles = 1
    if gradients:
        options.gradients = 1
    if device is not None:
        options.device = c_string("device", device)
    return options


def _set_mask(options: _abi.CannyOptions, mask: Any, memory: int, context: Context | None) -> None:
    if is_path(mask):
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
    sigma: float = 0.0,
    aperture: Aperture = 3,
    l2: bool = False,
    quantiles: bool = False,
    gradients: bool = False,
    mask: Any = None,
    points: bool = False,
    on_points: OnPoints | None = None,
    axes: str | None = None,
    alpha: bool = False,
    out: Any = None,
    device: str | None = None,
    context: Context | None = None,
    progress: Progress | None = None,
    report: Report | None = None,
) -> Any:
    """Finds edges in each frame of an array; for uint8 without `sigma`, exactly as cv2.Canny does.

    The result is a uint8 array of the same kind, without the channel axis: 255 on an edge, 0 elsewhere.
    Thresholds are in the samples' units, or from 0 to 1 with `quantiles`. Without them each frame gets its
    own, and the report has the first frame's. `sigma` is that of a Gaussian blur. With `gradients` the
    two channels are gx and gy. Edges lie only where `mask`, a plane of booleans or uint8 or a file, is not 0.

    With `points` the result is (edges, points): a structured array of each edge pixel's frame, sub-pixel x
    and y, degrees and strength. `on_points(frame, points)` gets them frame by frame. Both need a host array.

    `axes` names the array's axes, such as "zyx" for a stack or "yxc" for colour; by default a third or fourth
    axis of at most 4 holds channels. With `alpha` the last channel is ignored.
    """
    options = _options(low, high, sigma, aperture, l2, quantiles, gradients, device)
    source = Input("image", image, axes, alpha)
    layout = source.layout
    if mask is not None:
        _set_mask(options, mask, source.framework.memory, context)
    if out is None:
        out = source.framework.empty(source.array, layout.grey_shape, _EDGE_TYPE)
    target = source.output(out, layout.grey_axes, layout.grey_shape, False)
    is_long = (layout.samples * (1 + sigma) if sigma else layout.samples) >= _LONG_CALL_SAMPLES
    if not points and on_points is None:
        source.run(lib.canny, handle_of(context), target, options, progress, report, is_long)
        return out
    receiver = PointReceiver(points, on_points)
    source.run(lib.canny, handle_of(context), target, options, progress, report, is_long, receiver.callback)
    return (out, receiver.kept()) if points else out


def canny_file(
    source: Path | Sequence[Path],
    target: Path,
    low: float | None = None,
    high: float | None = None,
    *,
    sigma: float = 0.0,
    aperture: Aperture = 3,
    l2: bool = False,
    quantiles: bool = False,
    gradients: bool = False,
    mask: Any = None,
    points: bool = False,
    on_points: OnPoints | None = None,
    color: bool = False,
    follow_lists: bool = False,
    jpeg_quality: int = 95,
    device: str | None = None,
    context: Context | None = None,
    progress: Progress | None = None,
    report: Report | None = None,
) -> Points | None:
    """As `canny`, over all pages of files or folders. Returns the points if they are asked for.

    Colour is read as grey unless `color` or `gradients` is set.
    """
    options = _options(low, high, sigma, aperture, l2, quantiles, gradients, device)
    if mask is not None:
        _set_mask(options, mask, _abi.MEMORY_HOST, context)
    receiver = PointReceiver(points, on_points)
    callback = receiver.callback if points or on_points is not None else None
    with Reader(source, grey=not (color or gradients), follow_lists=follow_lists, context=context) as reader:
        convert_file(
            lib.canny_file, reader, target, jpeg_quality, context, options, progress, report, callback
        )
    return receiver.kept() if points else None
