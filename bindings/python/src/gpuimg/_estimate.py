"""What denoising would measure and estimate, without the solve."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _abi
from ._call import Progress, Supervisor
from ._context import Context, handle_of
from ._denoise_options import DenoiseSettings, denoise_options
from ._filters import Filter
from ._frameworks import framework_of
from ._library import lib
from ._report import Report
from ._settings import Unpack
from ._views import Input, array_of, shape_only


@dataclass(frozen=True)
class Estimate:
    """Pass the first four fields to `denoise`, and it treats any part as it would the whole."""

    filters: list[Filter]  # none if the image has no stripes, or if the noise was given as a picture
    range: tuple[float, float]
    rms: float
    log: bool
    overlap: tuple[int, ...]  # what a block needs on each side of each axis; its length if it must not be cut
    samples: int  # how many were measured
    per_slice: bool = (
        False  # the sampled slices gave no filters; `denoise` would examine each slice by itself
    )


def _fill_part(image: Any, axes: str, corner: dict[str, int], part: _abi.Image) -> None:
    samples = array_of(part, axes)
    window = (slice(corner[axis], corner[axis] + n) for axis, n in zip(axes, samples.shape, strict=True))
    samples[...] = np.asarray(image[tuple(window)])


def estimate(
    image: Any,
    filters: Sequence[Filter] | None = None,
    *,
    axes: str | None = None,
    alpha: bool = False,
    context: Context | None = None,
    progress: Progress | None = None,
    report: Report | None = None,
    **settings: Unpack[DenoiseSettings],
) -> Estimate:
    """Finds the filters, scale and overlap that `denoise` would use for an array.

    An array that is not in memory, such as one of Zarr, HDF5 or Dask, is read a part at a time; given `range`
    and `rms`, only a few parts are.
    """
    options = denoise_options(filters, context, settings)
    supervisor = Supervisor(options, progress)
    read = None
    if framework_of(image) is None and hasattr(image, "shape") and hasattr(image, "__getitem__"):
        view, names = shape_only("image", image, axes, alpha)

        def fill(x: int, y: int, z: int, part: int) -> None:
            _fill_part(image, names, {"x": x, "y": y, "z": z, "c": 0}, _abi.Image.from_address(part))

        read = supervisor.relay(_abi.ReadCallback, fill)
    else:
        source = Input("image", image, axes, alpha)
        view, names = source.image, source.layout.axes
        if (stream := source.framework.stream(source.array)) is not None:
            options.stream, options.use_stream = stream, 1
    report = Report() if report is None else report
    arguments = handle_of(context), view, read, ctypes.byref(options)
    supervisor.call(lib.denoise_estimate, report, *arguments, in_place=bool(options.use_stream))
    return Estimate(
        filters=report.filters,
        range=(report["range_min"], report["range_max"]),
        rms=report["rms"],
        log=bool(report["log"]),
        overlap=tuple(0 if axis == "c" else int(report[f"overlap_{axis}"]) for axis in names),
        samples=int(report["samples"]),
        per_slice=bool(report.get("per_slice")),
    )
