"""Canny edges."""

import ctypes
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from . import _abi
from ._arguments import Path, c_string, choice
from ._call import Progress
from ._context import Context, handle_of
from ._errors import ArgumentError
from ._files import convert_file
from ._library import lib
from ._report import Report
from ._views import Input

Aperture = Literal[3, 5, 7, "scharr"]

_EDGE_TYPE = np.dtype(np.uint8)
_OPTIONS_SIZE = ctypes.sizeof(_abi.CannyOptions)
# Fewer samples take a fraction of a second on one core, and Ctrl-C can wait for that.
_LONG_CALL_SAMPLES = 1 << 27


def _options(
    low: float | None, high: float | None, aperture: Aperture, l2: bool, device: str | None
) -> _abi.CannyOptions:
    options = _abi.CannyOptions(_OPTIONS_SIZE)
    options.aperture = choice("aperture", aperture, _abi.APERTURES)
    if low is not None and high is not None:
        options.has_thresholds = 1
        options.low = low
        options.high = high
    elif low is not None or high is not None:
        raise ArgumentError("only one threshold is given; pass both low and high, or neither")
    if l2:
        options.l2 = 1
    if device is not None:
        options.device = c_string("device", device)
    return options


def canny(
    image: Any,
    low: float | None = None,
    high: float | None = None,
    *,
    aperture: Aperture = 3,
    l2: bool = False,
    axes: str | None = None,
    alpha: bool = False,
    out: Any = None,
    device: str | None = None,
    context: Context | None = None,
    progress: Progress | None = None,
    report: Report | None = None,
) -> Any:
    """Finds edges in each frame of a uint8 array, exactly as cv2.Canny does.

    The result is an array of the same kind, without the channel axis: 255 on an edge, 0 elsewhere.
    Without thresholds the library picks and reports them. `axes` names the array's axes, such as "zyx" for
    a stack or "yxc" for colour; by default a third or fourth axis of at most 4 holds channels. With `alpha`
    the last channel is ignored.
    """
    options = _options(low, high, aperture, l2, device)
    source = Input("image", image, axes, alpha)
    layout = source.layout
    if out is None:
        out = source.framework.empty(source.array, layout.grey_shape, _EDGE_TYPE)
    target = source.output(out, layout.grey_axes, layout.grey_shape, False)
    source.run(
        lib.canny, handle_of(context), target, options, progress, report, layout.samples >= _LONG_CALL_SAMPLES
    )
    return out


def canny_file(
    source: Path | Sequence[Path],
    target: Path,
    low: float | None = None,
    high: float | None = None,
    *,
    aperture: Aperture = 3,
    l2: bool = False,
    color: bool = False,
    jpeg_quality: int = 95,
    device: str | None = None,
    context: Context | None = None,
    progress: Progress | None = None,
    report: Report | None = None,
) -> None:
    """As `canny`, over all pages of one or more files. Colour is read as grey unless `color` is set."""
    options = _options(low, high, aperture, l2, device)
    convert_file(lib.canny_file, source, target, not color, jpeg_quality, context, options, progress, report)
